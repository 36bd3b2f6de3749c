#include "programs/matmul/matmul.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "programs/arrays/blocks.hpp"
#include "programs/arrays/rings.hpp"
#include "programs/workload/zoned_figures.hpp"

namespace wse::matmul {
namespace {

float a_element(int row, int column) {
  return static_cast<float>(std::sin(1.0 + row + 0.37 * column * (row + 1.0)));
}

float b_element(int row, int column) {
  return static_cast<float>(std::cos(column + 0.61 * row * (column + 1.0)));
}

Area read_square_grid(Keys& platform) {
  const Area grid = read_grid(platform);
  if (grid.width != grid.height || grid.width < 2) {
    throw Refusal(platform.where("grid"),
                  fmt::format("matmul needs a square grid of at least 2 x 2, not {} x {}",
                              grid.width, grid.height));
  }
  return grid;
}

class Matmul final : public Workload {
 public:
  Matmul(Chip chip, Keys& platform, Keys& program)
      : chip_(std::move(chip)),
        grid_(read_square_grid(platform)),
        block_(program.integer("block", {1, 1000}, 16)),
        where_(program.where("block")) {}

  Area area() const override { return grid_; }

  Image build() const override {
    Layout layout(chip_, grid_);
    ZonedProgram kernel = block_kernel(embedded_reader(matmul_sources())("matmul.kernel"),
                                       {{"BLOCK", block_}, {"STEPS", grid_.width}}, where_);
    layout.place(grid_, kernel);
    connect_rings(layout, grid_, ring_toward(Port::west), Port::west, "a_out", "a_in");
    connect_rings(layout, grid_, ring_toward(Port::south), Port::south, "b_out", "b_in");
    Region(grid_).for_each([&](Coord pe) {
      const int skewed = (pe.x + pe.y) % grid_.width;
      layout.write(pe, "a", block_of(a_element, pe.y * block_, skewed * block_, block_));
      layout.write(pe, "b", block_of(b_element, skewed * block_, pe.x * block_, block_));
    });
    return std::move(layout).build(where_);
  }

  /// A PE issues its vectors of multiply-adds and its four transfers one after another.
  Cycles estimated_cycles() const override {
    const Chip chip = slowest_of(chip_);
    const auto steps_for = [](Cycles elements, int width) {
      return (elements + width - 1) / width;
    };
    // Roughly, the instructions around each vector, each row of the block and each transfer.
    const Cycles row =
        block_ * (steps_for(block_, chip.multiply32_width) + 2) + 3 + chip.branch_taken_cycles;
    const Cycles transfer =
        steps_for(Cycles{block_} * block_, std::min(chip.ramp_wavelets, chip.move32_width)) + 12 +
        chip.descriptor_load_cycles;
    const Cycles hop = chip.ramp_out_cycles + chip.hop_cycles + chip.ramp_in_cycles;
    return grid_.width * block_ * row + (grid_.width - 1) * std::max(4 * transfer, hop);
  }

  std::vector<std::string> output_names() const override { return {"c.npy"}; }

  Results read_results(const Image& image, const Outcome& outcome) const override {
    const auto size = static_cast<std::size_t>(side());
    Results results = results_of("c", {size, size}, read_product(image, outcome));
    const double flops_a_cycle = 2 * std::pow(side(), 3) / static_cast<double>(outcome.cycles);
    results.metrics = {
        {"tflops", flops_a_cycle * chip_.clock_mhz / 1e6, "TFLOP/s"},
        {"percent_of_peak", 100 * flops_a_cycle / working_peak_fp32_flops(image), "% of peak"}};
    return results;
  }

  /// Each term passes through at most one rounding for each column of A.
  Verdict check(const Image& image, const Outcome& outcome,
                const CheckOptions& options) const override {
    const std::vector<float> c = read_product(image, outcome);
    const std::vector<float> a = block_of(a_element, 0, 0, side());
    const std::vector<float> b = block_of(b_element, 0, 0, side());
    const auto size = static_cast<std::size_t>(side());
    // Errors are relative to the sum of the terms' magnitudes.
    Tolerance worst{.allowed = side() * double{std::numeric_limits<float>::epsilon()}};
    for (std::size_t row = 0; row < size; ++row) {
      options.on_progress();
      std::vector<double> expected(size);
      std::vector<double> magnitudes(size);
      for (std::size_t k = 0; k < size; ++k) {
        for (std::size_t column = 0; column < size; ++column) {
          const double term = double{a[row * size + k]} * b[k * size + column];
          expected[column] += term;
          magnitudes[column] += std::abs(term);
        }
      }
      for (std::size_t column = 0; column < size; ++column) {
        const float found = c[row * size + column];
        const double error = std::abs(found - expected[column]) / magnitudes[column];
        worst.error = std::max(worst.error, error);
        if (!(error <= worst.allowed)) {
          return {false,
                  fmt::format("c[{}][{}] is {}, not {}", row, column, found, expected[column]),
                  worst};
        }
      }
    }
    return {true, fmt::format("{} values within rounding of the FP64 reference", c.size()), worst};
  }

 private:
  /// Of the whole matrices.
  int side() const { return grid_.width * block_; }

  Ring ring_toward(Port side) const {
    return {grid_.width,
            chip_.floorplan.wrap.joins(side) ? Ring::Form::wrapped : Ring::Form::in_line};
  }

  static std::vector<float> block_of(float (*element)(int, int), int first_row, int first_column,
                                     int size) {
    std::vector<float> values;
    Region(Area{first_column, first_row, size, size}).for_each([&](Coord at) {
      values.push_back(element(at.y, at.x));
    });
    return values;
  }

  std::vector<float> read_product(const Image& image, const Outcome& outcome) const {
    const Grid<float> c = read_blocks(image, outcome, grid_, block_, "c");
    return {c.begin(), c.end()};
  }

  Chip chip_;
  Area grid_;
  int block_;
  SourceLocation where_;
};

}  // namespace

std::unique_ptr<Workload> configure(const Chip& chip, Keys& platform, Keys& program) {
  return std::make_unique<Matmul>(chip, platform, program);
}

}  // namespace wse::matmul
