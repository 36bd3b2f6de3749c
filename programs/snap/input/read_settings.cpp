#include "programs/snap/input/read_settings.hpp"

#include <fmt/format.h>

#include <array>

#include "programs/snap/input/ranges.hpp"
#include "programs/transport/long_run.hpp"

namespace wse::snap {
namespace {

constexpr int manufactured_option = 3;
constexpr Range<double> extent_range{1e-6, 1e6};
constexpr Range<double> amount_range{0, 1e6};

/// Each rectangle of material can add a copy of a PE's tables to the host's memory.
constexpr std::size_t most_rectangles = 256;

std::vector<Keys*> read_rectangles(Keys& program, std::string_view key) {
  std::vector<Keys*> rectangles = program.mappings(key);
  if (rectangles.size() > most_rectangles) {
    throw Refusal(program.where(key), fmt::format("{} has {} rectangles, but the limit is {}", key,
                                                  rectangles.size(), most_rectangles));
  }
  return rectangles;
}

/// What is left out reaches to the edges of the mesh.
Box read_cells(Keys& rectangle, Box mesh) {
  Box cells;
  cells.x = rectangle.integer("x", {0, mesh.width - 1}, 0);
  cells.y = rectangle.integer("y", {0, mesh.height - 1}, 0);
  cells.z = rectangle.integer("z", {0, mesh.depth - 1}, 0);
  cells.width = rectangle.integer("width", {1, mesh.width - cells.x}, mesh.width - cells.x);
  cells.height = rectangle.integer("height", {1, mesh.height - cells.y}, mesh.height - cells.y);
  cells.depth = rectangle.integer("depth", {1, mesh.depth - cells.z}, mesh.depth - cells.z);
  return cells;
}

void read_materials(Keys& program, Problem& problem) {
  problem.materials = standard_materials(problem, program.integer("mat_opt", {0, 2}, 0));
  for (Keys* rectangle : read_rectangles(program, "materials")) {
    const Box cells = read_cells(*rectangle, problem.cells());
    const double total = rectangle->real("total_cross_section", amount_range, std::nullopt);
    const double ratio = rectangle->real("scattering_ratio", {0, 1}, std::nullopt);
    problem.materials.push_back({cells, plain_material(total, ratio)});
  }
}

void read_sources(Keys& program, Settings& settings) {
  Problem& problem = settings.problem;
  const std::vector<Keys*> rectangles = read_rectangles(program, "sources");
  if (rectangles.empty() || program.has("src_opt")) {
    const int option = program.integer("src_opt", {0, manufactured_option}, 1);
    problem.is_manufactured = option == manufactured_option;
    if (!problem.is_manufactured) {
      problem.sources = standard_sources(problem, option);
    }
  }
  for (Keys* rectangle : rectangles) {
    const Box cells = read_cells(*rectangle, problem.cells());
    problem.sources.push_back({cells, rectangle->real("strength", amount_range, 1.0)});
  }
  if (problem.sources.empty() && !problem.is_manufactured) {
    settings.warnings.push_back(fmt::format(
        "{}: warning: no cell has a source, as src_opt 1 and 2 need at least two cells along each "
        "axis of the {}D mesh",
        to_string(program.where("src_opt")), problem.dimensions));
  }
}

void read_mesh(Keys& grid, Keys& program, Settings& settings) {
  Problem& problem = settings.problem;
  problem.dimensions =
      program.integer("dimensions", {1, max_dimensions}, grid.has("depth") ? 3 : 2);
  const auto read_axis = [&](int axis, std::string_view cells_key, std::string_view extent_key) {
    constexpr int default_cells = 16;
    const bool is_used = axis < problem.dimensions;
    const int cells = grid.integer(cells_key, cells_range, is_used ? default_cells : 1);
    if (!is_used && cells > 1) {
      settings.warnings.push_back(fmt::format("{}: warning: the {} of a {}D mesh is 1, not {}",
                                              to_string(grid.where(cells_key)), cells_key,
                                              problem.dimensions, cells));
    }
    return Axis{is_used ? cells : 1, program.real(extent_key, extent_range, 1.0)};
  };
  problem.x = read_axis(0, "width", "lx");
  problem.y = read_axis(1, "height", "ly");
  problem.z = read_axis(2, "depth", "lz");
}

void read_iterations(Keys& program, Settings& settings) {
  Iterations& iterations = settings.problem.iterations;
  iterations.outer = program.integer("outer_iterations", iterations_range, 3);
  iterations.inner = program.integer("inner_iterations", iterations_range, 6);
  iterations.extra_outer = program.integer("angcpy", {1, 2}, 2) == 1;
  if (!program.has("epsi")) {
    return;
  }
  iterations.epsi = program.real("epsi", {0, 0.01}, std::nullopt);
  if (!iterations.are_tested()) {
    settings.warnings.push_back(
        fmt::format("{}: note: no solve can meet epsi = {:g}, so all {} outer iterations will run",
                    to_string(program.where("epsi")), *iterations.epsi, iterations.outer));
  } else if (iterations.inner_threshold() > *iterations.epsi) {
    settings.warnings.push_back(fmt::format(
        "{}: warning: FP32 cannot resolve epsi = {:g}; the wafer tests a sweep's change against "
        "{:g} and an outer iteration's against {:g}, where SNAP tests against {:g} and {:g}",
        to_string(program.where("epsi")), *iterations.epsi, iterations.inner_threshold(),
        iterations.outer_threshold(), *iterations.epsi, outer_threshold_factor * *iterations.epsi));
  }
}

/// SNAP's users write 0 and 1.
bool read_switch(Keys& keys, std::string_view key) {
  return keys.form(key) == Keys::Form::number ? keys.integer(key, {0, 1}, 0) == 1
                                              : keys.boolean(key, false);
}

void read_time(Keys& program, Problem& problem) {
  const bool has_steps = read_switch(program, "timedep");
  // So that --set can turn the steps of a file off.
  if (has_steps || program.has("tf") || program.has("nsteps")) {
    const TimeSteps time{
        program.real("tf", {1e-12, 1e12}, has_steps ? std::nullopt : std::optional(1.0)),
        program.integer("nsteps", steps_range, 1)};
    problem.time = has_steps ? std::optional(time) : std::nullopt;
  }
}

/// All that takes the problem beyond the SDK program, so that one refusal can name it.
std::vector<std::string_view> needs_for_general(const Settings& settings) {
  const Problem& problem = settings.problem;
  const std::array<std::pair<bool, std::string_view>, 7> features{
      {{problem.dimensions != 2, "a 1D or 3D mesh"},
       {problem.fixup, "fixup (0 turns it off)"},
       {problem.iterations.are_tested(), "convergence by epsi (1e-20 asks for fixed counts)"},
       {problem.iterations.extra_outer, "angcpy = 1 (2 leaves out the extra sweep)"},
       {problem.is_manufactured, "the manufactured source"},
       {problem.time.has_value(), "time steps"},
       {settings.block != Block{}, "a block of cells"}}};
  std::vector<std::string_view> needs;
  for (const auto& [applies, feature] : features) {
    if (applies) {
      needs.push_back(feature);
    }
  }
  return needs;
}

/// The fewest parts with which the settings fit, or else one for each group.
int fewest_group_parts(Settings settings, const FitTest& fits) {
  const auto fits_with = [&](int parts) {
    settings.group_parts = parts;
    return fits(settings);
  };
  const int groups = settings.problem.groups;
  if (groups == 1 || fits_with(1)) {
    return 1;
  }
  // The search is over the groups of a PE, as many counts of parts give the same.
  const auto parts_for = [&](int each) { return (groups + each - 1) / each; };
  int fitting = 1;
  for (int too_many = parts_for(2) + 1; too_many - fitting > 1;) {
    const int middle = (fitting + too_many) / 2;
    (fits_with(parts_for(middle)) ? fitting : too_many) = middle;
  }
  return parts_for(fitting);
}

/// Groups are swept at the same time and planes one after another, so the planes are divided only
/// if dividing the groups is not enough.
void read_division(Keys& program, Settings& settings, const FitTest& fits) {
  const int groups = settings.problem.groups;
  const bool has_parts = program.has("group_parts");
  settings.group_parts = has_parts ? program.integer("group_parts", {1, groups}, 1) : 1;
  settings.tile = transport::read_depth_tile(program, settings.problem.z.cells, [&](Tile tile) {
    Settings trial = settings;
    trial.tile = tile;
    const auto fits_with = [&](int parts) {
      trial.group_parts = parts;
      return fits(trial);
    };
    // Most columns fit whole, and then the run needs no other compilation than that first one.
    return has_parts ? fits(trial) : (tile.pes() == 1 && fits_with(1)) || fits_with(groups);
  });
  if (!has_parts) {
    settings.group_parts =
        program.integer("group_parts", {1, groups}, fewest_group_parts(settings, fits));
  }
}

void note_a_long_run(Settings& settings) {
  const Problem& problem = settings.problem;
  // Groups that have converged are left out of about half the sweeps.
  const double share = problem.iterations.are_tested() ? 0.5 : 1;
  const double grinds = share * problem.iterations.expected_sweeps() * problem.steps() *
                        problem.groups * problem.cell_grinds() *
                        static_cast<double>(problem.cells().size());
  const bool branches = problem.fixup || problem.iterations.are_tested();
  if (const auto note = transport::long_run_note(
          settings.where, {.plain = branches ? 0 : grinds, .branching = branches ? grinds : 0},
          "lower the cells, directions, groups or time steps, or time a single sweep with --set "
          "program.outer_iterations=1 --set program.inner_iterations=1 --set program.timedep=0")) {
    settings.warnings.push_back(*note);
  }
}

void read_mapping(Keys& platform, Keys& program, Settings& settings, const FitTest& fits) {
  const int side = 1 + static_cast<int>(platform.choice("tile", {"1x1", "2x2"}, 0));
  settings.tile = {side, side};
  settings.block = transport::read_block(platform);
  std::vector<std::string_view> needs = needs_for_general(settings);
  if (program.has("group_parts") || program.has("depth_parts") ||
      (needs.empty() && side == 1 && !program.has("schedule") && !fits(settings))) {
    needs.emplace_back("a divided column");
  }
  settings.schedule = static_cast<Schedule>(
      program.choice("schedule", {schedule_names.begin(), schedule_names.end()},
                     number(needs.empty() ? Schedule::pipelined : Schedule::general)));
  const bool is_general = settings.schedule == Schedule::general;
  if (!needs.empty() && !is_general) {
    throw Refusal(program.where("schedule"),
                  fmt::format("the schedule '{}' cannot run what only 'general' can: {}",
                              name_of(settings.schedule), fmt::join(needs, ", ")));
  }
  if (is_general && side > 1) {
    if (needs.empty()) {
      needs.emplace_back("the general schedule");
    }
    throw Refusal(platform.where("tile"),
                  fmt::format("2x2 tiles cannot run {}", fmt::join(needs, ", ")));
  }
  if (is_general) {
    read_division(program, settings, fits);
    note_a_long_run(settings);
  }
}

}  // namespace

Settings read_settings(Keys& platform, Keys& program, const FitTest& fits) {
  Settings settings{.where = program.where("directions")};
  Problem& problem = settings.problem;
  read_mesh(platform.mapping("grid"), program, settings);
  problem.directions = program.integer("directions", directions_range, 8);
  problem.groups = program.integer("groups", groups_range, 4);
  problem.orders = program.integer("scattering_order", {1, max_orders}, max_orders);
  read_iterations(program, settings);
  problem.fixup = read_switch(program, "fixup");
  read_materials(program, problem);
  read_sources(program, settings);
  read_time(program, problem);
  read_mapping(platform, program, settings, fits);
  return settings;
}

}  // namespace wse::snap
