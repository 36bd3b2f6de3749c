#pragma once

#include <span>

#include "models/engines/fast/trace/op.hpp"

namespace wse::fast {

inline constexpr int max_lanes = 16;

/// One word of a space, for each of the PEs that compute side by side.
struct alignas(64) Cell : std::array<Word, max_lanes> {};

/// The first cell of each space.
using Spaces = EnumArray<Space, Cell*, space_count>;

/// How many 16-bit elements of an operand the lanes take out of their words at a time. They keep
/// them in further cells of the temporary space.
inline constexpr int halves_at_once = 16;
inline constexpr int temporary_cells = 1 + max_operands * halves_at_once;

/// Carries out operations in all lanes, with the widest SIMD instructions that this host has.
void execute(std::span<const Op> ops, const Spaces& spaces);

}  // namespace wse::fast
