// The rules of `Core::run_cycle`, for threads whose steps are known beforehand.

#include "models/engines/fast/timing/shared_slot.hpp"

#include <algorithm>

#include "models/engines/fast/timing/trace_profiler.hpp"

namespace wse::fast {
namespace {

using Kind = IssueRun::Kind;

/// The first of the two queues that is not ready for so many wavelets, if any.
Demand lacking(CoreQueue first, CoreQueue second, std::uint8_t wavelets,
               const SharedSlot::Context& context) {
  if (!context.alarms.is_ready({first, wavelets}, context.bit)) {
    return {first, wavelets};
  }
  return context.alarms.is_ready({second, wavelets}, context.bit) ? Demand{}
                                                                  : Demand{second, wavelets};
}

Stall wait_for(Demand demand) {
  return is_input_queue(buffer_of(demand.queue)) ? Stall::input_empty : Stall::output_full;
}

void watch(Demand& watched, Demand demand, const SharedSlot::Context& context) {
  if (watched == demand) {
    return;
  }
  if (watched.queue != no_queue) {
    context.alarms.watch(watched, context.bit, false);
  }
  if (demand.queue != no_queue) {
    context.alarms.watch(demand, context.bit, true);
  }
  watched = demand;
}

CoreQueueSet set_of(CoreQueue first, CoreQueue second) {
  return CoreQueueSet::from_bits(1U << number(first) | 1U << number(second));
}

}  // namespace

void SharedSlot::begin(const ControlState& control, Cycle now) {
  now_ = quiet_since_ = now;
  pipeline_ = control.pipeline;
  held_ = {control.slot_hold, control.slot_held_for};
}

void SharedSlot::launch(const AsyncOp& op, const Context& context) {
  Thread& thread = threads_[op.launch.id];
  thread = {thread.elements_issued,
            static_cast<std::uint16_t>(op.length()),
            op.input,
            op.output,
            static_cast<std::uint8_t>(op.operation.width),
            {},
            op.launch.priority};
  watch(thread.watched, thread.first_demand(), context);
  ops_[op.launch.id] = &op;
  running_.insert(op.launch.id);
}

void SharedSlot::enter(const Trace& trace, const Context& context) {
  trace.list_issues_once();
  trace_ = &trace;
  run_ = trace.issues.runs.data();
  wait_.reset();
  is_in_time_ = false;
  context.alarms.cancel_alarm(context.bit, now_);
}

void SharedSlot::end(const Context& context) {
  context.alarms.cancel_alarm(context.bit, now_);
  watch(watched_by_main_, {}, context);
  for (const MicrothreadId id : std::exchange(running_, {})) {
    watch(threads_[id].watched, {}, context);
  }
  wait_.reset();
  steps_taken_ = 0;
  is_ready_ = has_prepared_ = false;
}

/// Microthreads only delay the main thread, so an alarm that is set stays early enough. It is put
/// off where it might otherwise be the next thing to wake the core.
void SharedSlot::set_alarm(const Context& context, bool may_stream) {
  if (may_stream && can_stream()) {
    start_streaming(context);
  }
  if (is_streaming_ || running_.empty()) {
    context.alarms.cancel_alarm(context.bit, now_);
  }
  if (wait_ || context.alarms.has_alarm(context.bit, now_)) {
    return;
  }
  int cycles = std::max({held_.beats, hazard().beats, 0});
  if (!run_->is_event) {
    cycles += run_->count - 1 - steps_taken_ + run_->cycles_to_event;
  } else if (run_->kind == Kind::end) {
    // The end is dealt with in the last cycle before it.
    --cycles;
  }
  context.alarms.set_alarm(context.bit, now_, now_ + cycles, running_.empty());
}

bool SharedSlot::is_at_end() const {
  if (run_->kind == Kind::join) {
    return (trace_->retired & running_).empty();
  }
  return run_->kind == Kind::end &&
         (!trace_->issues.has_tail || (!held_ && !pipeline_.refilling()));
}

bool SharedSlot::is_in_time_with(const ControlState& control) const {
  Pipeline pipeline = pipeline_;
  pipeline.normalise();
  return held_.beats == control.slot_held_for && (!held_ || held_.cause == control.slot_hold) &&
         pipeline == control.pipeline;
}

void SharedSlot::copy_timing_to(CoreState& state) const {
  state.control.pipeline = pipeline_;
  state.control.slot_held_for = held_.beats;
  state.control.slot_hold = held_.cause;
  state.wait = quiet_since_ < now_ ? wait_ : std::nullopt;
}

bool SharedSlot::can_stream() const {
  // For fewer, it is not worth the setting up.
  constexpr int least_elements = 4;
  if (running_.empty() || held_) {
    return false;
  }
  const Priority priority = threads_[running_.front()].priority;
  int elements = 0;
  for (const MicrothreadId id : running_) {
    const Thread& thread = threads_[id];
    if (thread.priority != priority || (thread.input != no_queue && thread.output != no_queue)) {
      return false;
    }
    elements += thread.elements_left;
  }
  return elements >= least_elements && (wait_ || (run_->yields_to && priority >= *run_->yields_to));
}

/// A microthread's last step is not among its quota, since much follows from it. Nor is its last
/// full one, which tells of the quota's end by finding as many wavelets as the others.
void SharedSlot::start_streaming(const Context& context) {
  for (const MicrothreadId id : running_) {
    Thread& thread = threads_[id];
    thread.quota = std::clamp(thread.elements_left / thread.width - 1, 0, StreamPlanes::most_quota);
    context.alarms.streams.grant(context.bit, id, thread.first_demand(), thread.quota, last_turn_);
    context.alarms.watch(thread.watched, context.bit, false);
  }
  context.alarms.streams.start(context.bit);
  is_streaming_ = true;
}

void SharedSlot::stop_streaming(Cycle now, const Context& context) {
  if (!std::exchange(is_streaming_, false)) {
    return;
  }
  StreamPlanes& streams = context.alarms.streams;
  streams.stop(context.bit);
  int steals = 0;
  MicrothreadId last = last_turn_;
  for (const MicrothreadId id : running_) {
    Thread& thread = threads_[id];
    const int issued = thread.quota - streams.take_back(context.bit, id, thread.first_demand());
    thread.elements_left -= issued * thread.width;
    thread.elements_issued += issued * thread.width;
    steals += issued;
    if (TraceProfiler* profiler = context.profiler) {
      profiler->add_to_instruction(profiler->account_of(at_), ops_[id]->operation.pc, std::nullopt,
                                   issued);
    }
    last = streams.comes_first(context.bit, id) ? last : id;
    context.alarms.watch(thread.watched, context.bit, true);
  }
  if (steals == 0) {
    return;
  }
  last_turn_ = last;
  counters_.busy += steals;
  if (wait_) {
    // It makes no difference which cycles of the wait they have taken, but for the last.
    now_ = now_ + steals;
    quiet_since_ = streams.stolen_cycles(context.bit, now - 1, 1) != 0 ? now : now_;
    return;
  }
  if (steals == now - now_) {
    lose_slot(steals);
  } else {
    run_between_steals(now, context);
  }
}

void SharedSlot::catch_up(Cycle now, const Context& context) {
  stop_streaming(now, context);
  if (now_ >= now) {
    return;
  }
  if (wait_) {
    stall(cause_of_wait(), now - now_, context.profiler);
  } else {
    run_alone(now, context.profiler);
  }
}

SharedSlot::Passage SharedSlot::step(Cycle now, const Context& context) {
  catch_up(now, context);
  if (held_) {
    run_alone(now + 1, context.profiler);
    return {};
  }

  const MicrothreadSet ready = survey_microthreads(context);
  const Obstacle obstacle = is_ready_ ? std::nullopt : prepare_main(context);
  if (wait_ && ready.empty()) {
    stall(cause_of_wait(), 1, context.profiler);
    return {};
  }
  quiet_since_ = now + 1;

  Passage passage;
  const auto priority_of = [this](MicrothreadId id) { return threads_[id].priority; };
  if (!ready.empty()) {
    const MicrothreadId rival = foremost_of(ready, last_turn_, priority_of);
    if (obstacle || priority_of(rival) > run_->priority) {
      passage.microthread = rival;
      passage.queues = set_of(threads_[rival].input, threads_[rival].output);
      passage.elements = threads_[rival].step_elements();
    }
  }
  // A task starts without the issue slot.
  const bool starts_task = run_->kind == Kind::task_start && !wait_;
  if (const SyncPoint* point = run_->sync_point;
      point != nullptr && (starts_task || (!obstacle && !passage.microthread))) {
    passage.sync_point = point;
  }

  if (!obstacle && !passage.microthread) {
    issue_main(1, context.profiler);
    return passage;
  }
  is_ready_ = !obstacle;
  if (starts_task) {
    take_steps(1);
  } else if (!wait_) {
    pipeline_.beat();
  }
  if (passage.microthread) {
    issue_microthread(*passage.microthread, context);
  } else {
    stall(*obstacle, 1, context.profiler);
  }
  return passage;
}

MicrothreadSet SharedSlot::survey_microthreads(const Context& context) {
  MicrothreadSet ready;
  for (const MicrothreadId id : running_) {
    Thread& thread = threads_[id];
    const Demand missing = lacking(thread.input, thread.output, thread.step_elements(), context);
    if (missing.queue == no_queue) {
      ready.insert(id);
    }
    if (thread.input != no_queue && thread.output != no_queue) {
      watch(thread.watched, missing.queue != no_queue ? missing : thread.first_demand(), context);
    }
  }
  return ready;
}

/// An obstacle that is a wait is also left in `wait_`.
SharedSlot::Obstacle SharedSlot::prepare_main(const Context& context) {
  wait_.reset();
  if (const Hazard pending = hazard()) {
    has_prepared_ |= pending.cause == Stall::store_to_load;
    return pending.cause;
  }
  if (run_->kind == Kind::join) {
    wait_ = trace_->from->state.tasks.is_in_task ? Stall::microthread : Stall::idle;
    return wait_;
  }
  const bool is_task_start = run_->kind == Kind::task_start;
  has_prepared_ = !is_task_start;
  if (const SyncPoint* point = run_->sync_point) {
    watch(watched_by_main_, lacking(point->queue, point->second_queue, point->wavelets, context),
          context);
    if (watched_by_main_.queue != no_queue) {
      wait_ = is_task_start ? Stall::idle : wait_for(watched_by_main_);
      return wait_;
    }
  }
  return is_task_start ? Obstacle(Stall::task_switch) : std::nullopt;
}

/// Where the main thread only waits for microthreads or tasks, theirs is the better reason.
Stall SharedSlot::cause_of_wait() const {
  Stall cause = *wait_;
  if (cause == Stall::microthread || cause == Stall::idle) {
    for (const MicrothreadId id : running_) {
      cause = std::min(cause, wait_for(threads_[id].watched));
    }
  }
  return cause;
}

void SharedSlot::issue_microthread(MicrothreadId id, const Context& context) {
  Thread& thread = threads_[id];
  if (context.profiler != nullptr) {
    context.profiler->on_issues(at_, now_, 1, 1, ops_[id]->operation.pc);
  }
  now_ = now_ + 1;
  ++counters_.busy;
  last_turn_ = id;
  is_in_time_ = false;
  thread.elements_issued += thread.step_elements();
  thread.elements_left -= thread.step_elements();
  if (thread.elements_left == 0) {
    running_.erase(id);
    watch(thread.watched, {}, context);
    counters_ += ops_[id]->all_events;
  } else if (thread.elements_left < thread.width) {
    watch(thread.watched, thread.first_demand(), context);
  }
}

}  // namespace wse::fast
