#include "models/engines/fast/timing/strips.hpp"

#include <algorithm>
#include <utility>

#include "models/engines/fast/timing/activity_hash.hpp"
#include "models/engines/fast/timing/block_step.hpp"

namespace wse::fast {
namespace {

/// About as many blocks as a host core's own cache holds. Eager values need their share.
constexpr std::int64_t blocks_in_cache(const Round& round) {
  return round.has_eager_tiles ? 4 : 8;
}
constexpr int band_members = 2;

/// With much fewer than two strips each, threads would mostly wait for each other.
int threads_for(std::size_t strips, int threads) {
  return std::clamp<int>((strips + 1) / 2, 1, std::max(threads, 1));
}

bool has_foreground(std::span<const Block> blocks) {
  return std::ranges::any_of(blocks,
                             [](const Block& block) { return block.running_foreground > 0; });
}

}  // namespace

int balanced_row_bits(Area area, int threads) {
  const std::size_t blocks = (area.size() + block_tiles - 1) / block_tiles;
  const int members = threads_for(blocks, threads);
  const std::size_t even_blocks = (blocks + members - 1) / members * members;
  const std::size_t row_bits = even_blocks * block_tiles / std::max(area.height, 1);
  // Longer rows might make a strip take more blocks.
  return members > 1 && row_bits <= block_tiles / 2 ? static_cast<int>(row_bits) : area.width;
}

Strips::Strips(std::span<Block> blocks, std::size_t strip_blocks, Cycles hop, ThreadPool& pool)
    : strips_((blocks.size() + strip_blocks - 1) / strip_blocks),
      members_(threads_for(strips_.size(), pool.size())),
      bands_((members_ + band_members - 1) / band_members),
      hop_(hop),
      pool_(pool) {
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
    const Turns turns{strips_.front().visits, strips_.front().visits + visits};
    pool_.run(members_, [&](int member) { sweep_band(member, turns, round, runners[member]); });
  }
}

void Strips::move_to(Cycle cycle) {
  for (Strip& strip : strips_) {
    strip.clock = cycle;
  }
  promise(cycle);
}

void Strips::promise(Cycle cycle) {
  for (Cycle old = ceiling_; old < cycle && !ceiling_.compare_exchange_weak(old, cycle);) {
  }
}

bool Strips::has_foreground_stopped() const {
  return std::ranges::none_of(strips_,
                              [](const Strip& strip) { return has_foreground(strip.blocks); });
}

/// Gives each band its threads' share of the last round's work, as nearly as can be.
void Strips::draw_bands() {
  std::int64_t total = 0;
  for (Strip& strip : strips_) {
    total += ++strip.effort;
  }
  std::int64_t before = 0;
  std::int64_t index = 0;
  int members = 0;
  for (Band& band : bands_) {
    band.members = std::min(band_members, members_ - members);
    members += band.members;
    band.first = index;
    while (index < std::ssize(strips_) &&
           before + strips_[index].effort / 2 < total * members / members_) {
      before += std::exchange(strips_[index++].effort, 0);
    }
    band.count = index - band.first;
    band.strips_taken = 0;
    band.arrivals = 0;
  }
}

bool Strips::Band::take_strip(std::int64_t sweep) {
  for (std::int64_t taken = strips_taken; taken < (sweep + 1) * count;) {
    if (strips_taken.compare_exchange_weak(taken, taken + 1)) {
      return true;
    }
  }
  return false;
}

void Strips::sweep_band(int member, Turns turns, const Round& round, CoreRunner& runner) {
  Band& band = bands_[member / band_members];
  const auto index_at = [&](std::int64_t place) {
    return band.first + (member % band_members == 0 ? place : band.count - 1 - place);
  };
  const std::int64_t cached_strips = blocks_in_cache(round) / std::ssize(strips_.front().blocks);
  // One thread fills the wedge, which must be a small part of the band.
  const std::int64_t most_depth =
      std::clamp<std::int64_t>(band.count / 4, 1, std::max<std::int64_t>(cached_strips, 2));

  for (std::int64_t sweep = 0; turns.first < turns.end; ++sweep, turns.first += most_depth) {
    const std::int64_t depth = std::min(turns.end - turns.first, most_depth);
    std::int64_t taken = 0;
    for (; band.take_strip(sweep); ++taken) {
      for (std::int64_t behind = 0; behind < std::min(depth, taken + 1); ++behind) {
        visit(index_at(taken - behind), turns.first + behind, round, member, runner);
      }
    }
    // A wedge is left where the two meet. The later fills it, while the other starts again.
    if (++band.arrivals % band.members != 0) {
      continue;
    }
    for (std::int64_t reach = 1; reach < depth; ++reach) {
      const std::int64_t end = std::min(taken + reach, band.count);
      for (std::int64_t place = std::max<std::int64_t>(taken - reach, 0); place < end; ++place) {
        visit(index_at(place), turns.first + reach, round, member, runner);
      }
    }
  }
}

void Strips::visit(std::size_t index, std::int64_t turn, const Round& round, int member,
                   CoreRunner& runner) {
  Cycle end = round.end;
  // The strip itself may have been the other thread's in the last sweep.
  for (const std::size_t other : {index - 1, index, index + 1}) {
    if (other >= strips_.size()) {
      continue;
    }
    if (!pool_.wait_until([&] { return strips_[other].visits >= turn; })) {
      return;
    }
    if (other != index) {
      end = std::min(end, strips_[other].clock.load() + hop_);
    }
  }

  Strip& strip = strips_[index];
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
      if (round.activity_hash != nullptr) {
        round.activity_hash->add(member, now, block.planes.woken.checksum());
      }
    }
  }
  promise(promised);
  strip.effort += effort;
  strip.clock.store(now, std::memory_order_release);
  strip.visits.store(turn + 1, std::memory_order_release);
}

}  // namespace wse::fast
