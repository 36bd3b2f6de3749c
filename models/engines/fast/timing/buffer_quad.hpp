#pragma once

#include <utility>
#include <vector>

#include "models/engines/fast/timing/buffer_end.hpp"

namespace wse::fast {

/// A grid is small if all its tiles lie in so many words of a plane.
inline constexpr int small_grid_words = 2;

/// Four buffers of a small grid, with numbers in a row. Each has a **slice** of the same planes, so
/// one host instruction changes the levels of all four.
struct BufferQuad {
  static constexpr int size = 4;
  static constexpr int word_count = size * small_grid_words;

  /// Far ends with one latency, at most one for each slice. The bits of each word are rotated, and
  /// then a tile finds that of its far end in its own word or in the slice's other one.
  struct Approach {
    /// These two have a count in each word.
    Plane right_shifts;
    Plane left_shifts;
    Plane in_own_word;
    Plane in_other_word;
    int latency = 0;
    /// Whether any far end lies in another tile.
    bool is_shifted = false;
  };

  /// The same end of all four buffers.
  struct End : Level {
    History own;
    std::vector<Approach> approaches;

    /// For each of the four, once it has all its far ends.
    void add_approaches(const BufferEnd& end);
  };

  static int slice_of(BufferId buffer) { return number(buffer) % size; }
  static int first_of(BufferId buffer) { return number(buffer) - slice_of(buffer); }

  BufferSet buffers() const {
    return BufferSet::of_first_word(((std::uint64_t{1} << size) - 1) << first);
  }

  /// The number of the first buffer.
  int first = 0;
  End sending;
  End receiving;
};

/// The buffers whose histories may hold a move, and some that have lately. Unlike the exact set it
/// seldom changes, so the host guesses the branches that depend on it.
class RecentMoves {
 public:
  /// Once in each step, with the moves of the step before. The histories hold `depth` cycles.
  BufferSet add(const Moves& moves, std::size_t depth) {
    if (++steps_ > depth + extra_steps) [[unlikely]] {
      steps_ = 0;
      earlier_ = std::exchange(lately_, {});
    }
    lately_ |= (moves.pushed | moves.popped).first_word();
    return (earlier_ | lately_).first_word();
  }

 private:
  static constexpr std::size_t extra_steps = 32;

  /// A run may start with moves in any history.
  BufferSet lately_ = BufferSet::of_first_word(~std::uint64_t{0});
  BufferSet earlier_;
  std::size_t steps_ = 0;
};

}  // namespace wse::fast
