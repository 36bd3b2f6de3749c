#pragma once

#include <span>
#include <string>
#include <vector>

#include "programs/workload/workload.hpp"
#include "toolchain/layout/layout.hpp"
#include "toolchain/source/constants.hpp"
#include "toolchain/source/input_file.hpp"

/// For programs that cut their data into a block for every PE of a grid.
namespace wse {

/// Reads `grid` and `tile`. The grid starts at (0, 0).
Area read_grid(Keys& platform);

/// The PEs of the grid that have a neighbour on this side.
Area with_neighbour(Area grid, Port side);

/// If the kernel does not fit a PE, `where` is named.
ZonedProgram block_kernel(const InputFile& source, const Constants& constants,
                          const SourceLocation& where);

/// Places such a kernel on the whole grid. It is compiled for each kind of place, with the
/// params HAS_WEST, HAS_EAST, HAS_SOUTH and HAS_NORTH.
void place_kernel(Layout& layout, Area grid, const InputFile& source, Constants constants,
                  const SourceLocation& where);

/// Joins each PE's output to the input of its neighbour on one side, on a pair of colors.
void connect(Layout& layout, Area grid, Port side, const std::string& output,
             const std::string& input);

/// Puts together the square blocks that an array holds in each PE, row by row. Each may lie
/// within a `frame` of other elements.
Grid<float> read_blocks(const Image& image, const Outcome& outcome, Area grid, int side,
                        std::string_view array, int frame = 0);

/// The values as the program's one output, and as the file NAME.npy.
Results results_of(const std::string& name, std::vector<std::size_t> shape,
                   std::vector<float> values);

}  // namespace wse
