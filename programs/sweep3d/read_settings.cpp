#include "programs/sweep3d/read_settings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "programs/sweep3d/wafer_program.hpp"
#include "programs/transport/keys.hpp"
#include "programs/transport/long_run.hpp"
#include "programs/workload/written_values.hpp"

namespace wse::sweep3d {
namespace {

constexpr Range<int> any_flag{-1'000'000, 1'000'000};

void read_mesh(Keys& grid, Keys& program, Problem& problem) {
  constexpr int standard_cells = 50;
  problem.cells.width = grid.integer("width", transport::cells_range, standard_cells);
  problem.cells.height = grid.integer("height", transport::cells_range, standard_cells);
  problem.cells.depth = grid.integer("depth", transport::cells_range, standard_cells);
  constexpr std::array<std::string_view, axes> sizes{"dx", "dy", "dz"};
  constexpr std::array<std::string_view, axes> boundaries{"ibc", "jbc", "kbc"};
  for (int axis = 0; axis < axes; ++axis) {
    problem.cell_size[axis] = program.real(sizes[axis], {1e-6, 1e6}, 0.1);
    problem.mirrors[axis] = program.integer(boundaries[axis], any_flag, 0) != 0;
  }
}

void read_method(Keys& program, Problem& problem) {
  problem.directions = program.integer("mm", any_flag, 6);
  if (problem.directions != 3 && problem.directions != 6) {
    refuse_value(program.where("mm"), "mm", "3 (S4) or 6 (S6)", std::to_string(problem.directions));
  }
  problem.scattering_order = program.integer("isct", {0, 1}, 1);
  problem.epsi = program.real("epsi", {-most_fixed_iterations, 1e6}, -12.0);
  problem.has_currents = program.integer("idsa", any_flag, 1) != 0;
  problem.ifixups = program.integer("ifixups", any_flag, -7);
}

void add_warnings(Keys& program, Settings& settings) {
  const Problem& problem = settings.problem;
  if (problem.is_tested() && problem.epsi < least_threshold) {
    settings.warnings.push_back(
        fmt::format("{}: warning: FP32 cannot resolve epsi = {:g}; the wafer tests against {:g}",
                    to_string(program.where("epsi")), problem.epsi, least_threshold));
  }
  for (int axis = 0; axis < axes; ++axis) {
    if (problem.mirrors[axis] && problem.extents()[axis] < 3) {
      settings.warnings.push_back(fmt::format(
          "{}: warning: no cell has a source, as an axis with a reflective face needs three cells",
          settings.where.file));
      break;
    }
  }
  const int iterations = expected_iterations(problem);
  const int plain = std::min(problem.unfixed_iterations(), iterations);
  const double grinds = problem.grinds_of_an_iteration();
  if (const auto note =
          transport::long_run_note(settings.where, {plain * grinds, (iterations - plain) * grinds},
                                   "lower the cells, or time one iteration with --set "
                                   "program.epsi=-1 --set program.ifixups=0")) {
    settings.warnings.push_back(*note);
  }
}

}  // namespace

Settings read_settings(const Chip& chip, Keys& platform, Keys& program) {
  Keys& grid = platform.mapping("grid");
  Settings settings{.where = grid.where("depth")};
  read_mesh(grid, program, settings.problem);
  read_method(program, settings.problem);
  platform.choice("tile", {"1x1"}, 0);
  settings.block = transport::read_block(platform);
  settings.tile =
      transport::read_depth_tile(program, settings.problem.cells.depth, [&](transport::Tile tile) {
        Settings trial = settings;
        trial.tile = tile;
        return !why_not_fitting(chip, trial);
      });
  add_warnings(program, settings);
  return settings;
}

}  // namespace wse::sweep3d
