#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>

#include "models/chip/types.hpp"

namespace wse::fast {

struct Junction;
struct Pe;
struct Reader;

/// The payloads that one core or junction has sent in one color, in order and without times.
/// Wherever fixed routes take them, they are read from here.
class Stream {
 public:
  /// A reader, and who is to be told when it has more. A stepped router is not told.
  struct Listener {
    const Reader* reader = nullptr;
    Pe* pe = nullptr;
    Junction* junction = nullptr;
  };

  /// `home` has room for all that the fabric can hold on the way to any listener, and its size is
  /// a power of two.
  Stream(Color color, std::span<Word> home, std::span<const Listener> listeners)
      : slots_(home.data()),
        mask_(home.size() - 1),
        home_(home),
        listeners_(listeners),
        color_(color) {}

  Color color() const { return color_; }
  std::span<const Listener> listeners() const { return listeners_; }
  /// Positions count payloads, and wrap round.
  std::uint32_t end() const { return end_; }
  Word at(std::uint32_t position) const { return slots_[position & mask_]; }
  /// As many of `count` payloads from a position on as lie side by side.
  std::span<const Word> piece(std::uint32_t position, std::uint32_t count) const {
    const std::uint32_t first = position & mask_;
    return {slots_ + first, std::min(count, mask_ + 1 - first)};
  }

  /// While values keep up with the timing, credits see to it that there is room.
  void push(Word payload) { slots_[end_++ & mask_] = payload; }
  /// Grows as far as it must.
  void append(std::span<const Word> payloads);
  bool has_grown() const { return grown_ != nullptr; }
  std::size_t capacity() const { return std::size_t{mask_} + 1; }
  /// Gives back what it has grown by, if the listeners have caught up.
  void shrink();

 private:
  std::uint32_t most_unread() const;
  void write(std::span<const Word> payloads);
  void move_to(std::span<Word> slots, std::uint32_t unread);

  Word* slots_;
  std::uint32_t mask_;
  std::uint32_t end_ = 0;
  std::unique_ptr<Word[]> grown_;
  std::span<Word> home_;
  std::span<const Listener> listeners_;
  Color color_;
};

struct Reader {
  /// Null where nothing can arrive.
  Stream* stream = nullptr;
  std::uint32_t position = 0;

  std::uint32_t available() const { return stream == nullptr ? 0 : stream->end() - position; }
  Word front() const { return stream->at(position); }
  Word take() { return stream->at(position++); }
  /// At most `count`, and at least one.
  std::span<const Word> take_piece(std::uint32_t count) {
    const std::span<const Word> piece = stream->piece(position, count);
    position += piece.size();
    return piece;
  }
};

}  // namespace wse::fast
