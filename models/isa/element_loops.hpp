#pragma once

#include <array>
#include <cstddef>

#include "models/isa/instruction.hpp"

namespace wse {

/// An element is a word or half of one.
inline constexpr int half_bytes = word_bytes / 2;

/// Elements in the host's memory, each `stride` bytes after the one before.
template <class Byte>
struct Elements {
  Byte* first = nullptr;
  std::ptrdiff_t stride = 0;
};
using SourceElements = std::array<Elements<const std::byte>, max_sources>;

/// Applies the meaning of a data instruction's row to `count` elements, one after the other, so the
/// results may overlap the sources. A dot product adds to its one result. The count is positive.
void compute_elements(std::uint8_t row, Elements<std::byte> results, const SourceElements& sources,
                      int count);

}  // namespace wse
