#include "models/checkpoint/identity.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <unordered_map>

#include "models/chip/parameters.hpp"
#include "models/wafer/page_hashes.hpp"

namespace wse::checkpoint {
namespace {

/// Stored files depend on what goes into these hashes, and in which order. Something new may count
/// only where it differs from its default.
class Hash {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    (numbers_.push_back(static_cast<std::uint64_t>(numbers)), ...);
  }
  std::uint64_t value() const {
    return XXH3_64bits(numbers_.data(), std::span(numbers_).size_bytes());
  }

 private:
  std::vector<std::uint64_t> numbers_;
};

std::uint64_t hash_of_memories(const Image& image) {
  PageHashes pages;
  std::unordered_map<const Memory*, std::uint64_t> known;
  Hash wafer;
  for (const TileImage& tile : image.tiles) {
    if (!tile.executable) {
      wafer.add(0);
      continue;
    }
    const auto [entry, is_new] = known.try_emplace(tile.memory.get());
    if (is_new) {
      Hash memory;
      for (std::size_t page = 0; page < tile.memory->page_count(); ++page) {
        memory.add(pages.of(*tile.memory, page));
      }
      entry->second = memory.value();
    }
    wafer.add(entry->second, tile.executable->code_bytes, tile.background);
  }
  return wafer.value();
}

std::uint64_t hash_of(const FabricSetup& setup) {
  Hash hash;
  for (const ColorRouting& routing : setup.routing) {
    hash.add(routing.position_count, routing.start_position, routing.ring, routing.pop,
             routing.swap_x, routing.swap_y);
    for (int position = 0; position < routing.position_count; ++position) {
      hash.add(route_word(routing.positions[position]));
    }
    const Filter& filter = routing.filter;
    hash.add(filter.kind, filter.first, filter.last, filter.period, filter.counts_control);
    if (filter.start != 0 || routing.teardown != Teardown::ignored ||
        !routing.other_inputs.empty()) {
      hash.add(filter.start, routing.teardown, routing.other_inputs.bits());
    }
    if (routing.delivers_taskless) {
      hash.add(routing.delivers_taskless);
    }
  }
  if (!(setup.fed_colors() | setup.to_host).empty()) {
    hash.add(setup.from_host.bits(), setup.to_host.bits(), setup.fed_colors().bits());
  }
  for (const auto& queues : {setup.input_queue_colors, setup.output_queue_colors}) {
    for (const std::optional<Color> color : queues) {
      hash.add(color ? number(*color) : -1);
    }
  }
  return hash.value();
}

std::uint64_t hash_of_fabric(const Image& image) {
  std::unordered_map<const FabricSetup*, std::uint64_t> known;
  Hash wafer;
  for (const TileImage& tile : image.tiles) {
    const auto [entry, is_new] = known.try_emplace(tile.fabric.get());
    if (is_new) {
      entry->second = hash_of(*tile.fabric);
    }
    wafer.add(entry->second);
  }
  for (const EdgePort& edge : image.edge_ports) {
    wafer.add(edge.tile.x, edge.tile.y, edge.side);
  }
  return wafer.value();
}

std::uint64_t hash_of_hardware(const Image& image) {
  const Topology topology = image.topology();
  Hash wafer;
  wafer.add(topology.wrap().x, topology.wrap().y, topology.wrap().cycles.value_or(0));
  if (!image.hardware) {
    return wafer.value();
  }
  const std::vector<ChipSetting> usual = settings_of(image.chip);
  for (const Chip& chip : image.hardware->zone_chips) {
    for (const ChipSetting& setting : settings_of(chip)) {
      if (std::ranges::count(usual, setting) == 0) {
        wafer.add(XXH3_64bits(setting.name.data(), setting.name.size()),
                  XXH3_64bits(setting.values.data(), std::span(setting.values).size_bytes()));
      }
    }
  }
  for (const auto& [kind, hops] : image.hardware->tiles) {
    wafer.add(kind, hops[Port::west], hops[Port::east], hops[Port::south], hops[Port::north]);
  }
  return wafer.value();
}

std::optional<std::string> chip_mismatch(std::vector<ChipSetting> saved,
                                         const std::vector<ChipSetting>& wanted) {
  // A parameter that is younger than the file was then at its default.
  std::ranges::copy(settings_of(Chip{}), std::back_inserter(saved));
  for (const ChipSetting& setting : wanted) {
    const ChipSetting& before = *std::ranges::find(saved, setting.name, &ChipSetting::name);
    if (before != setting) {
      return fmt::format("its chip.{} is {}, not {}", setting.name, fmt::join(before.values, " "),
                         fmt::join(setting.values, " "));
    }
  }
  return std::nullopt;
}

}  // namespace

Identity identity_of(const Image& image) {
  return {timing_model_revision,   image.tiles.area(),      settings_of(image.chip),
          hash_of_hardware(image), hash_of_memories(image), hash_of_fabric(image)};
}

std::optional<std::string> first_mismatch(const Identity& saved, const Identity& wanted) {
  if (saved.area != wanted.area) {
    const auto text = [](const Area& area) {
      return fmt::format("{} x {} PEs from {}", area.width, area.height,
                         to_string(Coord{area.x, area.y}));
    };
    return fmt::format("it has {}, not {}", text(saved.area), text(wanted.area));
  }
  if (auto mismatch = chip_mismatch(saved.chip, wanted.chip)) {
    return mismatch;
  }
  if (saved.hardware != wanted.hardware) {
    return "it has another topology, or other zones or defects";
  }
  if (saved.memories != wanted.memories) {
    return "its PEs started with other code or data";
  }
  if (saved.fabric != wanted.fabric) {
    return "it has other routes";
  }
  return std::nullopt;
}

}  // namespace wse::checkpoint
