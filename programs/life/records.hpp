#pragma once

#include <vector>

#include "programs/life/life.hpp"
#include "programs/life/reference.hpp"

/// What the cells have recorded in each generation: their states, and the cycle counter.
namespace wse::life {

/// From generation 0 on.
std::vector<Board> read_history(const Image& image, const Outcome& outcome,
                                const Settings& settings);

/// The mean over all cells.
double cycles_per_generation(const Image& image, const Outcome& outcome, const Settings& settings);

}  // namespace wse::life
