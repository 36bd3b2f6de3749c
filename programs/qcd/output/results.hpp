#pragma once

#include "programs/qcd/mapping/wafer_program.hpp"
#include "programs/workload/workload.hpp"

namespace wse::qcd {

std::string output_name(Task task);

/// The arguments must outlast the results.
Results results_of_run(const Image& image, const Outcome& outcome, const Problem& problem,
                       const Decomposition& cut);

}  // namespace wse::qcd
