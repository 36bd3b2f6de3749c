#pragma once

#include "models/engines/fast/host/page_arena.hpp"
#include "models/pe/memory.hpp"

namespace wse::fast {

/// Where a few of a PE's private pages lie, which saves the host a look at the memory's own table.
class PageCache {
 public:
  /// For when the pages may have become shared.
  void forget() { pages_.fill(no_page); }

  bool holds(Address address) const {
    const Address page = address / Memory::page_bytes;
    return pages_[page % size] == page;
  }

  const std::byte* readable(const Memory& memory, Address address) const {
    if (holds(address)) [[likely]] {
      return place_of(address);
    }
    return memory.readable(address);
  }

  /// A page that is still shared is copied into the arena.
  std::byte* writable(Memory& memory, Address address, PageArena& arena) {
    if (!holds(address)) [[unlikely]] {
      take(memory, address / Memory::page_bytes, arena);
    }
    return place_of(address);
  }

 private:
  static constexpr std::size_t size = 4;
  static constexpr std::uint8_t no_page = max_memory_bytes / Memory::page_bytes;

  std::byte* place_of(Address address) const {
    return places_[address / Memory::page_bytes % size] + address % Memory::page_bytes;
  }

  [[gnu::noinline]] void take(Memory& memory, Address page, PageArena& arena) {
    pages_[page % size] = page;
    places_[page % size] =
        memory.is_shared(page)
            ? memory.own_page(page, PageArena::Allocator<Memory::Page>(arena)).data()
            : memory.own_page(page).data();
  }

  std::array<std::byte*, size> places_{};
  /// These come last, so that a PE can use the padding after them.
  std::array<std::uint8_t, size> pages_{no_page, no_page, no_page, no_page};
};

}  // namespace wse::fast
