#pragma once

#include "toolchain/backend/code.hpp"

namespace wse::compiler {

/// Gives each stream a descriptor register, and adds the instructions that set it up.
///
/// A descriptor's live range is a set of intervals of lines: the loop over which its walk keeps its
/// place, or else the instructions that use it. A call occupies the registers that the callee
/// changes. Live ranges are packed first-fit, the longest first. The busiest are then widened to
/// the loops around them as far as registers are free, and spread over the registers that are left.
///
/// A register with one live range is loaded once, at the start of the function. The others are
/// loaded at the start of each interval. Without `spans_loops` none is widened, not even to an
/// innermost loop. Gives false, and leaves the code as it was, if the chip has too few registers.
bool allocate_descriptors(Code& code, bool spans_loops);

}  // namespace wse::compiler
