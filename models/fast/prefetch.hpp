#pragma once

#include <cstddef>

namespace wse::fast {

inline constexpr std::size_t cache_line_bytes = 64;

/// Asks the host's cache for a line. A large grid does not fit there, and most of the engine's time
/// would otherwise go in waiting for one line after another.
inline void prefetch(const void* place) {
  __builtin_prefetch(place);
  // GCC drops a function that does nothing but prefetch.
  asm volatile("");
}

}  // namespace wse::fast
