#include "programs/jacobi/jacobi.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "models/chip/grid.hpp"
#include "programs/arrays/blocks.hpp"
#include "programs/workload/zoned_figures.hpp"

namespace wse::jacobi {
namespace {

/// A plate whose west edge is held at 1, and whose other edges at 0. It starts at 0.
class Jacobi final : public Workload {
 public:
  Jacobi(Chip chip, Keys& platform, Keys& program)
      : chip_(std::move(chip)),
        grid_(read_grid(platform)),
        block_(program.integer("block", {1, 1000}, 8)),
        iterations_(program.integer("iterations", {1, 1'000'000}, 100)),
        where_(program.where("block")) {}

  Area area() const override { return grid_; }

  Image build() const override {
    Layout layout(chip_, grid_);
    place_kernel(layout, grid_, embedded_reader(jacobi_sources())("jacobi.kernel"),
                 {{"BLOCK", block_}, {"ITERATIONS", iterations_}}, where_);
    connect(layout, grid_, Port::west, "to_west", "from_east");
    connect(layout, grid_, Port::east, "to_east", "from_west");
    connect(layout, grid_, Port::south, "to_south", "from_north");
    connect(layout, grid_, Port::north, "to_north", "from_south");
    std::vector<float> beside_hot_edge(pitch() * pitch());
    for (int y = 1; y <= block_; ++y) {
      beside_hot_edge[y * pitch()] = 1;
    }
    layout.write(Area{0, 0, 1, grid_.height}, "u", beside_hot_edge);
    return std::move(layout).build(where_);
  }

  Cycles estimated_cycles() const override {
    const Chip chip = slowest_of(chip_);
    const Cycles exchange = chip.ramp_out_cycles + chip.hop_cycles + chip.ramp_in_cycles + 8;
    return Cycles{iterations_} * block_ * (exchange + 5 * block_);
  }

  std::vector<std::string> output_names() const override { return {"u.npy"}; }

  Results read_results(const Image& image, const Outcome& outcome) const override {
    const Grid<float> u = read_points(image, outcome);
    Results results = results_of(
        "u", {static_cast<std::size_t>(points().height), static_cast<std::size_t>(points().width)},
        {u.begin(), u.end()});
    results.metrics = {{"cycles_per_iteration", static_cast<double>(outcome.cycles) / iterations_,
                        "cycles an iteration"}};
    return results;
  }

  Verdict check(const Image& image, const Outcome& outcome,
                const CheckOptions& /*options*/) const override {
    const Grid<float> u = read_points(image, outcome);
    const Grid<float> expected = reference();
    const auto wrong = std::ranges::mismatch(u, expected);
    if (wrong.in1 != u.end()) {
      return {false, fmt::format("point {} is {}, not {}",
                                 to_string(points().coord_of(wrong.in1 - u.begin())), *wrong.in1,
                                 *wrong.in2)};
    }
    return {true, fmt::format("{} points equal to the FP32 reference", points().size())};
  }

 private:
  int pitch() const { return block_ + 2; }
  Area points() const { return {0, 0, grid_.width * block_, grid_.height * block_}; }

  Grid<float> read_points(const Image& image, const Outcome& outcome) const {
    return read_blocks(image, outcome, grid_, block_, "u", 1);
  }

  /// The kernel allows no reordering, so the same sums give the same bits.
  Grid<float> reference() const {
    Grid<float> u(points());
    Grid<float> next(points());
    const auto value = [&](int x, int y) {
      const float boundary = x < 0 ? 1 : 0;
      return points().contains({x, y}) ? u[{x, y}] : boundary;
    };
    for (int iteration = 0; iteration < iterations_; ++iteration) {
      Region(points()).for_each([&](Coord at) {
        next[at] = (value(at.x - 1, at.y) + value(at.x + 1, at.y) + value(at.x, at.y - 1) +
                    value(at.x, at.y + 1)) /
                   4;
      });
      std::swap(u, next);
    }
    return u;
  }

  Chip chip_;
  Area grid_;
  int block_;
  int iterations_;
  SourceLocation where_;
};

}  // namespace

std::unique_ptr<Workload> configure(const Chip& chip, Keys& platform, Keys& program) {
  return std::make_unique<Jacobi>(chip, platform, program);
}

}  // namespace wse::jacobi
