#include "programs/cg/cg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "programs/arrays/blocks.hpp"
#include "programs/cg/reference/poisson.hpp"

namespace wse::cg {
namespace {

class ConjugateGradients final : public Workload {
 public:
  ConjugateGradients(Chip chip, Keys& platform, Keys& program)
      : chip_(std::move(chip)),
        grid_(read_grid(platform)),
        block_(program.integer("block", {1, 1000}, 8)),
        iterations_(program.integer("max_iterations", {1, 1'000'000}, 10'000)),
        tolerance_(program.real("tolerance", {1e-7, 1}, 1e-5)),
        where_(program.where("block")) {}

  Area area() const override { return grid_; }

  Image build() const override {
    Layout layout(chip_, grid_);
    ZonedProgram kernel = block_kernel(
        embedded_reader(cg_sources())("cg.kernel"),
        {{"BLOCK", block_}, {"ITERATIONS", iterations_}, {"TOLERANCE", tolerance_}}, where_);
    layout.place(grid_, kernel);
    return std::move(layout).build(where_);
  }

  Cycles estimated_cycles() const override { return 0; }

  std::vector<std::string> output_names() const override { return {"u.npy"}; }

  Results read_results(const Image& image, const Outcome& outcome) const override {
    const Grid<float> u = read_points(image, outcome);
    Results results = results_of(
        "u", {static_cast<std::size_t>(points().height), static_cast<std::size_t>(points().width)},
        {u.begin(), u.end()});
    const int iterations = iterations_run(image, outcome);
    const double residual = residual_left(image, outcome);
    results.metrics = {
        {"iterations", std::int64_t{iterations}, "iterations"},
        {"residual", residual, "residual"},
        {"cycles_per_iteration", static_cast<double>(outcome.cycles) / std::max(iterations, 1),
         "cycles an iteration"}};
    if (residual > tolerance_) {
      results.warnings.push_back(
          fmt::format("the residual is still {:.2g} after {} iterations", residual, iterations));
    }
    return results;
  }

  /// The host takes as many iterations, so a run that stops early is checked too.
  Verdict check(const Image& image, const Outcome& outcome,
                const CheckOptions& /*options*/) const override {
    const Grid<float> u = read_points(image, outcome);
    const int iterations = iterations_run(image, outcome);
    const PoissonSolution expected = solve_poisson(points(), iterations);
    const double largest = std::ranges::max(expected.u);
    Tolerance worst{.allowed = 1e-4};
    for (std::size_t i = 0; i < points().size(); ++i) {
      const Coord at = points().coord_of(i);
      worst.error = std::max(worst.error, std::abs(u[at] - expected.u[at]) / largest);
      if (!(std::abs(u[at] - expected.u[at]) <= worst.allowed * largest)) {
        return {false, fmt::format("point {} is {}, not {}", to_string(at), u[at], expected.u[at]),
                worst};
      }
    }
    // The two residuals part by rounding as the iterations go on.
    if (iterations < iterations_ && expected.residual > 10 * tolerance_) {
      return {false, fmt::format("it stopped at a residual of {:.2g}", expected.residual), worst};
    }
    return {
        true,
        fmt::format("{} points within {:.1e} of the FP64 reference", points().size(), worst.error),
        worst};
  }

 private:
  Area points() const { return {0, 0, grid_.width * block_, grid_.height * block_}; }

  static int iterations_run(const Image& image, const Outcome& outcome) {
    return read_integers(image, outcome, {0, 0}, "iterations")[0];
  }

  static double residual_left(const Image& image, const Outcome& outcome) {
    return read_doubles(image, outcome, {0, 0}, "residual")[0];
  }

  Grid<float> read_points(const Image& image, const Outcome& outcome) const {
    return read_blocks(image, outcome, grid_, block_, "u");
  }

  Chip chip_;
  Area grid_;
  int block_;
  int iterations_;
  double tolerance_;
  SourceLocation where_;
};

}  // namespace

std::unique_ptr<Workload> configure(const Chip& chip, Keys& platform, Keys& program) {
  return std::make_unique<ConjugateGradients>(chip, platform, program);
}

}  // namespace wse::cg
