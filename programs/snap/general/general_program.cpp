#include "programs/snap/general/general_program.hpp"

#include <algorithm>

#include "programs/snap/general/ring_routes.hpp"
#include "programs/snap/general/tables.hpp"
#include "programs/snap/mapping/sources.hpp"
#include "programs/snap/problem/quadrature.hpp"
#include "programs/transport/verdict_routes.hpp"
#include "toolchain/layout/symbols.hpp"

namespace wse::snap {
namespace {

constexpr int words_of_a_step = 3;

std::shared_ptr<const Executable> compile_general(const std::string& path, const Chip& chip,
                                                  const Settings& settings, Constants constants) {
  const Problem& problem = settings.problem;
  const Iterations& iterations = problem.iterations;
  const bool has_spare_groups = problem.groups % settings.groups_of_a_sheet() != 0;
  constants.insert(
      {{"SKIPS_GROUPS", has_spare_groups || (iterations.are_tested() && problem.groups > 1)},
       {"DIRECTIONS", problem.directions},
       {"GROUPS", settings.groups_of_a_sheet()},
       {"ALL_GROUPS", problem.groups},
       {"SHEETS", settings.sheets()},
       {"STEPS", problem.steps()},
       {"OUTERS", iterations.outer},
       {"INNERS", iterations.inner},
       {"EXTRA_OUTER", iterations.extra_outer},
       {"MEETS_NOISE", iterations.may_meet_noise()}});
  return settings.kernels->compile(snap_sources(), path, chip, constants);
}

Constants of_cells(const Settings& settings) {
  const Problem& problem = settings.problem;
  return {{"MOMENTS", problem.moments()},
          {"MEDIA", std::ssize(problem.material_layers())},
          {"FIXUP", problem.fixup},
          {"KEEPS_TIME", problem.steps() > 1},
          {"STEP_LENGTH", problem.time ? problem.time->length() : 0.0},
          {"MANUFACTURED", problem.is_manufactured},
          {"SHEET_ROWS", settings.placement().working_pes(0).height},
          {"INNER_THRESHOLD", problem.iterations.inner_threshold()},
          {"OUTER_THRESHOLD", problem.iterations.outer_threshold()},
          {"NEGLIGIBLE_FLUX", negligible_flux}};
}

/// As many as fit two thirds of a ghost's memory, beside the log of the steps.
std::int64_t logged_outers(const Chip& chip, const Problem& problem) {
  const int words = chip.memory_bytes * 2 / 3 / word_bytes - words_of_a_step * problem.steps();
  const std::int64_t most = std::int64_t{problem.iterations.outer + 1} * problem.steps();
  return std::clamp<std::int64_t>(words / problem.groups, 1, most);
}

/// It refers to the settings.
transport::SweepProgram sweep_program_of(const Settings& settings) {
  const Problem& problem = settings.problem;
  const int verdict_words = settings.sheets() * settings.groups_of_a_sheet() + 1;
  return {.placement = settings.placement(),
          .octants = octants_of(problem),
          .verdict_words = problem.iterations.are_tested() ? verdict_words : 0,
          .compile_cells =
              [&settings](const Chip& chip, Constants constants) {
                constants.merge(of_cells(settings));
                return compile_general("kernels/general.kernel", chip, settings,
                                       std::move(constants));
              },
          .compile_ghost =
              [&settings](const Chip& chip, Constants constants) {
                constants["LOGGED_OUTERS"] = logged_outers(chip, settings.problem);
                return compile_general("kernels/general_ghost.kernel", chip, settings,
                                       std::move(constants));
              }};
}

/// In each outer iteration, every flux passes every PE of its ring.
double ring_cycles(const Settings& settings) {
  const Placement placement = settings.placement();
  const double words = static_cast<double>(placement.cells_of({0, 0}, 0).size()) *
                       settings.groups_of_a_sheet() * settings.problem.moments();
  const int seats = placement.sheets * placement.working_pes(0).height;
  return placement.sheets > 1 ? words * seats * placement.sheets : 0;
}

class GeneralProgram final : public WaferProgram {
 public:
  void require_fit(const Chip& chip, const Settings& settings) const override {
    transport::require_fit(sweep_program_of(settings), chip);
  }

  Image build(const Chip& chip, const Settings& settings) const override {
    const transport::SweepProgram program = sweep_program_of(settings);
    Layout layout(chip, settings.area());
    place_and_route(layout, program, settings.where);
    if (settings.sheets() > 1) {
      route_rings(layout, program.placement, settings.where);
    }
    write_general_tables(layout, program, settings);
    return std::move(layout).build(settings.where);
  }

  double estimated_cycles(const Chip& chip, const Settings& settings) const override {
    const Problem& problem = settings.problem;
    const double sweep = sweep_cycles(settings.placement(), chip, settings.groups_of_a_sheet(),
                                      problem.directions, problem.moments(), problem.fixup);
    const double sweeps = problem.steps() * problem.iterations.expected_sweeps();
    return settings.area().width * chip.launch_skew_cycles +
           sweeps * (sweep + ring_cycles(settings) / problem.iterations.inner);
  }

  int row_words(const Problem& problem) const override { return problem.moments(); }

  int terms_of_a_moment(const Settings& settings) const override {
    return settings.problem.directions;
  }

  std::vector<Course> steps(const FinishedRun& run) const override {
    const std::vector<std::int32_t> log =
        read_integers(run.image, run.outcome, judge_of(run.settings.placement()), "step_log");
    std::vector<Course> steps;
    for (std::size_t first = 0; first < log.size(); first += words_of_a_step) {
      steps.push_back({log[first], log[first + 1], log[first + 2] != 0});
    }
    return steps;
  }

  std::int64_t groups_in_last_sweep(const FinishedRun& run) const override {
    return read_integers(run.image, run.outcome, {0, 0}, "groups_in_last_sweep").front();
  }

  SweepLog sweep_log(const FinishedRun& run) const override {
    SweepLog log;
    if (run.settings.problem.iterations.are_tested()) {
      const std::vector<std::int32_t> sweeps =
          read_integers(run.image, run.outcome, judge_of(run.settings.placement()), "sweep_log");
      const int groups = run.settings.problem.groups;
      // Each outer iteration sweeps every group, so only a row that was never used has a zero.
      for (auto row = sweeps.begin(); row != sweeps.end() && *row > 0; row += groups) {
        log.emplace_back(row, row + groups);
      }
    }
    return log;
  }

  std::int64_t fixups(const FinishedRun& run) const override {
    std::int64_t total = 0;
    for (int sheet = 0; sheet < run.settings.sheets() && run.settings.problem.fixup; ++sheet) {
      Region(run.settings.placement().working_pes(sheet)).for_each([&](Coord pe) {
        total += read_integers(run.image, run.outcome, pe, "fixups").front();
      });
    }
    return total;
  }

  std::optional<double> counted_leakage(const FinishedRun& run) const override {
    double total = 0;
    Region(run.settings.area()).for_each([&](Coord pe) {
      if (run.image.tiles[pe].executable) {
        for (const double of_group : read_doubles(run.image, run.outcome, pe, "leakage")) {
          total += of_group;
        }
      }
    });
    return total;
  }

  std::optional<double> loop_cycles_per_grind(const FinishedRun& /*run*/) const override {
    return std::nullopt;
  }
};

}  // namespace

const WaferProgram& general_program() {
  static const GeneralProgram program;
  return program;
}

}  // namespace wse::snap
