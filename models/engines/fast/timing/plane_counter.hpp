#pragma once

#include "models/engines/fast/timing/plane.hpp"

namespace wse::fast {

/// A count for each tile of a block, to which each step may add one.
///
/// A carry waits beside its digit, and digit n takes in the carry below it only every 2^n steps,
/// which is as often as there can be one. So a step changes two digits and no more.
struct PlaneCounter {
  static constexpr int digit_count = 16;
  /// It must be read at least this often.
  static constexpr std::int64_t most_steps = std::int64_t{1} << digit_count;

  using Counts = std::array<std::uint32_t, block_tiles>;
  struct Digit {
    Plane value;
    Plane carry;
  };
  std::array<Digit, digit_count> digits;
  std::uint32_t steps = 0;

  /// The digit, beside the lowest, that changes in a step.
  static int digit_of_step(std::uint32_t step) {
    return 1 + std::countr_zero(step | 1U << (digit_count - 2));
  }

  /// Reads a tile's count, and starts it again from zero. Threads may take zeros side by side.
  std::uint32_t take(unsigned bit) {
    std::uint32_t count = 0;
    const auto take_from = [&](Plane& plane, std::uint32_t worth) {
      if (plane.test(bit)) {
        plane.reset(bit);
        count += worth;
      }
    };
    for (int index = 0; index < digit_count; ++index) {
      take_from(digits[index].value, 1U << index);
      take_from(digits[index].carry, 2U << index);
    }
    return count;
  }

  /// The same for all tiles at once.
  Counts take_all() {
    Counts counts{};
    for (int index = 0; index < digit_count; ++index) {
      empty_into(counts, digits[index].value, 1U << index);
      empty_into(counts, digits[index].carry, 2U << index);
    }
    return counts;
  }

 private:
  /// The host takes several of a word's tiles at once, and most words are dense or empty.
  static void empty_into(Counts& counts, Plane& plane, std::uint32_t worth) {
    constexpr auto masks = [] {
      std::array<std::uint32_t, Plane::word_bits / 2> all{};
      for (unsigned bit = 0; bit < all.size(); ++bit) {
        all[bit] = 1U << bit;
      }
      return all;
    }();
    for (unsigned first = 0; first < block_tiles; first += masks.size()) {
      const auto bits = static_cast<std::uint32_t>(plane.words[first / Plane::word_bits] >>
                                                   first % Plane::word_bits);
      if (bits == 0) {
        continue;
      }
      for (unsigned bit = 0; bit < masks.size(); ++bit) {
        counts[first + bit] += (bits & masks[bit]) != 0 ? worth : 0;
      }
    }
    plane = {};
  }
};

}  // namespace wse::fast
