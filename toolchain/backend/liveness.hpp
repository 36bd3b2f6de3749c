#pragma once

#include <boost/container/flat_set.hpp>
#include <vector>

#include "toolchain/backend/code.hpp"

/// Liveness analysis, and what is read off it. The lines are walked backward until the registers
/// that are live at each label stop growing. An instruction whose result is dead makes nothing
/// live, so a dead chain or cycle is found in one go.
namespace wse::compiler {

/// Bounds the size of the interference graph. docs/kernels.md states this limit.
inline constexpr std::size_t max_live_values = 500;

/// Thrown when more than `max_live_values` are live at once.
struct TooManyValues {
  int origin = 0;
};

using VirtualRegisters = boost::container::flat_set<int>;

/// For each register, those that cannot share a machine register with it.
using Interference = std::vector<VirtualRegisters>;

Interference find_interference(const Code& code);

/// For each register, the machine registers that calls change while it is live.
std::vector<RegisterSet> find_clobbered(const Code& code);

/// For each label, the registers that are live there.
std::vector<VirtualRegisters> find_live_at_labels(const Code& code);

/// Removes the instructions that only compute what nothing needs.
void remove_dead_code(Code& code);

}  // namespace wse::compiler
