#include "programs/life/life.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <ostream>
#include <utility>

#include "models/image/sharing.hpp"
#include "models/wafer/digest.hpp"
#include "programs/life/records.hpp"
#include "programs/life/reference.hpp"
#include "programs/life/spiral.hpp"
#include "programs/workload/zoned_figures.hpp"
#include "toolchain/translate.hpp"

namespace wse::life {
namespace {

constexpr const char* cells_file = "cells.csv";

std::array<Area, 4> moat_around(Area grid) {
  return {{{-1, -1, grid.width + 2, 1},
           {-1, grid.height, grid.width + 2, 1},
           {-1, 0, 1, grid.height},
           {grid.width, 0, 1, grid.height}}};
}

/// The live cells of a zone all share one memory, as the dead ones do.
void bring_to_life(Image& image, const Pattern& pattern) {
  SharedChange<Memory> change;
  for (const Area run : pattern) {
    Region(run).for_each([&](Coord at) {
      change.apply(image.tiles[at].memory, [&](const Memory& dead) {
        const Symbol& cell = find_symbol(image, at, "cell");
        auto alive = std::make_shared<Memory>(dead);
        alive->store(cell.address, size_of(cell.type), 1);
        return alive;
      });
    });
  }
}

void write_live_cells(std::ostream& out, const std::vector<Board>& history) {
  out << "generation,x,y\n";
  for (std::size_t generation = 0; generation < history.size(); ++generation) {
    fmt::memory_buffer lines;
    Region(history[generation].area()).for_each([&](Coord at) {
      if (history[generation][at] != 0) {
        fmt::format_to(fmt::appender(lines), FMT_COMPILE("{},{},{}\n"), generation, at.x, at.y);
      }
    });
    out << std::string_view(lines.data(), lines.size());
  }
}

std::string digest_of_history(const std::vector<Board>& history) {
  std::string digests;
  for (const Board& board : history) {
    digests += digest_of(std::as_bytes(std::span(board.begin(), board.end())));
  }
  return digest_of(std::as_bytes(std::span(digests)));
}

/// In the middle of the grid, unless the platform says where.
Pattern read_pattern(Keys& program, Area grid) {
  const Drawing drawing = read_drawing(program.file("pattern"), grid);
  Keys& origin = program.mapping("origin");
  const auto read_axis = [&](std::string_view key, int room) {
    return origin.integer(key, {0, room}, room / 2);
  };
  return drawing.placed_at(
      {read_axis("x", grid.width - drawing.width), read_axis("y", grid.height - drawing.height)});
}

class Life final : public Workload {
 public:
  Life(Chip chip, Settings settings) : chip_(std::move(chip)), settings_(std::move(settings)) {}

  Area area() const override { return with_moat(settings_.grid); }

  Image build() const override {
    Layout layout(chip_, area());
    ZonedProgram cell([this](const Chip& chip) { return translate_cell(chip); });
    layout.place(settings_.grid, cell);
    layout.write(settings_.grid, "cell", 0);
    ZonedProgram moat([](const Chip& chip) {
      return translate(embedded_reader(life_sources()), "moat.s", chip).executable;
    });
    for (const Area side : moat_around(settings_.grid)) {
      layout.place(side, moat, Role::background);
    }
    route_spiral(layout, settings_.grid);
    Image image = std::move(layout).build();
    bring_to_life(image, settings_.pattern);
    return image;
  }

  Cycles estimated_cycles() const override {
    const Chip chip = slowest_of(chip_);
    const Cycles exchange = chip.ramp_out_cycles + 2 * chip.hop_cycles + chip.ramp_in_cycles;
    const Cycles rule = 25 + chip.store_to_load_cycles + 3 * chip.branch_taken_cycles;
    const Cycles tasks = settings_.style == Style::tasks ? 15 * (chip.task_switch_cycles + 4) : 0;
    return settings_.generations * (exchange + rule + tasks) +
           Cycles{area().width} * chip.launch_skew_cycles;
  }

  std::vector<std::string> output_names() const override { return {cells_file}; }

  Results read_results(const Image& image, const Outcome& outcome) const override {
    auto history =
        std::make_shared<const std::vector<Board>>(read_history(image, outcome, settings_));
    const Board& last = history->back();
    return {
        .metrics = {{"cycles_per_generation", cycles_per_generation(image, outcome, settings_),
                     "cycles a generation"},
                    {"live_cells", std::int64_t{std::ranges::count(last, 1)}, "live at the end"}},
        .digest = digest_of_history(*history),
        .files = {{cells_file, [history](std::ostream& out) { write_live_cells(out, *history); }}},
        .picture = Picture{.title = "Live cells",
                           .cells = settings_.grid,
                           .frame_name = "generation",
                           .frames = history->size(),
                           .value =
                               [history](Coord cell, std::size_t generation) {
                                 return (*history)[generation][cell];
                               }},
    };
  }

  Verdict check(const Image& image, const Outcome& outcome,
                const CheckOptions& /*options*/) const override {
    const std::vector<Board> history = read_history(image, outcome, settings_);
    Board expected = make_board(settings_.grid, settings_.pattern);
    for (std::size_t generation = 0; generation < history.size(); ++generation) {
      const auto wrong = std::ranges::mismatch(expected, history[generation]).in1;
      if (wrong != expected.end()) {
        const Coord at = settings_.grid.coord_of(wrong - expected.begin());
        return {false, fmt::format("cell {} should be {} in generation {}", to_string(at),
                                   *wrong == 1 ? "alive" : "dead", generation)};
      }
      expected = next_generation(expected);
    }
    return {true, fmt::format("generations 0 to {} match the reference", settings_.generations)};
  }

 private:
  std::shared_ptr<const Executable> translate_cell(const Chip& chip) const {
    const auto translate_for = [&](int generations) {
      const std::string path = settings_.style == Style::compiled ? "life.kernel" : "life.s";
      const Constants constants{{"GENERATIONS", generations},
                                {"TASKS", settings_.style == Style::tasks ? 1 : 0}};
      return translate(embedded_reader(life_sources()), path, chip, constants).executable;
    };
    try {
      return translate_for(settings_.generations);
    } catch (const Refusal& refusal) {
      translate_for(1);  // If this is refused too, the generations are not the cause.
      throw Refusal(settings_.generations_at, fmt::format("{} generations do not fit: {}",
                                                          settings_.generations, refusal.cause()));
    }
  }

  Chip chip_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<Workload> make_workload(const Chip& chip, Settings settings) {
  return std::make_unique<Life>(chip, std::move(settings));
}

std::unique_ptr<Workload> configure(const Chip& chip, Keys& platform, Keys& program) {
  Settings settings;
  constexpr Range<int> sides{1, 16384};
  Keys& grid = platform.mapping("grid");
  settings.grid = {0, 0, grid.integer("width", sides, 16), grid.integer("height", sides, 16)};
  platform.choice("tile", {"1x1"}, 0);
  settings.generations = program.integer("generations", {1, 1'000'000}, 10);
  settings.generations_at = program.where("generations");
  settings.style = static_cast<Style>(program.choice("style", {"serial", "tasks", "compiled"}, 0));
  settings.pattern = read_pattern(program, settings.grid);
  return make_workload(chip, std::move(settings));
}

}  // namespace wse::life
