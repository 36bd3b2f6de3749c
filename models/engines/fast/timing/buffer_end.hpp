#pragma once

#include "models/chip/chip.hpp"
#include "models/engines/fast/core/buffer_id.hpp"
#include "models/engines/fast/timing/plane.hpp"

namespace wse::fast {

/// How many words into a history the planes of some cycle lie.
enum class HistorySlot : std::size_t {};

/// It is the same for all histories of a wafer, so a step works out each slot once.
struct HistoryRing {
  std::uint32_t slot_words = 0;
  std::uint32_t cycle_mask = 0;

  HistorySlot slot_of(Cycle cycle) const {
    return static_cast<HistorySlot>(std::size_t{slot_words} * (number(cycle) & cycle_mask));
  }
};

/// The pushes into a buffer, or the pops from it, in the last few cycles. The planes of one cycle
/// lie side by side for the whole grid, so a neighbour's bits are these, shifted.
///
/// A wide buffer has a **lane** for each move that it can make in a cycle. Lane n has the tiles
/// that make more than n.
struct History {
  std::uint64_t* first = nullptr;
  std::size_t lane_words = 0;

  std::uint64_t* at(HistorySlot slot, int lane) const {
    return first + number(slot) + lane_words * lane;
  }
  /// Only for a history that is not shifted.
  PlaneRef plane(HistorySlot slot, int lane) const { return {at(slot, lane)}; }
};

/// The other end of a buffer, for those tiles of a block from which it is equally far away.
struct FarEnd {
  /// What it does reaches this end `latency` cycles later. Its planes start `shift` bits further
  /// on.
  History moves;
  int shift = 0;
  int latency = 0;
  /// From a tile's own bit to that of the other end.
  int bits_away = 0;
  /// On a regular wafer both are null, as one far end serves all tiles.
  Plane* tiles = nullptr;
  FarEnd* next = nullptr;
};

/// What a buffer's end needs in addition on a chip with wide ports.
struct WideEnd {
  /// Entry n has the tiles in which n + 2 wavelets can move in this cycle.
  std::array<Plane, max_port_wavelets - 1> can_move_several;
  /// Those of the routers' current round, which the history does not have yet.
  Plane round_moves;
};

/// How many wavelets can be taken from a buffer, before this cycle's moves; at a sending end, how
/// many can be put. It is a binary number with a plane for each digit.
struct Level {
  /// The highest digit, which tells whether any can.
  PlaneRef ready;
  int digit_count = 0;

  /// The lower digits follow `ready` in memory. They count from all ones, which stand for none.
  PlaneRef digit(int index) const {
    return {ready.words + (index + 1) * std::ptrdiff_t{Plane::word_count}};
  }

  static int digits_for(int capacity, int least_digits) {
    return std::bit_width(static_cast<unsigned>(std::max(capacity, 1 << least_digits) - 1));
  }
};

/// The same end of the same buffer in all tiles of a block.
struct BufferEnd : Level {
  HistoryRing ring;
  History own;
  FarEnd far;
  /// Null unless the chip has wide ports.
  WideEnd* wide = nullptr;
  int lanes = 1;
  BufferId buffer{};

  /// Gives all tiles the same level, in planes of so many words.
  void fill(int level, int word_count) const {
    const auto fill_plane = [&](PlaneRef plane, bool bits) {
      std::fill_n(plane.words, word_count, bits ? ~std::uint64_t{0} : 0);
    };
    const int value = level + (1 << digit_count) - 1;
    for (int index = 0; index < digit_count; ++index) {
      fill_plane(digit(index), (value >> index & 1) != 0);
    }
    for (int wavelets = 1; wavelets <= lanes; ++wavelets) {
      fill_plane(ready_for(wavelets), level >= wavelets);
    }
  }

  /// The tiles in which so many wavelets can move in this cycle, up to the number of lanes.
  PlaneRef ready_for(int wavelets) const {
    return wavelets == 1 ? ready : wide->can_move_several[wavelets - 2].ref();
  }

  const FarEnd& far_end_of(unsigned bit) const {
    const FarEnd* end = &far;
    while (end->next != nullptr && !end->tiles->test(bit)) {
      end = end->next;
    }
    return *end;
  }

  /// The tiles that push or pop here in a cycle.
  PlaneRef moves(Cycle cycle, int lane = 0) const { return moves(ring.slot_of(cycle), lane); }
  PlaneRef moves(HistorySlot slot, int lane = 0) const { return own.plane(slot, lane); }
  /// The same in the routers' current round.
  PlaneRef round_moves(Cycle now) const {
    return wide != nullptr ? wide->round_moves.ref() : moves(now);
  }

  int move_count(unsigned bit, Cycle cycle) const {
    int count = 0;
    while (count < lanes && moves(cycle, count).test(bit)) {
      ++count;
    }
    return count;
  }
  /// Gives the number of moves that the tile has made before in that cycle.
  int add_move(unsigned bit, Cycle cycle) const {
    const int earlier = move_count(bit, cycle);
    moves(cycle, earlier).set(bit);
    return earlier;
  }

  /// What is left once the last step's moves have been made.
  int level_after(unsigned bit, Cycle last_step) const {
    if (!ready.test(bit)) {
      return 0;
    }
    int count = (1 << digit_count) - move_count(bit, last_step);
    for (int index = 0; index < digit_count; ++index) {
      count -= digit(index).test(bit) ? 0 : 1 << index;
    }
    return count;
  }

  /// The last step's moves must have been entered.
  void set_level_after(unsigned bit, Cycle last_step, int level) const {
    const int before = level + move_count(bit, last_step);
    const int value = before + (1 << digit_count) - 1;
    for (int index = 0; index < digit_count; ++index) {
      digit(index).assign(bit, (value >> index & 1) != 0);
    }
    for (int wavelets = 1; wavelets <= lanes; ++wavelets) {
      ready_for(wavelets).assign(bit, before >= wavelets);
    }
  }
};

/// The buffers that any tile of a block has pushed into in one cycle, and those popped from.
struct Moves {
  BufferSet pushed;
  BufferSet popped;
};

/// A block's moves, as far back as its histories go. They say which planes of those are not zero.
struct MoveLog {
  Moves* first = nullptr;
  std::size_t cycle_mask = 0;

  Moves& at(Cycle cycle) const { return first[number(cycle) & cycle_mask]; }
};

/// The moves of some block that reach this one `latency` cycles later.
struct MoveSource {
  MoveLog log;
  int latency = 0;
  Moves moves;
};

}  // namespace wse::fast
