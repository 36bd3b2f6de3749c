#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>
#include <numeric>

namespace wse::fast {

inline constexpr int block_tiles = 1024;

/// A plane that lies elsewhere. On a small grid only its first words may be its own.
struct PlaneRef {
  std::uint64_t* words = nullptr;

  // These go by bytes, so that a change seldom has to wait for the one before it.
  bool test(unsigned bit) const { return (byte_of(bit) & mask_of(bit)) != 0; }
  void set(unsigned bit) const { byte_of(bit) |= mask_of(bit); }
  void reset(unsigned bit) const { byte_of(bit) &= ~mask_of(bit); }
  void assign(unsigned bit, bool value) const {
    byte_of(bit) = (byte_of(bit) & ~mask_of(bit)) | static_cast<unsigned>(value) << bit % 8;
  }

 private:
  static unsigned char mask_of(unsigned bit) { return 1U << bit % 8; }
  unsigned char& byte_of(unsigned bit) const {
    return reinterpret_cast<unsigned char*>(words)[bit / 8];
  }
};

/// One bit for each tile of a block, so that one host instruction acts for hundreds of tiles.
struct alignas(64) Plane {
  static constexpr unsigned word_bits = 64;
  static constexpr int word_count = block_tiles / word_bits;

  std::array<std::uint64_t, word_count> words{};

  PlaneRef ref() { return {words.data()}; }
  bool test(unsigned bit) const {
    return (reinterpret_cast<const unsigned char*>(words.data())[bit / 8] >> bit % 8 & 1) != 0;
  }
  void set(unsigned bit) { ref().set(bit); }
  void reset(unsigned bit) { ref().reset(bit); }
  void assign(unsigned bit, bool value) { ref().assign(bit, value); }
  void fill(bool value) { words.fill(value ? ~std::uint64_t{0} : 0); }
  bool any() const { return std::reduce(words.begin(), words.end(), 0ULL, std::bit_or()) != 0; }
  std::uint64_t checksum() const { return std::reduce(words.begin(), words.end()); }

  Plane operator&(const Plane& other) const { return combined(other, std::bit_and()); }
  Plane operator|(const Plane& other) const { return combined(other, std::bit_or()); }
  Plane operator-(const Plane& other) const {
    return combined(other,
                    [](std::uint64_t ones, std::uint64_t excluded) { return ones & ~excluded; });
  }
  bool operator==(const Plane&) const = default;

  /// Leaves out the bits that a mask lacks. `visit` may change the planes. It is one loop, since
  /// the host cannot guess where a word ends.
  template <unsigned first_words = word_count, class Visit, class... Masks>
  void for_each(const Visit& visit, const Masks&... masks) const {
    std::array<std::uint64_t, first_words> rest{};
    unsigned words_left = 0;
    for (unsigned word = 0; word < first_words; ++word) {
      rest[word] = (words[word] & ... & masks.words[word]);
      words_left |= static_cast<unsigned>(rest[word] != 0) << word;
    }
    if constexpr (first_words == 2) {
      // These stay in the host's registers.
      for (auto [low, high] = rest; (low | high) != 0; low &= low - 1) {
        const auto is_high = -static_cast<std::uint64_t>(low == 0);
        const unsigned bit = __builtin_ctzll(low | (high & is_high)) | (word_bits & is_high);
        // This clears the lowest bit only if `is_high` is all ones.
        high &= high + is_high;
        visit(bit);
      }
      return;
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
};

}  // namespace wse::fast
