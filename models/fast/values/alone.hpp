#pragma once

#include "models/fast/pe.hpp"

namespace wse::fast {

/// Takes one PE's values through its segment up to `end_op`, with its own memory and streams. The
/// streams that it writes must have room, and it must not have waited since any `clock` on the way.
void compute_alone(Pe& pe, std::int32_t end_op);

// These have the host fetch what a PE will compute with. Each follows the pointers that the one
// before has fetched.
void prefetch_state(const Pe& pe);
void prefetch_places(const Pe& pe);
void prefetch_payloads(const Pe& pe);

}  // namespace wse::fast
