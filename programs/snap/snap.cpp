#include "programs/snap/snap.hpp"

#include <fmt/core.h>

#include <thread>

#include "programs/snap/build.hpp"
#include "programs/snap/flux_error.hpp"
#include "programs/snap/metrics.hpp"
#include "programs/snap/results.hpp"

namespace wse::snap {
namespace {

std::string describe(const Course& course) {
  return fmt::format("{} outers and {} group sweeps{}", course.outers, course.group_sweeps,
                     course.converged ? " to converge" : "");
}

Verdict compare_with_reference(const Problem& problem, const Solution& solution) {
  const auto threads = static_cast<int>(std::thread::hardware_concurrency());
  const Reference reference = solve_reference(problem, threads);
  double allowed = allowed_flux_error(problem);
  std::string remark;
  if (solution.course() != reference.course) {
    remark = fmt::format(", which takes {}", describe(reference.course));
    if (!reference.had_close_call) {
      return {false, "the iterations differ from those of the FP64 reference" + remark};
    }
    // Two solves that stop a step apart differ by what that step may change.
    allowed += outer_threshold_factor * problem.iterations.epsi.value_or(0);
  }

  const FluxError error =
      flux_error(problem, reference.flux, [&](Cell cell) { return solution.flux(cell); });
  if (error.size <= allowed) {
    return {true, fmt::format("flux within {:.1e} of the FP64 reference (allowed: {:.2g}){}",
                              error.size, allowed, remark)};
  }
  return {false,
          fmt::format("flux differs from the FP64 reference by {:.2e} (allowed: {:.3g}) in cell "
                      "({}, {}, {}), group {}, moment {}",
                      error.size, allowed, error.cell.x, error.cell.y, error.cell.z, error.group,
                      error.moment)};
}

class SnapWorkload final : public Workload {
 public:
  SnapWorkload(Chip chip, Settings settings)
      : chip_(std::move(chip)), settings_(std::move(settings)) {}

  Area area() const override { return settings_.area(); }
  std::vector<std::string> warnings() const override { return settings_.warnings; }
  Image build() const override { return build_image(chip_, settings_); }
  Cycles estimated_cycles() const override { return estimate_cycles(chip_, settings_); }

  Results read_results(const Image& image, const Outcome& outcome) const override {
    const Solution solution(settings_, image, outcome);
    const auto write_csv = [solution](std::ostream& out) { solution.write_flux_csv(out); };
    return {metrics_of(settings_, image, outcome),
            solution.flux_digest(),
            {{"flux.csv", write_csv}},
            solution.picture()};
  }

  Verdict check(const Image& image, const Outcome& outcome) const override {
    return compare_with_reference(settings_.problem, Solution(settings_, image, outcome));
  }

 private:
  Chip chip_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(const Chip& chip, Settings settings) {
  return std::make_unique<SnapWorkload>(chip, std::move(settings));
}

std::unique_ptr<Workload> configure(const Chip& chip, Keys& platform, Keys& program) {
  return make_workload(chip, read_settings(platform, program));
}

}  // namespace wse::snap
