#include "models/engines/fast/timing/core_runner.hpp"

#include <algorithm>
#include <utility>

#include "models/engines/fast/host/prefetch.hpp"
#include "models/engines/fast/timing/cursor.hpp"
#include "models/engines/fast/values/scalar.hpp"

namespace wse::fast {
namespace {

/// How many cores ahead the stages of fetching are.
constexpr std::size_t state_lead = 12;
constexpr std::size_t places_lead = 4;

bool stays_in_cache(const Block& block) {
  return block.planes.kind == PlaneKind::small_grid;
}

/// The usual one.
void prefetch_next_trace(const Trace& trace) {
  if (trace.to != nullptr) {
    prefetch<CacheLevel::first>(trace.to->traces.load(std::memory_order_relaxed),
                                sizeof(TraceHead));
  }
}

[[gnu::noinline]] void prefetch_vectors(Site site, const Trace& trace) {
  if (!stays_in_cache(site.block)) {
    prefetch_memory(*site.pe(), trace.footprint);
  }
}

/// Whether a core need only be armed again there. If its next sync point needs no queue, it is
/// better run ahead through that at once.
bool has_no_work(const SyncPoint& sync_point, const Round& round) {
  return round.cores_may_run_ahead ? sync_point.only_leads_to_queue : sync_point.actions.empty();
}

/// A send that gets here was computed ahead, and so was any that joins it. The host cannot guess
/// which sync point comes, so this takes no branch on it.
void arm_next(Site site, Cycle now, const Round& round) {
  const Cursor cursor(site);
  const SyncPoint* next = &cursor.passed_sync_point() + 1;
  const unsigned run = next->eager_run * static_cast<unsigned>(next->actions.empty());
  cursor.arm(*next, now + next->gap, run);
  cursor.note_only_arms((static_cast<unsigned>(has_no_work(next[run], round)) |
                         static_cast<unsigned>(next[run].joins_send)) != 0);
}

/// Whether a core need not wait for the planes to pass this sync point. It takes nothing from a
/// queue, and the run cannot end while a foreground core works.
bool can_run_ahead_to(const Pe& pe, const SyncPoint& sync_point, Cycle sure_until) {
  const bool stops_trace = sync_point.actions.contains(SyncAction::end_trace) &&
                           (pe.trace()->to == nullptr || pe.trace()->launched != nullptr);
  return pe.position.origin() + sync_point.beat < sure_until && !stops_trace;
}

/// The last of the sends from this sync point on whose payloads may be computed now, or null. A
/// payload that is never sent is never seen.
const SyncPoint* last_send_ahead(const Pe& pe, const SyncPoint* sync_point, Cycle sure_until) {
  if (!sync_point->only_sends_data()) {
    return nullptr;
  }
  while (sync_point[1].joins_send) {
    ++sync_point;
  }
  return can_run_ahead_to(pe, *sync_point, sure_until) ? sync_point : nullptr;
}

}  // namespace

int CoreRunner::notice(Block& block, const Round& round) {
  if (stays_in_cache(block)) {
    return 1;
  }
  passed_eagerly_.clear();
  passed_deferred_.clear();
  block.planes.passed_sync_point.for_each([&](unsigned bit) {
    const bool is_eager = round.has_eager_tiles && block.eager.test(bit);
    if (is_eager && passed_eagerly_.size() < state_lead) {
      prefetch_state(*block.pes[bit]);
    }
    Cursor({block, bit}).prefetch();
    prefetch(&block.pes[bit]);
    (is_eager ? passed_eagerly_ : passed_deferred_).push_back(bit);
  });
  return static_cast<int>(passed_eagerly_.size() + passed_deferred_.size());
}

void CoreRunner::attend(Block& block, Cycle now, const Round& round) {
  if (stays_in_cache(block)) {
    attend_small_grid(block, now, round);
    return;
  }
  if (!passed_eagerly_.empty()) {
    attend_eagerly(block, now, round);
  }
  for (const unsigned bit : passed_deferred_) {
    pass_deferred({block, bit}, now);
  }
}

[[gnu::flatten]] void CoreRunner::attend_small_grid(Block& block, Cycle now, const Round& round) {
  const Plane& passed = block.planes.passed_sync_point;
  const Plane busy = passed - block.planes.only_arms;
  const auto arm = [&](unsigned bit) { arm_next({block, bit}, now, round); };
  passed.for_each<small_grid_words>(arm, block.planes.only_arms);
  busy.for_each<small_grid_words>([&](unsigned bit) {
    const Site site{block, bit};
    site.mode() == ValueMode::deferred ? pass_deferred(site, now) : pass_eagerly(site, now, round);
  });
}

/// What a core computes with is fetched in stages, while the cores before it are dealt with.
/// `notice` has begun the first stage, which `in_stages` would begin again.
[[gnu::flatten]] void CoreRunner::attend_eagerly(Block& block, Cycle now, const Round& round) {
  std::erase_if(passed_eagerly_, [&](unsigned bit) {
    const bool only_arms = block.planes.only_arms.test(bit);
    if (only_arms) {
      arm_next({block, bit}, now, round);
    }
    return only_arms;
  });

  const auto fetch = [&](std::size_t index, auto stage) {
    if (index < passed_eagerly_.size()) {
      stage(*block.pes[passed_eagerly_[index]]);
    }
  };
  for (std::size_t index = 0; index < places_lead; ++index) {
    fetch(index, prefetch_places);
  }
  for (std::size_t index = 0; index < passed_eagerly_.size(); ++index) {
    fetch(index + state_lead, prefetch_state);
    fetch(index + places_lead, prefetch_places);
    pass_eagerly({block, passed_eagerly_[index]}, now, round);
  }
}

/// While values are deferred.
void CoreRunner::note_clock_reading(Site site, const SyncPoint& sync_point, Cycle now) {
  if (!(sync_point.actions & clock_actions).empty()) {
    const int input = clock_input + (sync_point.actions.contains(SyncAction::read_clock) ? 0 : 1);
    const Word reading = clock_reading(clock_half(input), now);
    site.pe()->inputs[input].stream->append({&reading, 1}, spares_);
  }
}

void CoreRunner::pass_deferred(Site site, Cycle now) {
  const Cursor cursor(site);
  const SyncPoint* point = &cursor.passed_sync_point();
  note_clock_reading(site, *point, now);
  send_token(site, *point, now);
  if (point->actions.contains(SyncAction::end_trace)) {
    PendingOps& pending = site.pe()->pending;
    cursor.set_time(point->beat, now);
    ++pending.timed;
    if (!end_trace(site)) {
      return;
    }
    point = cursor.enter(*pending.traces[pending.timed]);
  } else {
    ++point;
  }
  cursor.arm(*point, now + point->gap, point->run);
}

/// While it has the core at hand, it goes on as far as the next queue.
void CoreRunner::pass_eagerly(Site site, Cycle now, const Round& round) {
  Pe& pe = *site.pe();
  const Cursor cursor(site);
  const Cycle sure_until = round.cores_may_run_ahead && !pe.is_background
                               ? std::min(round.end, now + most_beats_ahead)
                               : now;
  const SyncPoint* point = &cursor.passed_sync_point();
  if (point->actions.contains(SyncAction::choose)) {
    point = cursor.enter(trace_cache_.chosen_trace(*pe.trace()->from, cursor.choice_made(now),
                                                   pe.registers, pe.memory));
  }
  cursor.set_time(point->beat, now);
  send_token(site, *point, now);
  std::int32_t end_op = 0;
  do {
    end_op = point->end_op;
    if (!(point++)->actions.contains(SyncAction::end_trace)) {
      continue;
    }
    prefetch_next_trace(*pe.trace());
    compute_scalar(pe, std::exchange(end_op, 0));
    point = end_trace(site) ? enter_next_trace(site) : nullptr;
    if (point == nullptr) {
      return;
    }
  } while (point->queue == no_queue && can_run_ahead_to(pe, *point, sure_until));

  const SyncPoint* const last_send = last_send_ahead(pe, point, sure_until);
  const unsigned run = last_send != nullptr || point->actions.empty() ? point->eager_run : 0;
  cursor.note_only_arms(has_no_work(point[run], round) ||
                        (last_send != nullptr && point + run <= last_send));
  compute_scalar(pe, last_send != nullptr ? last_send->end_op : end_op);
  cursor.arm(*point, pe.position.origin() + point->beat, run);
}

/// Returns whether the planes are to take the core on from a node.
bool CoreRunner::end_trace(Site site) {
  Pe& pe = *site.pe();
  if (profiler_) [[unlikely]] {
    profiler_->end_trace(site);
  }
  if (pe.trace()->to == nullptr) [[unlikely]] {
    hand_over_.leave_after_trace(site);
    return false;
  }
  Cursor(site).finish_trace();
  if (pe.trace()->launched != nullptr) [[unlikely]] {
    begin_sharing(site);
    return false;
  }
  return true;
}

/// Gives its first sync point, or null if the core has to be interpreted.
const SyncPoint* CoreRunner::enter_next_trace(Site site) {
  Pe& pe = *site.pe();
  Node& node = *pe.trace()->to;
  const Trace* next = trace_cache_.trace_for(node, pe.registers, pe.memory);
  pe.next_op = 0;
  if (next == nullptr || next->is_empty()) [[unlikely]] {
    hand_over_.leave_at(site, node, next);
    return nullptr;
  }
  if (next->is_worth_prefetching) [[unlikely]] {
    prefetch_vectors(site, *next);
  }
  return Cursor(site).enter(*next);
}

}  // namespace wse::fast
