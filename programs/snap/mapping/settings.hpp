#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <array>
#include <string_view>
#include "models/support/refusal.hpp"
#include "programs/snap/problem/problem.hpp"
#include "programs/transport/kernel_cache.hpp"
#include "programs/transport/placement.hpp"

namespace wse::snap {

using transport::Block;
using transport::Placement;
using transport::Share;
using transport::Tile;

/// The first four run the SDK program, and differ in the order of its group loop. The last runs the
/// general program.
enum class Schedule : std::uint8_t { simple, pipelined, deep, compiled, general };

inline constexpr std::array<std::string_view, 5> schedule_names{"simple", "pipelined", "deep",
                                                                "compiled", "general"};

inline std::string_view name_of(Schedule schedule) {
  return schedule_names[static_cast<std::size_t>(schedule)];
}

/// A problem, and how it is put on the wafer.
struct Settings {
  Problem problem;
  /// Its PEs divide the directions among them in the SDK program, and the planes in the general
  /// one.
  Tile tile;
  /// Only the general program has blocks, and divides the groups.
  Block block;
  int group_parts = 1;
  Schedule schedule = Schedule::pipelined;
  /// The place to name if the program does not fit the chip.
  SourceLocation where;
  std::vector<std::string> warnings;
  /// Copies that try other mappings share it.
  std::shared_ptr<transport::KernelCache> kernels = std::make_shared<transport::KernelCache>();

  /// A place for each tile or block.
  Area places() const { return block.grid_of(problem.cells()); }
  /// The last sheet may have fewer.
  int groups_of_a_sheet() const { return (problem.groups + group_parts - 1) / group_parts; }
  int sheets() const { return (problem.groups + groups_of_a_sheet() - 1) / groups_of_a_sheet(); }
  Placement placement() const {
    return {problem.cells(), problem.dimensions, block, tile, sheets()};
  }
  /// The PEs, ghosts included.
  Area area() const { return placement().area(); }
};

}  // namespace wse::snap
