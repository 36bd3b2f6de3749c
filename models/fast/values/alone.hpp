#pragma once

#include "models/fast/pe.hpp"

namespace wse::fast {

/// Takes one PE's values through its segment up to `end_op`, with its own memory and streams. The
/// streams that it writes must have room, and it must not have waited since any `clock` on the way.
void compute_alone(Pe& pe, std::int32_t end_op);

inline constexpr int prefetch_lead = 4;

/// Has the host fetch what the PEs after this one will compute with. It is to be called for each
/// index in turn, from `-prefetch_lead` on.
void prefetch_after(std::span<const Pe* const> pes, int index);

}  // namespace wse::fast
