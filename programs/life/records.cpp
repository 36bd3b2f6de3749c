#include "programs/life/records.hpp"

#include <algorithm>
#include <span>

#include "models/chip/region.hpp"
#include "toolchain/layout/symbols.hpp"

namespace wse::life {
namespace {

void read_record(const Image& image, const Outcome& outcome, Coord at, std::string_view name,
                 std::span<std::uint16_t> record) {
  outcome.tiles[at].memory.read(find_symbol(image, at, name).address,
                                std::as_writable_bytes(record));
}

}  // namespace

std::vector<Board> read_history(const Image& image, const Outcome& outcome,
                                const Settings& settings) {
  const Area grid = settings.grid;
  const std::size_t length = settings.generations + 1;
  std::vector<Board> history(length, Board(grid));

  // Several cells at a time, since each generation lies far from the next.
  constexpr std::size_t cells_at_once = 64;
  std::vector<std::uint16_t> room(cells_at_once * length);
  const std::span records(room);
  for (std::size_t first = 0; first < grid.size(); first += cells_at_once) {
    const std::size_t count = std::min(cells_at_once, grid.size() - first);
    for (std::size_t cell = 0; cell < count; ++cell) {
      read_record(image, outcome, grid.coord_of(first + cell), "history",
                  records.subspan(cell * length, length));
    }
    for (std::size_t generation = 0; generation < length; ++generation) {
      const std::span states(&history[generation][first], count);
      for (std::size_t cell = 0; cell < count; ++cell) {
        states[cell] = static_cast<std::uint8_t>(records[cell * length + generation]);
      }
    }
  }
  return history;
}

double cycles_per_generation(const Image& image, const Outcome& outcome, const Settings& settings) {
  Cycles total = 0;
  std::vector<std::uint16_t> stamps(settings.generations + 1);
  Region(settings.grid).for_each([&](Coord at) {
    read_record(image, outcome, at, "stamps", stamps);
    // Stamps have 16 bits, so only neighbouring ones can be subtracted.
    for (std::size_t generation = 1; generation < stamps.size(); ++generation) {
      total += static_cast<std::uint16_t>(stamps[generation] - stamps[generation - 1]);
    }
  });
  return static_cast<double>(total) / static_cast<double>(settings.grid.size()) /
         settings.generations;
}

}  // namespace wse::life
