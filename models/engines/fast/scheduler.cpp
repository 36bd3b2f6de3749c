#include "models/engines/fast/scheduler.hpp"

#include <algorithm>
#include <mutex>
#include <tuple>

#include "models/engines/fast/lookahead.hpp"
#include "models/engines/fast/mesh/mesh_state.hpp"
#include "models/engines/fast/mesh/payload_state.hpp"
#include "models/engines/fast/timing/counting.hpp"
#include "models/engines/fast/timing/cursor.hpp"
#include "models/engines/fast/timing/threads.hpp"
#include "models/support/invariant.hpp"

namespace wse::fast {
namespace {

constexpr int rounds_of_eager_epoch = 8;
constexpr int rounds_of_mixed_epoch = 32;
constexpr int rounds_between_checks = 16;

/// A plane counter may count in each of the routers' rounds.
Cycles longest_uncounted(const Mesh& mesh) {
  return PlaneCounter::most_steps / 4 / mesh.buffer_plan().topology().widths().widest();
}

/// With what was uncounted before it, this does not make a plane counter overflow.
Cycles longest_epoch(const Mesh& mesh) {
  return 3 * longest_uncounted(mesh);
}

/// A small grid should not take much more memory for its traces than for itself.
std::size_t trace_growth_bytes(const FastOptions& options, std::size_t pes) {
  constexpr std::size_t least = std::size_t{32} << 20;
  constexpr std::size_t for_each_pe = std::size_t{64} << 10;
  return std::min(options.trace_growth_bytes, std::max(least, pes * for_each_pe));
}

}  // namespace

Scheduler::Scheduler(const Image& image, const FastOptions& options, Mesh& mesh, Loader& loader,
                     ThreadPool& pool)
    : options_(options),
      mesh_(mesh),
      pool_(pool),
      trace_cache_(trace_growth_bytes(options, mesh.pes().size()), options.most_trace_bytes),
      strips_(mesh.blocks(), mesh.strip_blocks(), mesh.buffer_plan().topology().hop_cycles().least,
              pool_),
      eager_region_(mesh, options.largest_eager_share),
      deferred_values_(mesh, options.kept_payloads, pool_),
      fast_forwarder_(mesh.blocks(), pool_, runners_, options.round_cycles,
                      options.least_skip_cycles) {
  runners_.reserve(pool_.size());
  while (std::ssize(runners_) < pool_.size()) {
    runners_.emplace_back(loader, trace_cache_,
                          options.profile ? std::make_unique<TraceProfiler>(image) : nullptr,
                          options.watcher);
  }
  if (const TraceProfiler* profiler = runners_.front().profiler()) {
    for (Block& block : mesh.blocks()) {
      profiler->enrol(block);
    }
  }
}

void Scheduler::load(const WaferState* start) {
  if (start != nullptr) {
    started_at_ = deferred_until_ = now_ = epoch_end_ = counted_at_ = start->now;
    strips_.move_to(now_);
    restore_fabric(mesh_, *start);
  }
  HandOver& hand_over = runners_.front().hand_over();
  for (const Pe& pe : mesh_.pes()) {
    const Site site = mesh_.site(pe.at);
    start != nullptr ? hand_over.restore(site, *start->tiles[pe.at].core, now_)
                     : hand_over.load(site);
  }
  for (Block& block : mesh_.blocks()) {
    std::ranges::sort(block.launches, std::greater(), &Block::Launch::cycle);
  }
}

void Scheduler::run_round(Cycle limit) {
  if (checks_invariants && rounds_++ % rounds_between_checks == 0) {
    check_invariants();
  }
  if (now_ >= epoch_end_ || mesh_.control_tasks_are_near() != planned_for_control_tasks_) {
    begin_epoch(limit);
  }
  // A control wavelet takes a core off its trace in the very cycle of its arrival.
  Round round{
      std::min({limit, epoch_end_, now_ + options_.round_cycles, fast_forwarder_.check_end()}),
      !eager_region_.is_empty(), !mesh_.control_tasks_occur()};
  if (round.has_eager_tiles) {
    step_through(round);
    return;
  }

  round.activity_hash = &fast_forwarder_.activity_hash();
  round.activity_hash->begin_round(now_);
  step_through(round);
  round.activity_hash->end_round(now_);
  if (strips_.has_foreground_stopped()) {
    fast_forwarder_.give_up();
  } else if (const Cycle landing = fast_forwarder_.after_round(now_, limit, epoch_end_);
             landing > now_) {
    skip_to(landing);
  }
}

void Scheduler::step_through(const Round& round) {
  eager_region_.make_room_for(round.end - now_);
  const Cycle start = std::exchange(now_, strips_.run(round, runners_));
  const std::int64_t eager_cores = eager_region_.core_count();
  usage_.pe_cycles[Path::eager] += (now_ - start) * eager_cores;
  usage_.pe_cycles[Path::deferred] += (now_ - start) * (std::ssize(mesh_.pes()) - eager_cores);
}

void Scheduler::skip_to(Cycle landing) {
  cycles_skipped_ += landing - now_;
  now_ = landing;
  strips_.move_to(landing);
}

void Scheduler::update_positions() {
  const std::span<Block> blocks = mesh_.blocks();
  if (std::ranges::any_of(blocks, &Block::has_shared_slots)) {
    pool_.for_each(blocks.size(), 1, [&](int member, std::size_t index) {
      runners_[member].catch_up_shared_slots(blocks[index], now_);
    });
  }
}

void Scheduler::rest_until(Cycle end) {
  // The planes remember the microthreads' turns only for cycles that they step.
  update_positions();
  fast_forwarder_.give_up();
  flush_counters();
  for_each_block([&](Block& block) { count_waits(block, end - now_); });
  skip_to(end);
  epoch_end_ = counted_at_ = end;
}

void Scheduler::begin_epoch(Cycle limit) {
  update_positions();
  if (!eager_region_.is_everything()) {
    deferred_until_ = now_;
    catch_up(Due::whole_traces);
  }
  trace_cache_.review((now_ - started_at_) * std::ssize(mesh_.pes()), options_.recording_allowance);
  if (trace_cache_.is_full()) {
    trim_traces();
  }
  epoch_end_ = plan_epoch(limit, /*is_caught_up=*/false);
  if (eager_region_.plan_grows()) {
    // What stood in the way may be a value that is owed.
    catch_up(Due::everything);
    for_each_block(Cursor::end_runs);
    epoch_end_ = plan_epoch(limit, /*is_caught_up=*/true);
  }

  if (std::optional<Slowdown>& first = usage_.first_cause[Path::eager]; !first) {
    first = slow_part_;
  }
  if (eager_region_.plan_differs()) {
    flush_counters();
    for_each_block(Cursor::attend_to_all_fully);
    eager_region_.follow_plan();
  } else if (now_ - counted_at_ >= longest_uncounted(mesh_)) {
    flush_counters();
  }
}

/// Plans the eager region, and gives the epoch's end.
Cycle Scheduler::plan_epoch(Cycle limit, bool is_caught_up) {
  const Cycles round = options_.round_cycles;
  // The limit may grow, but the end of a short run should not wait for a long trace.
  const Cycles useful = std::max({limit - now_, number(now_), round});
  Cycle end = now_ + std::min({useful, options_.epoch_cycles, longest_epoch(mesh_)});

  eager_region_.begin_plan();
  planned_for_control_tasks_ = mesh_.control_tasks_are_near();
  slow_part_.reset();
  plan_stepped_parts();
  if (!eager_region_.plans_everything()) {
    end = horizon(end, is_caught_up);
  }
  // Eager tiles get a new chance soon, and less often where that has long been in vain.
  if (eager_region_.plans_everything()) {
    const Cycles in_vain = now_ - deferred_until_;
    const Cycles least = std::clamp(in_vain, (round + 3) / 4, round);
    return now_ + std::clamp(in_vain / 4, least, rounds_of_eager_epoch * round);
  }
  if (!eager_region_.plans_nothing()) {
    end = std::min(end, now_ + rounds_of_mixed_epoch * round);
  }
  return std::max(end, now_ + round);
}

/// They need real payloads. A control wavelet that is on its way may yet make another.
void Scheduler::plan_stepped_parts() {
  const bool has_control_tasks =
      std::ranges::any_of(mesh_.blocks(), &Block::has_started_control_task);
  for (Block& block : mesh_.blocks()) {
    for (const SteppedRouter* router : block.stepped_routers) {
      const Coord at = router->router().at();
      note_first(slow_part_,
                 {now_, at, std::nullopt,
                  "a router that does more than to switch, such as with a filter or an open edge"});
      eager_region_.plan_slow_tile(at);
    }
    if (eager_region_.plans_everything()) {
      return;
    }
    if (block.interpreted_count == 0 && !has_control_tasks) {
      continue;
    }
    for_each_core(block, [&](Site site) {
      const Pe& pe = *site.pe();
      if ((pe.interpreted && !pe.interpreted->core().has_stopped()) ||
          (has_control_tasks &&
           mesh_.buffer_plan()[pe.at].actions.contains(Action::send_control))) {
        eager_region_.plan_slow_tile(pe.at);
      }
    });
  }
}

/// Until when values can be deferred. A core for which that is less than a round is slow.
Cycle Scheduler::horizon(Cycle wanted, bool is_caught_up) {
  const Cycle round_end = now_ + options_.round_cycles;
  std::atomic<Cycle> horizon = std::max(wanted, round_end);
  std::mutex mutex;
  for_each_block([&](Block& block) {
    Cycle earliest = horizon;
    std::optional<Slowdown> slow_core;
    for_each_core(block, [&](Site site) {
      Pe& pe = *site.pe();
      if (eager_region_.plans_everything()) {
        return;
      }
      if (is_caught_up || site.mode() == ValueMode::eager) {
        open_pending(pe);
      }
      if (const Cycle stop = look_ahead(site, now_, earliest, trace_cache_); stop >= round_end) {
        earliest = std::min(earliest, stop);
      } else {
        note_first(slow_core, end_of_lookahead(pe, now_));
        eager_region_.plan_slow_tile(pe.at);
      }
      if (options_.epoch_host_cost) {
        const Cycle affordable = now_ + affordable_cycles(pe, *options_.epoch_host_cost);
        earliest = std::min(earliest, std::max(affordable, round_end));
      }
    });
    const std::scoped_lock lock(mutex);
    if (slow_core) {
      note_first(slow_part_, *slow_core);
    }
    horizon = std::min(horizon.load(), earliest);
  });
  return horizon;
}

void Scheduler::flush_counters() {
  if (counted_at_ < now_) {
    for_each_block([&](Block& block) { fast::flush_counters(block); });
    counted_at_ = now_;
  }
}

void Scheduler::catch_up(Due due) {
  flush_counters();
  for_each_block([&](Block& block) {
    for_each_core(block, [&](Site site) {
      if (site.mode() == ValueMode::eager) {
        return;
      }
      update_pending(site, now_, options_.epoch_cycles);
      if (PendingOps& pending = site.pe()->pending; due == Due::everything) {
        pending.overdue_ops = pending.owed_ops;
      }
    });
  });
  deferred_values_.catch_up();
  if (due == Due::everything) {
    mesh_.shrink_streams();
  }
}

void Scheduler::trim_traces() {
  std::unordered_set<const Trace*> in_use;
  // A core that has left its traces may have left these unfinished.
  std::unordered_set<const AsyncOp*> microthreads;
  for (const Pe& pe : mesh_.pes()) {
    in_use.insert(pe.trace());
    for (const MicrothreadId id : pe.threads ? pe.threads->unfinished : MicrothreadSet{}) {
      microthreads.insert(pe.threads->values[id].op());
    }
    if (mesh_.site(pe.at).mode() == ValueMode::deferred) {
      in_use.insert(pe.pending.traces.begin(), pe.pending.traces.end());
    }
  }
  std::ranges::for_each(runners_, &CoreRunner::forget_traces);
  trace_cache_.keep_only(in_use, std::move(microthreads));
}

void Scheduler::check_invariants() {
  for (const Pe& pe : mesh_.pes()) {
    Cursor(mesh_.site(pe.at)).check(now_);
    // This checks that each buffer's slots add up.
    buffer_states(mesh_, pe.at, now_);
  }
}

void Scheduler::read_state(Cycle end, WaferState& state) {
  // Both rest on values and counts that are about to move.
  fast_forwarder_.give_up();
  epoch_end_ = now_;

  settle_cores(end, [&](HandOver& hand_over, Site site) {
    state.tiles[site.pe()->at].core = hand_over.state(site, end, now_);
  });
  pool_.for_each(state.tiles.size(), block_tiles, [&](int /*member*/, std::size_t index) {
    const Coord at = state.tiles.area().coord_of(index);
    state.tiles[index].router = router_state(mesh_, at);
    state.tiles[index].buffers = buffer_states(mesh_, at, now_);
  });
  read_payloads(mesh_, state);
}

void Scheduler::finish(Cycle end) {
  settle_cores(end, [&](HandOver& hand_over, Site site) { hand_over.finish(site, end, now_); });
  std::ranges::for_each(runners_, &CoreRunner::forget_traces);
}

void Scheduler::settle_cores(Cycle end, const std::function<void(HandOver&, Site)>& job) {
  update_positions();
  eager_region_.is_everything() ? flush_counters() : catch_up(Due::everything);

  struct Place {
    const Trace* trace;
    std::int32_t beats;
    Coord at;
  };
  std::vector<Place> places;
  for (const Pe& pe : mesh_.pes()) {
    const std::int32_t beats =
        pe.trace() != nullptr ? Cursor(mesh_.site(pe.at)).beats_passed(end) : 0;
    places.push_back({pe.trace(), beats, pe.at});
  }
  std::ranges::stable_sort(places, {},
                           [](const Place& place) { return std::pair(place.trace, place.beats); });
  pool_.for_each(places.size(), block_tiles, [&](int member, std::size_t index) {
    job(runners_[member].hand_over(), mesh_.site(places[index].at));
  });
}

std::optional<Profile> Scheduler::profile() const {
  if (!options_.profile) {
    return std::nullopt;
  }
  Profile sum = runners_.front().profiler()->profile();
  for (const CoreRunner& other : std::span(runners_).subspan(1)) {
    sum += other.profiler()->profile();
  }
  return sum;
}

PathUsage Scheduler::paths() const {
  PathUsage usage = usage_;
  usage.pe_cycles[Path::fast_forwarded] = cycles_skipped_ * std::ssize(mesh_.pes());
  for (const Block& block : mesh_.blocks()) {
    usage.pe_cycles[Path::interpreted] += block.interpreted_cycles;
    usage.pe_cycles[Path::eager] -= block.interpreted_cycles;
    if (block.first_interpreted) {
      note_first(usage.first_cause[Path::interpreted], *block.first_interpreted);
    }
  }
  return usage;
}

void Scheduler::for_each_block(const std::function<void(Block&)>& job) {
  const std::span<Block> blocks = mesh_.blocks();
  pool_.for_each(blocks.size(), 1, [&](int /*member*/, std::size_t index) { job(blocks[index]); });
}

}  // namespace wse::fast
