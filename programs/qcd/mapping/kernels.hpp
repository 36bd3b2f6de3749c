#pragma once

#include "programs/qcd/mapping/decomposition.hpp"
#include "programs/qcd/problem/problem.hpp"
#include "toolchain/layout/zones.hpp"
#include "toolchain/source/input_file.hpp"

namespace wse::qcd {

/// The kernel of the problem's task. If a block does not fit a PE, the refusal names `where` and
/// says what would. The arguments must outlast the result.
ZonedProgram kernel_for(const Problem& problem, const Decomposition& cut, const FileReader& sources,
                        const SourceLocation& where);

}  // namespace wse::qcd
