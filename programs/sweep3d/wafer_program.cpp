#include "programs/sweep3d/wafer_program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "programs/transport/sweep_tables.hpp"

namespace wse::sweep3d {
namespace {

bool has_fixup(const Problem& problem) {
  return problem.unfixed_iterations() < problem.most_iterations();
}

double threshold_of(const Problem& problem) {
  return problem.is_tested() ? std::max(problem.epsi, least_threshold) : 0;
}

std::shared_ptr<const Executable> compile_kernel(const std::string& path, const Chip& chip,
                                                 const Settings& settings, Constants constants) {
  const Problem& problem = settings.problem;
  // A flux that is the small difference of large terms may never meet so low a threshold.
  const bool may_meet_noise = problem.epsi < 10 * least_threshold;
  constants.insert({{"DIRECTIONS", problem.directions},
                    {"ITERATIONS", problem.most_iterations()},
                    {"THRESHOLD", threshold_of(problem)},
                    {"LARGEST_NOISE", may_meet_noise ? 1e-3 : 0.0}});
  return settings.kernels->compile(sweep3d_sources(), path, chip, constants);
}

/// It refers to the settings.
transport::SweepProgram sweep_program_of(const Settings& settings) {
  const Problem& problem = settings.problem;
  return {.placement = settings.placement(),
          .octants = {octants.begin(), octants.end()},
          .mirrors = problem.mirrors,
          .verdict_words = 1,
          .compile_cells =
              [&](const Chip& chip, Constants constants) {
                constants.insert({{"MOMENTS", problem.moments()},
                                  {"MEDIA", constants.at("CELL_ROOM")},
                                  {"FIXUP", has_fixup(problem)},
                                  {"UNFIXED_ITERATIONS", problem.unfixed_iterations()},
                                  {"UNROLLS_OCTANTS", 1},
                                  {"CURRENTS", problem.has_currents}});
                return compile_kernel("kernels/sweep3d.kernel", chip, settings,
                                      std::move(constants));
              },
          .compile_ghost =
              [&settings](const Chip& chip, Constants constants) {
                return compile_kernel("kernels/sweep3d_ghost.kernel", chip, settings,
                                      std::move(constants));
              }};
}

void write_directions(Layout& layout, const transport::SweepProgram& program,
                      const Problem& problem) {
  const std::vector<Direction> directions = directions_of(problem);
  write_direction_tables(
      layout, program,
      {.directions = directions,
       .moments = problem.moments(),
       .coefficient =
           [](int moment, const Direction& each) {
             return moment == 0 ? 1 : each.cosines[moment - 1];
           },
       .sign = [](int moment, Octant octant) { return moment == 0 ? 1 : octant[moment - 1]; },
       .has_inverse_coupling = has_fixup(problem)});
  if (problem.has_currents) {
    const auto weight = [&](int axis, const Direction& each) {
      return crossing_weight(each, axis) * problem.cell_size[axis];
    };
    layout.write(program.placement.working_pes(0), "current_weights",
                 transport::by_direction(axes, directions, weight));
  }
}

/// The benchmark's rules ask for the cross sections of each cell, though all are the same.
void write_material(Layout& layout, const Region& pes, std::size_t cells, const Problem& problem) {
  const std::vector<Direction> directions = directions_of(problem);
  const auto write_for_each_cell = [&](std::string_view name, int columns, const auto& value_at) {
    layout.write(pes, name,
                 transport::tabulate(static_cast<int>(cells), columns, columns,
                                     [&](int, int column) { return value_at(column); }));
  };
  write_for_each_cell("ax_table", problem.directions, [&](int index) {
    return ax_coefficient(total_cross_section, directions[index]);
  });
  write_for_each_cell("scattering", scattering.size(), [](int order) { return scattering[order]; });
  if (has_fixup(problem)) {
    write_for_each_cell("total_cross_section", 1, [](int) { return total_cross_section; });
  }
}

void write_cells(Layout& layout, const Settings& settings) {
  const transport::Placement placement = settings.placement();
  for (const Area alike : placement.places_alike()) {
    for (int rank = 0; rank < placement.tile.pes(); ++rank) {
      write_material(layout, placement.pes_of(alike, rank, 0),
                     placement.cells_of({alike.x, alike.y}, rank).size(), settings.problem);
    }
  }
  placement.for_each_working_pe(0, [&](Coord pe, Box cells) {
    std::vector<double> sources;
    cells.for_each([&](Cell cell) { sources.push_back(settings.problem.source_in(cell)); });
    layout.write(pe, "fixed_source", sources);
  });
}

}  // namespace

std::optional<std::string> why_not_fitting(const Chip& chip, const Settings& settings) {
  try {
    require_fit(sweep_program_of(settings), chip);
    return std::nullopt;
  } catch (const Refusal& refusal) {
    return refusal.cause();
  }
}

Image build_image(const Chip& chip, const Settings& settings) {
  const transport::SweepProgram program = sweep_program_of(settings);
  Layout layout(chip, program.placement.area());
  try {
    place_and_route(layout, program, settings.where);
  } catch (const Refusal& refusal) {
    throw Refusal(settings.where,
                  fmt::format("Sweep3D does not fit the chip: {}. A PE needs less with a smaller "
                              "block or depth (nz), or with more depth_parts than {}",
                              refusal.cause(), settings.tile.pes()));
  }
  write_directions(layout, program, settings.problem);
  write_cells(layout, settings);
  return std::move(layout).build(settings.where);
}

int expected_iterations(const Problem& problem) {
  // Each iteration about halves the error.
  return problem.is_tested()
             ? 2 + static_cast<int>(std::max(0.0, -std::log2(threshold_of(problem))))
             : problem.most_iterations();
}

double estimated_cycles(const Chip& chip, const Settings& settings) {
  const Problem& problem = settings.problem;
  const transport::Placement placement = settings.placement();
  return placement.area().width * chip.launch_skew_cycles +
         expected_iterations(problem) * sweep_cycles(placement, chip, 1, problem.directions,
                                                     problem.moments(), has_fixup(problem));
}

}  // namespace wse::sweep3d
