#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>

namespace wse::fast {

inline constexpr int block_tiles = 1024;

/// One bit for each tile of a block, so that one host instruction acts for hundreds of tiles.
struct alignas(64) Plane {
  static constexpr unsigned word_bits = 64;
  static constexpr int word_count = block_tiles / word_bits;

  std::array<std::uint64_t, word_count> words{};

  // These go by bytes, so that a change seldom has to wait for the one before it.
  bool test(unsigned bit) const { return (bytes()[bit / 8] & mask_of(bit)) != 0; }
  void set(unsigned bit) { bytes()[bit / 8] |= mask_of(bit); }
  void reset(unsigned bit) { bytes()[bit / 8] &= ~mask_of(bit); }
  void assign(unsigned bit, bool value) { value ? set(bit) : reset(bit); }
  bool any() const { return std::reduce(words.begin(), words.end(), 0ULL, std::bit_or()) != 0; }

  Plane operator&(const Plane& other) const { return combined(other, std::bit_and()); }
  Plane operator|(const Plane& other) const { return combined(other, std::bit_or()); }

  /// `visit` may change the plane. It is one loop, since the host cannot guess where a word ends.
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::array rest = words;
    unsigned words_left = 0;
    for (unsigned word = 0; word < word_count; ++word) {
      words_left |= static_cast<unsigned>(rest[word] != 0) << word;
    }
    while (words_left != 0) {
      const unsigned word = std::countr_zero(words_left);
      const unsigned bit = word * word_bits + std::countr_zero(rest[word]);
      rest[word] &= rest[word] - 1;
      words_left ^= static_cast<unsigned>(rest[word] == 0) << word;
      visit(bit);
    }
  }

 private:
  template <class Combine>
  Plane combined(const Plane& other, Combine combine) const {
    Plane result;
    std::ranges::transform(words, other.words, result.words.begin(), combine);
    return result;
  }

  static unsigned char mask_of(unsigned bit) { return 1U << bit % 8; }
  unsigned char* bytes() { return reinterpret_cast<unsigned char*>(words.data()); }
  const unsigned char* bytes() const {
    return reinterpret_cast<const unsigned char*>(words.data());
  }
};

/// A count for each tile of a block, to which each step may add one.
///
/// A carry waits beside its digit, and digit n takes in the carry below it only every 2^n steps,
/// which is as often as there can be one. So a step changes two digits and no more.
struct Tally {
  static constexpr int digit_count = 16;
  /// It must be read at least this often.
  static constexpr std::int64_t most_steps = std::int64_t{1} << digit_count;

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

  /// Reads a tile's count, and starts it again from zero.
  std::uint32_t take(unsigned bit) {
    std::uint32_t count = 0;
    for (int index = 0; index < digit_count; ++index) {
      Digit& digit = digits[index];
      count += ((digit.value.test(bit) ? 1U : 0U) + (digit.carry.test(bit) ? 2U : 0U)) << index;
      digit.value.reset(bit);
      digit.carry.reset(bit);
    }
    return count;
  }
};

}  // namespace wse::fast
