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
      digits[index].value.for_each([&](unsigned bit) { counts[bit] += 1U << index; });
      digits[index].carry.for_each([&](unsigned bit) { counts[bit] += 2U << index; });
    }
    digits = {};
    return counts;
  }
};

}  // namespace wse::fast
