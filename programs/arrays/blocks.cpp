#include "programs/arrays/blocks.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "models/wafer/digest.hpp"
#include "programs/arrays/npy.hpp"
#include "toolchain/translate.hpp"

namespace wse {
namespace {

/// The first PE of an axis, those between and the last, each as its start and size.
std::set<std::pair<int, int>> bands_of(int size) {
  std::set<std::pair<int, int>> bands{{0, 1}, {size - 1, 1}};
  if (size > 2) {
    bands.emplace(1, size - 2);
  }
  return bands;
}

}  // namespace

Area read_grid(Keys& platform) {
  constexpr Range<int> sides{1, 1024};
  Keys& grid = platform.mapping("grid");
  const Area area{0, 0, grid.integer("width", sides, 4), grid.integer("height", sides, 4)};
  platform.choice("tile", {"1x1"}, 0);
  return area;
}

Area with_neighbour(Area grid, Port side) {
  return {side == Port::west ? 1 : 0, side == Port::south ? 1 : 0,
          grid.width - (is_along_x(side) ? 1 : 0), grid.height - (is_along_x(side) ? 0 : 1)};
}

ZonedProgram block_kernel(const InputFile& source, const Constants& constants,
                          const SourceLocation& where) {
  return ZonedProgram([=](const Chip& chip) {
    try {
      return translate(source, chip, {constants}).executable;
    } catch (const Refusal& refusal) {
      throw Refusal(where, fmt::format("a PE's block does not fit: {}", refusal.cause()));
    }
  });
}

void place_kernel(Layout& layout, Area grid, const InputFile& source, Constants constants,
                  const SourceLocation& where) {
  for (const auto& [x, width] : bands_of(grid.width)) {
    for (const auto& [y, height] : bands_of(grid.height)) {
      for (const auto& [param, side] : {std::pair{"HAS_WEST", Port::west},
                                        {"HAS_EAST", Port::east},
                                        {"HAS_SOUTH", Port::south},
                                        {"HAS_NORTH", Port::north}}) {
        constants[param] = with_neighbour(grid, side).contains({x, y}) ? 1 : 0;
      }
      ZonedProgram kernel = block_kernel(source, constants, where);
      layout.place(Area{x, y, width, height}, kernel);
    }
  }
}

void connect(Layout& layout, Area grid, Port side, const std::string& output,
             const std::string& input) {
  const ColorPair colors = layout.add_color_pair(output);
  for (const Parity parity : {Parity::even, Parity::odd}) {
    const Region senders = Region(with_neighbour(grid, side)).only(parity);
    layout.route(senders, colors.sent_by(parity), Route{Port::ramp, {side}});
    layout.bind(senders, output, colors.sent_by(parity));
    const Region receivers = Region(with_neighbour(grid, opposite(side))).only(parity);
    layout.route(receivers, colors.received_by(parity), Route{opposite(side), {Port::ramp}});
    layout.bind(receivers, input, colors.received_by(parity));
  }
}

Grid<float> read_blocks(const Image& image, const Outcome& outcome, Area grid, int side,
                        std::string_view array, int frame) {
  Grid<float> whole({0, 0, grid.width * side, grid.height * side});
  Region(grid).for_each([&](Coord pe) {
    const std::vector<float> values = read_floats(image, outcome, pe, array);
    const Area block{pe.x * side, pe.y * side, side, side};
    const Area framed{block.x - frame, block.y - frame, side + 2 * frame, side + 2 * frame};
    Region(block).for_each([&](Coord at) { whole[at] = values[framed.index_of(at)]; });
  });
  return whole;
}

Results results_of(const std::string& name, std::vector<std::size_t> shape,
                   std::vector<float> values) {
  Results results{.digest = digest_of(std::as_bytes(std::span(values)))};
  results.files.push_back(
      {name + ".npy", [shape = std::move(shape), values = std::move(values)](std::ostream& stream) {
         write_npy(stream, ElementType::f32, shape, std::as_bytes(std::span(values)));
       }});
  return results;
}

}  // namespace wse
