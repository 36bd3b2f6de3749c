#pragma once

#include <string>
#include <vector>

#include "models/support/refusal.hpp"
#include "programs/sweep3d/problem/problem.hpp"
#include "programs/transport/kernel_cache.hpp"
#include "programs/transport/placement.hpp"

namespace wse::sweep3d {

/// A problem, and how it is put on the wafer.
struct Settings {
  Problem problem;
  transport::Block block;
  /// Its PEs divide the planes among them.
  transport::Tile tile;
  /// The place to name if the program does not fit the chip.
  SourceLocation where;
  std::vector<std::string> warnings;
  /// Copies that try other mappings share it.
  std::shared_ptr<transport::KernelCache> kernels = std::make_shared<transport::KernelCache>();

  transport::Placement placement() const { return {problem.cells, axes, block, tile}; }
};

}  // namespace wse::sweep3d
