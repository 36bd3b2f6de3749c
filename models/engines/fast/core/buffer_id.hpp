#pragma once

#include <bit>
#include <cstdint>
#include <iterator>

#include "models/chip/geometry.hpp"
#include "models/engines/fast/trace/sync_point.hpp"

namespace wse::fast {

/// One of the buffers that a tile fills: a queue of its core, or one color's buffer beyond a link.
/// A link's are numbered by the rank of the color among those that use it, so tiles that differ
/// only in their colors fill the same planes.
enum class BufferId : std::uint8_t {};

constexpr BufferId buffer_of(CoreQueue queue) {
  return static_cast<BufferId>(queue);
}
constexpr CoreQueue core_queue_of(BufferId buffer) {
  return static_cast<CoreQueue>(buffer);
}
/// It never has a wavelet or room. It stands for an output that leads nowhere, or a missing input.
inline constexpr BufferId no_buffer = buffer_of(no_queue);

static_assert(number(no_buffer) % compass_ports.size() == 0);

/// The four of one rank start at a multiple of four, so that they share a quad. That leaves the
/// three numbers after `no_buffer` unused.
constexpr BufferId link_buffer(Port port, int rank) {
  return static_cast<BufferId>(number(no_buffer) + (1 + rank) * compass_ports.size() +
                               number(port));
}
inline constexpr std::size_t buffer_count = number(link_buffer(Port{}, max_colors));

constexpr bool is_output_queue(BufferId buffer) {
  return buffer < buffer_of(input_queue(0));
}
constexpr bool is_input_queue(BufferId buffer) {
  return !is_output_queue(buffer) && buffer < no_buffer;
}
constexpr int queue_number(BufferId buffer) {
  return number(buffer) % max_queues;
}
/// The way from the tile that fills a buffer to the tile that empties it.
constexpr Port direction_of(BufferId buffer) {
  return buffer <= no_buffer ? Port::ramp : compass_ports[number(buffer) % compass_ports.size()];
}

template <class Value>
using PerBuffer = EnumArray<BufferId, Value, buffer_count>;

class BufferSet {
 public:
  constexpr BufferSet() = default;
  /// All before this one, which is not a link's.
  static constexpr BufferSet below(BufferId end) { return {only(end).low_ - 1, 0, 0}; }

  /// Most programs have no more buffers than this.
  static constexpr int word_bits = 64;
  static constexpr BufferSet of_first_word(std::uint64_t bits) { return {bits, 0, 0}; }
  constexpr BufferSet first_word() const { return {low_, 0, 0}; }

  constexpr bool empty() const { return (low_ | middle_ | high_) == 0; }
  constexpr int size() const {
    return std::popcount(low_) + std::popcount(middle_) + std::popcount(high_);
  }
  constexpr bool contains(BufferId buffer) const { return !(*this & only(buffer)).empty(); }
  constexpr void insert(BufferId buffer) { *this |= only(buffer); }
  constexpr void insert(CoreQueue queue) { low_ |= std::uint64_t{1} << number(buffer_of(queue)); }
  /// It takes no branch, which the host could seldom guess.
  constexpr void insert_if(bool is_member, BufferId buffer) {
    const std::uint64_t mask = -static_cast<std::uint64_t>(is_member);
    *this |= only(buffer) & BufferSet(mask, mask, mask);
  }
  constexpr void erase(BufferId buffer) { *this = *this - only(buffer); }
  constexpr void assign(BufferId buffer, bool is_member) {
    erase(buffer);
    insert_if(is_member, buffer);
  }

  constexpr BufferSet operator|(BufferSet other) const {
    return {low_ | other.low_, middle_ | other.middle_, high_ | other.high_};
  }
  constexpr BufferSet operator&(BufferSet other) const {
    return {low_ & other.low_, middle_ & other.middle_, high_ & other.high_};
  }
  constexpr BufferSet operator-(BufferSet other) const {
    return {low_ & ~other.low_, middle_ & ~other.middle_, high_ & ~other.high_};
  }
  constexpr BufferSet& operator|=(BufferSet other) { return *this = *this | other; }

  // It is its own iterator.
  constexpr BufferSet begin() const { return *this; }
  static constexpr std::default_sentinel_t end() { return {}; }
  constexpr bool operator==(std::default_sentinel_t /*end*/) const { return empty(); }
  constexpr BufferId operator*() const {
    if (low_ != 0) [[likely]] {
      return static_cast<BufferId>(std::countr_zero(low_));
    }
    return static_cast<BufferId>(middle_ != 0 ? word_bits + std::countr_zero(middle_)
                                              : 2 * word_bits + std::countr_zero(high_));
  }
  constexpr void operator++() {
    if (low_ != 0) [[likely]] {
      low_ &= low_ - 1;
    } else {
      erase(**this);
    }
  }

 private:
  static_assert(buffer_count <= std::size_t{3} * word_bits);

  constexpr BufferSet(std::uint64_t low, std::uint64_t middle, std::uint64_t high)
      : low_(low), middle_(middle), high_(high) {}

  static constexpr BufferSet only(BufferId buffer) {
    const std::uint64_t bit = std::uint64_t{1} << number(buffer) % word_bits;
    if (number(buffer) < word_bits) [[likely]] {
      return {bit, 0, 0};
    }
    return number(buffer) < 2 * word_bits ? BufferSet(0, bit, 0) : BufferSet(0, 0, bit);
  }

  // Not an array, so that they stay in the host's registers.
  std::uint64_t low_ = 0;
  std::uint64_t middle_ = 0;
  std::uint64_t high_ = 0;
};

inline constexpr BufferSet output_queue_buffers = BufferSet::below(buffer_of(input_queue(0)));
inline constexpr BufferSet input_queue_buffers = BufferSet::below(no_buffer) - output_queue_buffers;

}  // namespace wse::fast
