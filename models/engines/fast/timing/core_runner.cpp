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

/// A small grid stays in the host's cache.
bool needs_fetching(const Block& block) {
  return block.planes.kind != PlaneKind::small_grid;
}

/// Whether a core need not wait for the planes to pass this sync point. It takes nothing from a
/// queue, and the run cannot end while a foreground core works.
bool can_run_ahead_to(const Pe& pe, const SyncPoint& sync_point, Cycle sure_until) {
  const bool stops_trace = sync_point.actions.contains(SyncAction::end_trace) &&
                           (pe.trace()->to == nullptr || pe.trace()->launched != nullptr);
  return pe.position.origin() + sync_point.beat < sure_until && !stops_trace;
}

bool only_sends_data(const SyncPoint& sync_point) {
  return sync_point.queue < input_queue(0) && sync_point.second_queue == no_queue &&
         sync_point.actions == SyncActions{SyncAction::compute};
}

}  // namespace

[[gnu::flatten]] void CoreRunner::step_planes(Block& block, Cycle now, StepEvents& events) {
  Planes& planes = block.planes;
  if (!profiler_) {
    fast::step_cores(planes, now, events);
    return;
  }
  // Only a profile needs to know where on its trace a core has waited.
  const Plane were_starved = planes.starved;
  const Plane were_idle = planes.starved & planes.starts_task;
  const Plane were_blocked = planes.blocked;
  fast::step_cores(planes, now, events);
  const auto end_waits = [&](const Plane& cores, Stall cause) {
    cores.for_each([&](unsigned bit) {
      profiler_->end_wait({block, bit}, Cursor({block, bit}).awaited_sync_point().beat, cause, now);
    });
  };
  end_waits(were_starved - were_idle - planes.starved, Stall::input_empty);
  end_waits(were_idle - planes.starved, Stall::idle);
  end_waits(were_blocked - planes.blocked, Stall::output_full);
}

int CoreRunner::notice(Block& block, const Round& round) {
  passed_eagerly_.clear();
  passed_deferred_.clear();
  const bool fetches = needs_fetching(block);
  block.planes.for_each_in(block.planes.passed_sync_point, [&](unsigned bit) {
    const bool is_eager = round.has_eager_tiles && block.eager.test(bit);
    if (fetches && is_eager && passed_eagerly_.size() < state_lead) {
      prefetch_state(*block.pes[bit]);
    }
    Cursor({block, bit}).prefetch();
    prefetch(&block.pes[bit]);
    (is_eager ? passed_eagerly_ : passed_deferred_).push_back(bit);
  });
  return static_cast<int>(passed_eagerly_.size() + passed_deferred_.size());
}

void CoreRunner::attend(Block& block, Cycle now, const Round& round) {
  if (!passed_eagerly_.empty()) {
    attend_eagerly(block, now, round);
  }
  for (const unsigned bit : passed_deferred_) {
    pass_deferred({block, bit}, now);
  }
}

/// What a core computes with is fetched in stages, while the cores before it are dealt with.
[[gnu::flatten]] void CoreRunner::attend_eagerly(Block& block, Cycle now, const Round& round) {
  std::erase_if(passed_eagerly_, [&](unsigned bit) {
    const Cursor cursor({block, bit});
    const SyncPoint* passed = &cursor.passed_sync_point();
    if (!passed->actions.empty() && !cursor.take_payload_ready()) {
      return false;
    }
    const SyncPoint& next = passed[1];
    cursor.arm(next, now + next.gap, next.actions.empty() ? next.eager_run : 0);
    return true;
  });

  const std::size_t fetched = needs_fetching(block) ? passed_eagerly_.size() : 0;
  const auto fetch = [&](std::size_t index, auto stage) {
    if (index < fetched) {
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
    compute_scalar(pe, std::exchange(end_op, 0));
    point = end_trace(site) ? enter_next_trace(site) : nullptr;
    if (point == nullptr) {
      return;
    }
  } while (point->queue == no_queue && can_run_ahead_to(pe, *point, sure_until));

  // A payload that is never sent is never seen.
  const bool sends_ahead = only_sends_data(*point) && can_run_ahead_to(pe, *point, sure_until);
  const unsigned run = sends_ahead || point->actions.empty() ? point->eager_run : 0;
  if (sends_ahead && run == 0) {
    cursor.note_payload_ready();
  }
  compute_scalar(pe, sends_ahead ? point->end_op : end_op);
  cursor.arm(*point, pe.position.origin() + point->beat, run);
}

/// Returns whether the planes are to take the core on from a node.
bool CoreRunner::end_trace(Site site) {
  Pe& pe = *site.pe();
  if (profiler_) [[unlikely]] {
    profiler_->end_trace(pe);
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
  return Cursor(site).enter(*next);
}

}  // namespace wse::fast
