#pragma once

#include "programs/qcd/problem/problem.hpp"
#include "programs/workload/workload.hpp"

namespace wse::qcd {

/// Holds the wafer's answer, and its decisions to stop, against the FP64 reference.
Verdict compare_with_host(const Problem& problem, const Answer& found, const CheckOptions& options);

}  // namespace wse::qcd
