#include "tests/models/engines/comparison/random_case.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <stdexcept>
#include <tuple>

#include "tests/models/engines/generator/listing.hpp"
#include "tests/models/engines/generator/random_chip.hpp"
#include "toolchain/assembler/assembler.hpp"

namespace wse::test {
namespace {

constexpr std::size_t most_tiles_of_many_rounds = 36;

Features any_features(Dice& dice, Features features) {
  const auto add_some = [&](Features choices, int percent) {
    for (const Feature feature : choices) {
      if (dice.chance(percent)) {
        features.insert(feature);
      }
    }
  };
  add_some(plain_features, dice.pick({20, 50, 70}));
  if (dice.chance(50)) {
    dice.chance(50) ? features.insert(dice.pick(exotic_features)) : add_some(exotic_features, 45);
  }
  add_some({Feature::mismatch}, 15);
  add_some({Feature::fault}, 8);

  // Timing has the time to repeat itself, and mostly nothing that keeps it from doing so.
  if (dice.chance(15)) {
    features = features - exotic_features -
               Features{Feature::data_branches, Feature::data_addresses, Feature::data_lengths};
    features.insert(Feature::many_rounds);
    features =
        dice.chance(70) ? features - Features{Feature::clock_reads, Feature::switches} : features;
    add_some({Feature::background}, 25);
  }

  // Only scattered flows have these.
  constexpr Features irregular{Feature::switch_commands, Feature::filters,
                               Feature::color_swap,      Feature::route_writes,
                               Feature::control_tasks,   Feature::long_control,
                               Feature::router_settings};
  if (!(features & irregular).empty()) {
    features = features - Features{Feature::shared_programs, Feature::full_blocks};
  } else if (dice.chance(1) || features.contains(Feature::full_blocks)) {
    features |= Features{Feature::full_blocks, Feature::shared_programs, Feature::background};
  } else if (features.contains(Feature::microthreads)) {
    add_some({Feature::many_rounds}, 40);
  }
  return features;
}

/// Mostly modest FP32 numbers, since arithmetic on random bits soon leaves nothing but NaN.
Word any_datum(Dice& dice) {
  if (dice.chance(70)) {
    return std::bit_cast<Word>(static_cast<float>(dice.between(-2000, 2000)) / 999);
  }
  if (dice.chance(10)) {
    return dice.pick<Word>({0, 1, 0x80000000, 0x7f800000, 0xffc00001, 0x7bff7c00, 0xffffffff});
  }
  return dice.bits();
}

class CaseBuilder {
 public:
  CaseBuilder(Draw& draw, RandomCase& random, int rounds)
      : draw_(draw), random_(random), rounds_(rounds) {}

  TileImage tile(TilePlan plan) {
    TileImage tile{.fabric = shared_fabric(plan.fabric)};
    const bool is_idle = plan.errands.empty();
    if (is_idle && has_foreground_ && draw_.maybe(Feature::router_only_tiles, 80)) {
      return tile;
    }
    plan.is_endless |= is_idle && has_foreground_ && draw_.maybe(Feature::background, 30);
    tile.background = plan.is_endless || (has_foreground_ && draw_.maybe(Feature::background, 20));
    has_foreground_ |= !tile.background;

    tile.executable = program(plan);
    Memory memory = tile.executable->memory;
    const Address data = tile.executable->symbols.at("data").address;
    for (int word = 0; word < data_words; ++word) {
      memory.store(data + word * word_bytes, word_bytes, any_datum(draw_));
    }
    tile.memory = std::make_shared<Memory>(std::move(memory));
    return tile;
  }

 private:
  std::shared_ptr<const FabricSetup> shared_fabric(const FabricSetup& fabric) {
    const auto found =
        std::ranges::find_if(fabrics_, [&](const auto& known) { return *known == fabric; });
    return found != fabrics_.end() ? *found
                                   : fabrics_.emplace_back(std::make_shared<FabricSetup>(fabric));
  }

  std::shared_ptr<const Executable> program(const TilePlan& plan) {
    std::shared_ptr<const Executable>& executable = programs_[{plan.errands, plan.is_endless}];
    if (!executable) {
      const std::string name = fmt::format("program{}.s", programs_.size());
      const std::string& text = random_.sources[name] = random_program(draw_, plan, rounds_);
      try {
        executable = assemble({name, text}, draw_.chip);
      } catch (const Refusal& refusal) {
        throw std::logic_error(
            fmt::format("{}\nseed {} is refused: {}", text, random_.seed, refusal.what()));
      }
    }
    return executable;
  }

  Draw& draw_;
  RandomCase& random_;
  int rounds_;
  bool has_foreground_ = false;
  std::vector<std::shared_ptr<const FabricSetup>> fabrics_;
  std::map<std::pair<std::vector<Errand>, bool>, std::shared_ptr<const Executable>> programs_;
};

}  // namespace

Features features_of(std::uint64_t seed, Features added) {
  Dice dice(~seed);
  return any_features(dice, added);
}

RandomCase random_case(std::uint64_t seed) {
  return random_case(seed, features_of(seed));
}

RandomCase random_case(std::uint64_t seed, Features features) {
  Draw draw{Dice(seed), features};
  draw.chip = any_chip(draw);
  Plan plan = draw.has(Feature::shared_programs) ? lattice_plan(draw) : scattered_plan(draw);
  if (draw.has(Feature::many_rounds) && plan.tiles.size() <= most_tiles_of_many_rounds) {
    plan.rounds = draw.between(7, 14);
  }
  if (draw.has(Feature::router_settings)) {
    add_router_settings(draw, plan);
  }
  spoil(draw, plan);
  add_floorplan(draw, plan);

  RandomCase random{seed, features, Image(draw.chip, plan.tiles.area())};
  CaseBuilder builder(draw, random, plan.rounds);
  for (std::size_t index = 0; index < plan.tiles.size(); ++index) {
    random.image.tiles[index] = builder.tile(plan.tiles[index]);
  }
  return random;
}

}  // namespace wse::test
