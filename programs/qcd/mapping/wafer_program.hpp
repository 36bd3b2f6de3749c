#pragma once

#include "models/wafer/outcome.hpp"
#include "programs/qcd/mapping/decomposition.hpp"
#include "programs/qcd/problem/problem.hpp"
#include "toolchain/source/input_file.hpp"

/// Puts a problem into the kernels' arrays, and reads what they leave there.
namespace wse::qcd {

Image build_image(const Chip& chip, const Problem& problem, const Decomposition& cut,
                  const FileReader& sources, const SourceLocation& where);

Answer read_answer(const Image& image, const Outcome& outcome, const Problem& problem,
                   const Decomposition& cut);

/// The phases of D, as wilson.kernel times them.
using PhaseCycles = std::array<double, 4>;

/// For a site of the result in the last application of D, on average over the PEs.
PhaseCycles read_phase_cycles(const Image& image, const Outcome& outcome, const Decomposition& cut);

}  // namespace wse::qcd
