#include "models/engines/fast/timing/cursor.hpp"

#include <algorithm>

#include "models/engines/fast/timing/threads.hpp"
#include "models/support/invariant.hpp"

namespace wse::fast {

const SyncPoint& Cursor::next_sync_point() const {
  const Planes& planes = site_.planes();
  int left = 0;
  if (!planes.repeat_rules.empty()) {
    for (int digit = 0; digit < run_digits; ++digit) {
      left |= static_cast<int>(planes.run_left[digit].test(site_.bit)) << digit;
    }
  }
  return *(slot() - left);
}

std::optional<Stall> Cursor::wait() const {
  if (site_.planes().starved.test(site_.bit)) {
    return site_.planes().starts_task.test(site_.bit) ? Stall::idle : Stall::input_empty;
  }
  return site_.planes().blocked.test(site_.bit) ? std::optional(Stall::output_full) : std::nullopt;
}

Cycle Cursor::origin(Cycle now) const {
  const std::optional<Cycle> due = wait() ? now : site_.planes().timing_wheel.find(site_.bit, now);
  return due ? *due - next_sync_point().beat : position().origin_;
}

void Cursor::check(Cycle now) const {
  const Planes& planes = site_.planes();
  const Pe& pe = *site_.pe();
  const bool is_due = planes.timing_wheel.find(site_.bit, now).has_value();
  if (pe.trace() == nullptr || pe.shares_slot) {
    check_invariant(!is_due && !wait(), "the planes move only cores that are alone on a trace");
    return;
  }
  check_invariant(!pe.interpreted, "a core is either on a trace or interpreted");
  check_invariant(!is_due || !wait(), "a core that waits is not due");
  const SyncPoint* next = &next_sync_point();
  const std::vector<SyncPoint>& all = pe.trace()->sync_points;
  check_invariant(next >= all.data() && slot() <= &all.back(),
                  "the next sync point is of the trace");
  if (is_due || wait()) {
    check_invariant(next->queue == no_queue || planes.needs[next->queue].test(site_.bit),
                    "the planes know the queue of the next sync point");
    check_invariant(origin(now) >= position().origin_, "waits only make a core later");
  }
}

const SyncPoint& Cursor::awaited_sync_point() const {
  const Planes& planes = site_.planes();
  const bool has_gone_on =
      !planes.blocked.test(site_.bit) && !planes.passed_sync_point.test(site_.bit);
  return *(&next_sync_point() - (has_gone_on ? 1 : 0));
}

void Cursor::place(const Trace& trace, Cycle origin) const {
  position().trace_ = &trace;
  position().origin_ = origin;
  slot() = trace.sync_points.data();
}

void Cursor::launch() const {
  load_pattern();
  arm(*slot(), position().origin_ + slot()->beat, 0);
}

void Cursor::begin_wait(Stall cause) const {
  Planes& planes = site_.planes();
  check_invariant(slot()->beat == 0, "a core that waits has no hazard before it");
  (cause == Stall::output_full ? planes.blocked : planes.starved).set(site_.bit);
  planes.has_blocked_cores |= cause == Stall::output_full;
  keep_waiting(planes);
}

void Cursor::arm_task_start(const SyncPoint& sync_point) const {
  Planes& planes = site_.planes();
  planes.starts_task.set(site_.bit);
  planes.has_task_starts = true;
  if (!sync_point.actions.contains(SyncAction::choose)) {
    return;
  }
  const Tasks::Candidates& candidates = *position().trace_->candidates;
  for (const QueueId queue : candidates.queues) {
    planes.needs[input_queue(number(queue))].set(site_.bit);
    planes.needed.insert(input_queue(number(queue)));
  }
  planes.has_activated_task.assign(site_.bit, candidates.activated.has_value());
}

Choice Cursor::choice_made(Cycle now) const {
  for (const QueueId queue : position().trace_->candidates->queues) {
    if (site_.planes().queue(input_queue(number(queue))).moves(now).test(site_.bit)) {
      return queue;
    }
  }
  return std::nullopt;
}

void Cursor::share_slot() const {
  Pe& pe = *site_.pe();
  std::unique_ptr<Block::SharedSlots>& shared = site_.block.shared;
  if (!shared) {
    shared = std::make_unique<Block::SharedSlots>(site_.planes());
  }
  if (!pe.threads) {
    pe.threads = std::make_unique<Threads>(pe);
  }
  shared->slots[site_.bit] = &pe.threads->slot;
  ++shared->count;
  pe.shares_slot = true;
  site_.slot().begin(position().trace_->to->state.control, position().origin_);
}

void Cursor::stop_sharing_slot() const {
  site_.slot().end(site_.slot_context());
  --site_.block.shared->count;
  site_.pe()->shares_slot = false;
}

void Cursor::jump(Cycles beats, Cycle now) const {
  Pe& pe = *site_.pe();
  while (beats >= pe.trace()->beats) {
    beats -= pe.trace()->beats;
    skip_to_next_trace();
  }
  position().origin_ = now - beats;
  load_pattern();
  const SyncPoint& next =
      *std::ranges::lower_bound(pe.trace()->sync_points, beats, {}, &SyncPoint::beat);
  arm(next, position().origin_ + next.beat, next.run);
}

void Cursor::disarm(Planes& planes, const Plane& cores) {
  for (Plane& plane : planes.needs) {
    plane = plane - cores;
  }
  for (Plane& plane : planes.needs_several) {
    plane = plane - cores;
  }
  for (Plane& plane : planes.run_left) {
    plane = plane - cores;
  }
  planes.starts_task = planes.starts_task - cores;
  planes.has_activated_task = planes.has_activated_task - cores;
  planes.only_arms = planes.only_arms - cores;
  planes.timing_wheel.cancel(cores);
}

void Cursor::end_waits(Planes& planes, const Plane& cores) {
  planes.starved = planes.starved - cores;
  planes.blocked = planes.blocked - cores;
}

void Cursor::end_runs(Block& block) {
  for_each_core(block, [](Site site) {
    if (const Cursor cursor(site); site.pe()->trace() != nullptr && !site.pe()->shares_slot) {
      cursor.slot() = &cursor.next_sync_point();
    }
  });
  block.planes.run_left = {};
}

void Cursor::count_in_full(Pe& pe) {
  pe.counts.empty_into(pe.counters);
  pe.counters += pe.trace()->counters;
}

void Cursor::change_pattern(Site site) {
  TracePosition& position = site.pe()->position;
  position.pattern_ = position.trace_->pattern;
  const RepeatPattern& pattern = *position.pattern_;
  std::vector<RepeatRulePlane>& all = site.block.planes.repeat_rules;
  std::erase_if(all, [&](RepeatRulePlane& each) {
    const bool is_left = each.cores.test(site.bit) && std::ranges::count(pattern, each.rule) == 0;
    if (is_left) {
      each.cores.reset(site.bit);
    }
    return is_left && !each.cores.any();
  });
  for (const RepeatRule rule : pattern) {
    auto found = std::ranges::find(all, rule, &RepeatRulePlane::rule);
    if (found == all.end()) {
      found = all.insert(found, {.rule = rule});
    }
    found->cores.set(site.bit);
  }
}

}  // namespace wse::fast
