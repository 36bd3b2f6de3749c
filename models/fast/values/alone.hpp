#pragma once

#include "models/fast/pe.hpp"

namespace wse::fast {

/// Takes one PE's values through its segment up to `end_op`, with its own memory and streams. The
/// streams that it writes must have room, and it must not have waited since any `clock` on the way.
void compute_alone(Pe& pe, std::int32_t end_op);

/// Brings what these PEs are about to compute with into the host's cache. A large grid does not
/// fit there, and asking for many lines at once costs hardly more than asking for one.
void prefetch(std::span<Pe* const> pes);

}  // namespace wse::fast
