#pragma once

#include <algorithm>
#include <vector>

#include "models/pe/pipeline.hpp"

namespace wse::fast {

struct MemoryWord {
  Address address = 0;
  Word word = 0;

  bool operator==(const MemoryWord&) const = default;
};

/// Words of memory that hold the same value on every PE of a node or trace, such as a spilled
/// return address. Unlike a known register, such a word is up to date in each PE's own memory too.
class KnownWords {
 public:
  /// In the order of their addresses.
  const std::vector<MemoryWord>& all() const { return words_; }

  bool contains(Address address) const {
    return std::ranges::binary_search(words_, address, {}, &MemoryWord::address);
  }
  /// Of a word that is not known yet.
  void learn(MemoryWord known) {
    if (words_.size() < most_words) {
      words_.insert(std::ranges::lower_bound(words_, known.address, {}, &MemoryWord::address),
                    known);
    }
  }
  void forget(ByteRange written) {
    std::erase_if(words_, [&](MemoryWord known) {
      return !written.empty() && written.overlaps({known.address, known.address + word_bytes});
    });
  }

  bool operator==(const KnownWords&) const = default;

 private:
  /// Each node has a copy.
  static constexpr std::size_t most_words = 64;

  std::vector<MemoryWord> words_;
};

}  // namespace wse::fast
