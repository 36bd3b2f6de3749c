#pragma once

#include "toolchain/backend/code.hpp"

namespace wse::compiler {

/// Longer straight code is ordered a piece at a time, and a longer loop is not pipelined.
inline constexpr std::size_t longest_schedule = 300;

/// Instruction scheduling, before registers are allocated. Each hardware loop without a call or
/// an exit is software-pipelined by `modulo_schedule`, and unrolled first if that helps; it
/// gets a prologue and an epilogue here. All other straight code is ordered by `list_schedule`.
/// Outside such loops, no instruction moves past a label, a branch or a call.
void schedule(Code& code);

}  // namespace wse::compiler
