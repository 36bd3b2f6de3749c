#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>

namespace wse::fast {

inline constexpr std::size_t cache_line_bytes = 64;

/// The second level can have several times as many lines on their way as the first. The values are
/// those of the compiler's builtin.
enum class CacheLevel : std::uint8_t { first = 3, second = 2 };

/// Asks the host's cache for some lines. A large grid does not fit there, and most of the engine's
/// time would otherwise go in waiting for one line after another.
template <CacheLevel level = CacheLevel::second>
void prefetch(const void* place, std::size_t bytes = 1) {
  for (std::size_t offset = 0; offset < bytes; offset += cache_line_bytes) {
    __builtin_prefetch(static_cast<const std::byte*>(place) + offset, 0, static_cast<int>(level));
  }
  // GCC drops a function that does nothing but prefetch.
  asm volatile("");
}

/// Takes each item through all stages, each of which is `lead` items ahead of the next. All but the
/// last fetch, and can follow the pointers that the one before has fetched.
template <class Items, class... Stages>
void in_stages(const Items& items, std::size_t lead, const Stages&... stages) {
  const std::size_t count = std::size(items);
  lead = std::min(lead, count);
  for (std::size_t front = 0; front < count + lead * (sizeof...(stages) - 1); ++front) {
    // It wraps round below 0.
    std::size_t index = front;
    ((index < count ? stages(items[index]) : void(), index -= lead), ...);
  }
}

}  // namespace wse::fast
