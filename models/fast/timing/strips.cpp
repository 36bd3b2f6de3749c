#include "models/fast/timing/strips.hpp"

#include <algorithm>
#include <utility>

#include "models/fast/timing/block_step.hpp"

namespace wse::fast {
namespace {

/// About as many blocks as a host core's own cache holds.
constexpr std::int64_t blocks_in_cache = 8;
/// With fewer, threads would mostly wait for each other.
constexpr std::size_t least_band_strips = 2;

bool has_foreground(std::span<const Block> blocks) {
  return std::ranges::any_of(blocks,
                             [](const Block& block) { return block.running_foreground > 0; });
}

}  // namespace

Strips::Strips(std::span<Block> blocks, std::size_t strip_blocks, Cycles hop, Crew& crew)
    : strips_((blocks.size() + strip_blocks - 1) / strip_blocks),
      borders_(1 + std::clamp<int>(strips_.size() / least_band_strips, 1, crew.size())),
      hop_(hop),
      crew_(crew) {
  for (Strip& strip : strips_) {
    strip.blocks = blocks.first(std::min(strip_blocks, blocks.size()));
    blocks = blocks.subspan(strip.blocks.size());
  }
}

Cycle Strips::run(Round round, std::span<CoreRunner> runners) {
  while (true) {
    if (has_foreground_stopped()) {
      round.end = std::min(round.end, ceiling_.load());
    }
    Cycle slowest = round.end;
    for (const Strip& strip : strips_) {
      slowest = std::min(slowest, strip.clock.load());
    }
    if (slowest == round.end) {
      return slowest;
    }
    const std::int64_t visits = strips_.size() == 1 ? 1 : (round.end - slowest + hop_ - 1) / hop_;
    draw_bands();
    crew_.run(std::ssize(borders_) - 1,
              [&](int band) { sweep_band(band, visits, round, runners[band]); });
  }
}

void Strips::promise(Cycle cycle) {
  for (Cycle old = ceiling_; old < cycle && !ceiling_.compare_exchange_weak(old, cycle);) {
  }
}

bool Strips::has_foreground_stopped() const {
  return std::ranges::none_of(strips_,
                              [](const Strip& strip) { return has_foreground(strip.blocks); });
}

/// Gives each band an equal share of the last round's work, as nearly as can be.
void Strips::draw_bands() {
  std::int64_t total = 0;
  for (Strip& strip : strips_) {
    total += ++strip.effort;
  }
  const std::int64_t bands = std::ssize(borders_) - 1;
  std::int64_t before = 0;
  std::size_t index = 0;
  for (std::int64_t band = 1; band <= bands; ++band) {
    while (index < strips_.size() && before + strips_[index].effort / 2 < total * band / bands) {
      before += std::exchange(strips_[index++].effort, 0);
    }
    borders_[band] = index;
  }
}

/// Neighbouring bands are swept in opposite directions, so that their threads are at the border
/// between them at the same time.
void Strips::sweep_band(int band, std::int64_t visits, const Round& round, CoreRunner& runner) {
  const std::int64_t first = borders_[band];
  const std::int64_t count = borders_[band + 1] - first;
  const std::int64_t most_depth =
      std::max<std::int64_t>(blocks_in_cache / std::ssize(strips_.front().blocks), 2);

  for (std::int64_t left = visits; left > 0; left -= most_depth) {
    const std::int64_t depth = std::min(left, most_depth);
    for (std::int64_t front = 0; front < count + depth - 1; ++front) {
      for (std::int64_t place = std::min(front, count - 1); place >= 0 && place > front - depth;
           --place) {
        visit(first + (band % 2 == 0 ? place : count - 1 - place), round, runner);
      }
    }
  }
}

void Strips::visit(std::size_t index, const Round& round, CoreRunner& runner) {
  Strip& strip = strips_[index];
  const std::int64_t visits = strip.visits;
  Cycle end = round.end;
  for (const std::size_t other : {index - 1, index + 1}) {
    if (other < strips_.size()) {
      const Strip& neighbour = strips_[other];
      if (!crew_.wait_until([&] { return neighbour.visits >= visits; })) {
        return;
      }
      end = std::min(end, neighbour.clock.load() + hop_);
    }
  }

  Cycle now = strip.clock;
  Cycle promised{};
  std::int64_t effort = 0;
  for (; now < end; now = now + 1) {
    if (has_foreground(strip.blocks)) {
      promised = now + 1;
    } else if (now >= ceiling_) {
      break;
    }
    for (Block& block : strip.blocks) {
      effort += step(block, now, round, runner);
    }
  }
  promise(promised);
  strip.effort += effort;
  strip.clock.store(now, std::memory_order_release);
  strip.visits.store(visits + 1, std::memory_order_release);
}

}  // namespace wse::fast
