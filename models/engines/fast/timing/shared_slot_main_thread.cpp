// The part of `SharedSlot` that takes the main thread through its issue list.

#include <algorithm>
#include <bit>

#include "models/engines/fast/timing/shared_slot.hpp"
#include "models/engines/fast/timing/trace_profiler.hpp"
#include "models/support/invariant.hpp"

namespace wse::fast {

/// Takes the main thread up to the last cycle before `end` that it has lost.
void SharedSlot::run_between_steals(Cycle end, const Context& context) {
  constexpr Cycles at_once = StreamPlanes::most_cycles_at_once;
  for (Cycle first = now_; first < end; first = first + at_once) {
    std::uint64_t stolen = context.alarms.streams.stolen_cycles(
        context.bit, first, static_cast<int>(std::min(end - first, at_once)));
    while (stolen != 0) {
      const int before = std::countr_zero(stolen);
      const int length = std::countr_one(stolen >> before);
      run_alone(first + before, context.profiler);
      lose_slot(length);
      stolen &= ~std::uint64_t{0} << (before + length);
    }
  }
}

/// For a main thread that is not waiting, and comes to no event.
void SharedSlot::lose_slot(int cycles) {
  pipeline_.beat(cycles - 1);
  const Hazard last = hazard();
  has_prepared_ |= !last || last.cause == Stall::store_to_load;
  pipeline_.beat();
  quiet_since_ = now_ = now_ + cycles;
  is_in_time_ = false;
}

/// For a main thread that is about to issue the first step of a run. If it stands at a milestone
/// just as it would have alone, it will do so at the later ones too.
void SharedSlot::skip_milestones(Cycle until, TraceProfiler* profiler) {
  const Milestone* const from = run_->milestone;
  const Milestone* const last = &trace_->issues.milestones.back();
  const Milestone* to = from;
  while (to != last && now_ + (to[1].beat - from->beat) < until) {
    ++to;
  }
  if (to == from) {
    return;
  }
  if (!is_in_time_) {
    pipeline_.normalise();
    is_in_time_ = pipeline_ == from->pipeline;
  }
  if (is_in_time_) {
    if (profiler != nullptr) {
      profiler->skip_milestones(at_, *trace_, *from, *to, now_);
    }
    counters_.busy += to->busy - from->busy;
    for (std::size_t index = 0; const Stall cause : hazard_stalls) {
      counters_.stalled[cause] += to->stalled[index] - from->stalled[index];
      ++index;
    }
    pipeline_ = to->pipeline;
    now_ = now_ + (to->beat - from->beat);
    run_ = &trace_->issues.runs[to->run];
  }
}

void SharedSlot::run_alone(Cycle until, TraceProfiler* profiler) {
  while (now_ < until) {
    const auto left = static_cast<int>(until - now_);
    if (const Hazard obstacle = held_ ? held_ : hazard()) {
      const int cycles = std::min(obstacle.beats, left);
      held_.beats -= held_ ? cycles : 0;
      has_prepared_ |= obstacle.cause == Stall::store_to_load;
      pipeline_.beat(cycles);
      stall(obstacle.cause, cycles, profiler);
      continue;
    }
    if (run_->milestone != nullptr && steps_taken_ == 0) {
      skip_milestones(until, profiler);
    }
    check_invariant(!run_->is_event, "an alarm comes no later than the next event");
    if (run_->kind == IssueRun::Kind::task_start) {
      take_steps(1);
      stall(Stall::task_switch, 1, profiler);
    } else {
      issue_main(std::min<Cycles>(run_->count - steps_taken_, until - now_), profiler);
    }
  }
  quiet_since_ = now_;
}

Hazard SharedSlot::hazard() const {
  static_assert(
      stalls_of_kind(StallKind::hazard) == EnumSet<Stall>{Stall::branch, Stall::task_switch,
                                                          Stall::divider, Stall::bank_conflict,
                                                          Stall::descriptor, Stall::dependency,
                                                          Stall::store_to_load, Stall::memory_port},
      "an issue list must say what a step does about this new hazard, unless it is a hold or a "
      "refill");
  if (const Hazard refilling = pipeline_.refilling()) {
    return refilling;
  }
  if (run_->kind != IssueRun::Kind::steps || steps_taken_ > 0) {
    return {};
  }
  if (const Hazard pending = pipeline_.operands_pending(*run_->instruction)) {
    return pending;
  }
  for (const ByteRange read : std::span(run_->reads).first(run_->read_count)) {
    if (pipeline_.is_storing(read)) {
      return {Stall::store_to_load, 1};
    }
  }
  return {};
}

void SharedSlot::issue_main(int steps, TraceProfiler* profiler) {
  if (profiler != nullptr) {
    profiler->on_issues(at_, now_, steps, 1, run_->pc);
  }
  now_ = now_ + steps;
  counters_.busy += steps;
  take_steps(steps);
}

/// Of the current run, with a beat after each.
void SharedSlot::take_steps(int steps) {
  const IssueRun& run = *run_;
  // Only the last few stores are still under way at the end.
  const int forgotten = std::max(steps - std::max<int>(run.store_latency, 1), 0);
  pipeline_.beat(forgotten);
  for (int step = steps_taken_ + forgotten; step < steps_taken_ + steps; ++step) {
    if (run.store_latency > 0) {
      const Address shift = step * run.written_stride;
      pipeline_.store({run.written.first + shift, run.written.end + shift}, run.store_latency);
    } else if (run.register_latency > 0) {
      pipeline_.write_register(run.result_register, run.register_latency);
    } else if (run.descriptor_latency > 0) {
      pipeline_.write_descriptor(run.result_descriptor, run.descriptor_latency);
    }
    if (run.refill) {
      pipeline_.refill(run.refill.cause, run.refill.beats);
    }
    pipeline_.beat();
  }
  held_ = run.hold;
  is_ready_ = has_prepared_ = false;
  steps_taken_ += steps;
  if (steps_taken_ == run.count) {
    ++run_;
    steps_taken_ = 0;
  }
}

void SharedSlot::stall(Stall cause, Cycles length, TraceProfiler* profiler) {
  if (profiler != nullptr) {
    profiler->on_stall(at_, now_, length, cause, run_->pc);
  }
  counters_.stalled[cause] += length;
  now_ = now_ + length;
}

}  // namespace wse::fast
