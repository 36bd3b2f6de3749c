#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "models/chip/geometry.hpp"
#include "models/chip/types.hpp"
#include "models/engines/fast/payloads/spare_slots.hpp"

/// Payloads, apart from their timing. They keep their order on a route, so a sender appends them to
/// a stream and its receivers read them from there, however many routers lie between.
namespace wse::fast {

struct StreamSwitch;
struct Pe;
struct Reader;

/// The payloads that one core or stream switch has sent in one color, in order and without times.
/// Wherever fixed routes take them, they are read from here.
class alignas(64) Stream {
 public:
  /// A reader, and who is to be told when it has more. A stepped router is not told.
  struct Listener {
    const Reader* reader = nullptr;
    Pe* pe = nullptr;
    StreamSwitch* stream_switch = nullptr;
  };

  /// Its home is the `home_words` that follow it in memory: a power of two, with room for all that
  /// the fabric can hold along any of its routes. It always keeps at least that many payloads.
  Stream(Coord source, Color color, std::uint32_t home_words, std::span<const Listener> listeners,
         bool has_branches)
      : slots_(home()),
        mask_(home_words - 1),
        listeners_(listeners),
        source_(source),
        home_words_(home_words),
        color_(color),
        has_branches_(has_branches),
        is_direct_(listeners.size() == 1 && listeners.front().pe != nullptr) {}
  Stream(const Stream&) = delete;

  /// Found without a look at the stream, which would cost the host a cache line.
  Word* home() { return reinterpret_cast<Word*>(this + 1); }

  /// The tile that writes it.
  Coord source() const { return source_; }
  Color color() const { return color_; }
  std::span<const Listener> listeners() const { return listeners_; }
  /// Whether some router on its routes multicasts.
  bool has_branches() const { return has_branches_; }
  /// Whether all that reads it is one core.
  bool is_direct() const { return is_direct_; }
  /// The newest payload has the age 1.
  Word& at_age(std::uint32_t age) { return slots_[(end_ - age) & mask_]; }
  /// Positions count payloads, and wrap round.
  std::uint32_t end() const { return end_; }
  /// As many of `count` payloads from a position on as lie side by side.
  std::span<const Word> piece(std::uint32_t position, std::uint32_t count) const {
    const std::uint32_t first = position & mask_;
    return {slots_ + first, std::min(count, mask_ + 1 - first)};
  }

  /// For eager values. If its listeners are eager too, it is at home, where credits see to it that
  /// there is room.
  void push(Word payload) { slots_[end_++ & mask_] = payload; }
  /// Otherwise this makes room for the pushes of so many cycles.
  void make_room(Cycles cycles, SpareSlots& spares) { grow_by(cycles + home_words_, spares); }
  /// Grows as far as it must.
  void append(std::span<const Word> payloads, SpareSlots& spares);
  bool has_grown() const { return grown_ != nullptr; }
  std::size_t capacity() const { return std::size_t{mask_} + 1; }
  /// Gives back what it has grown by, if the listeners have caught up.
  void shrink(SpareSlots& spares);

 private:
  std::uint32_t most_unread() const;
  void grow_by(std::size_t count, SpareSlots& spares);
  void write(std::span<const Word> payloads);
  void move_to(SpareSlots::Slots grown, std::size_t size, std::uint32_t kept, SpareSlots& spares);

  Word* slots_;
  std::uint32_t mask_;
  std::uint32_t end_ = 0;
  SpareSlots::Slots grown_;
  std::span<const Listener> listeners_;
  Coord source_;
  std::uint32_t home_words_;
  Color color_;
  bool has_branches_;
  bool is_direct_;
};

struct Reader {
  /// Null where nothing can arrive.
  Stream* stream = nullptr;
  std::uint32_t position = 0;
  std::uint32_t home_mask = 0;

  std::uint32_t available() const { return stream == nullptr ? 0 : stream->end() - position; }
  // These are for eager values.
  const Word& front() const { return stream->home()[position & home_mask]; }
  Word take() { return stream->home()[position++ & home_mask]; }

  /// At most `count`, and at least one.
  std::span<const Word> take_piece(std::uint32_t count) {
    const std::span<const Word> piece = stream->piece(position, count);
    position += piece.size();
    return piece;
  }
};

}  // namespace wse::fast
