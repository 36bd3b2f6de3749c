#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "models/chip/types.hpp"

namespace wse {

static_assert(std::endian::native == std::endian::little, "the host must store words as a PE does");

/// A PE's memory. Copies share each page until one of them writes to it, which is what lets a
/// wafer's 43 GB fit a laptop. Callers keep their accesses in range.
class Memory {
 public:
  static constexpr Address page_bytes = 1024;
  using Page = std::array<std::byte, page_bytes>;

  Memory() = default;
  /// All zeros.
  explicit Memory(Address bytes);

  Address size() const { return size_; }

  /// Where an address lies in the host's memory. The rest of its page follows.
  const std::byte* readable(Address address) const {
    return page(address / page_bytes).data() + address % page_bytes;
  }
  std::byte* writable(Address address) {
    return own_page(address / page_bytes).data() + address % page_bytes;
  }

  /// One aligned element of 2 or 4 bytes.
  Word load(Address address, int bytes) const {
    const std::byte* place = readable(address);
    return bytes == word_bytes ? load_as<Word>(place) : load_as<std::uint16_t>(place);
  }
  void store(Address address, int bytes, Word value) {
    std::byte* place = writable(address);
    bytes == word_bytes ? std::memcpy(place, &value, word_bytes) : std::memcpy(place, &value, 2);
  }

  void read(Address address, std::span<std::byte> into) const;
  void write(Address address, std::span<const std::byte> from);

  std::size_t page_count() const { return pages_.size(); }
  const Page& page(std::size_t index) const { return *pages_[index]; }
  bool is_shared(std::size_t index) const { return pages_[index].use_count() != 1; }
  /// Gives up a page for one of another memory, or for another of its own.
  void share_page(std::size_t index, const Memory& owner, std::size_t owners_index) {
    pages_[index] = owner.pages_[owners_index];
  }

  /// The page, made private first if it is shared.
  template <class Allocator = std::allocator<Page>>
  Page& own_page(std::size_t index, const Allocator& allocator = {}) {
    if (is_shared(index)) [[unlikely]] {
      copy_page(index, allocator);
    }
    return *pages_[index];
  }

  bool operator==(const Memory& other) const;

 private:
  template <class Allocator>
  [[gnu::noinline]] void copy_page(std::size_t index, const Allocator& allocator) {
    pages_[index] = std::allocate_shared<Page>(allocator, *pages_[index]);
  }

  template <class Stored>
  static Word load_as(const std::byte* place) {
    Stored value = 0;
    std::memcpy(&value, place, sizeof value);
    return value;
  }

  Address size_ = 0;
  std::vector<std::shared_ptr<Page>> pages_;
};

/// How many of `count` aligned elements lie in the page of the first.
inline int elements_in_page(Address first, int stride, int count) {
  const auto offset = static_cast<int>(first % Memory::page_bytes);
  const int room = stride < 0 ? offset : static_cast<int>(Memory::page_bytes) - 1 - offset;
  return (count - 1) * std::abs(stride) <= room ? count : room / std::abs(stride) + 1;
}

}  // namespace wse
