#pragma once

#include "models/fast/pe.hpp"

namespace wse::fast {

/// Takes one PE's values through a segment up to `end_op`, with its own memory and streams. The
/// streams that it writes must have room.
void compute_alone(Pe& pe, const Segment& segment, std::int32_t end_op);

}  // namespace wse::fast
