// The rules of `Core::run_cycle`, for threads whose steps are known beforehand.

#include "models/engines/fast/timing/shared_slot.hpp"

#include <algorithm>
#include <bit>

#include "models/support/invariant.hpp"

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
    if (context.profiler != nullptr) {
      context.profiler->add_to_instruction(at_, ops_[id]->operation.pc, std::nullopt, issued);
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
    quiet_since_ = streams.stolen(now - 1).test(context.bit) ? now : now_;
    return;
  }
  if (steals == now - now_) {
    lose_slot(steals);
  } else {
    run_between_steals(now, context);
  }
}

/// Takes the main thread up to the last cycle before `end` that it has lost.
void SharedSlot::run_between_steals(Cycle end, const Context& context) {
  constexpr Cycles at_once = 63;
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

/// For a main thread that is about to issue the first step of a run. If it stands at a milestone
/// just as it would have alone, it will do so at the later ones too.
void SharedSlot::skip_milestones(Cycle until) {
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
    counters_.busy += to->busy - from->busy;
    for (std::size_t index = 0; const Stall cause : Milestone::hazards) {
      counters_.stalled[cause] += to->stalled[index] - from->stalled[index];
      ++index;
    }
    pipeline_ = to->pipeline;
    now_ = now_ + (to->beat - from->beat);
    run_ = &trace_->issues.runs[to->run];
  }
}

void SharedSlot::run_alone(Cycle until, Profiler* profiler) {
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
    if (run_->milestone != nullptr && steps_taken_ == 0 && profiler == nullptr) {
      skip_milestones(until);
    }
    check_invariant(!run_->is_event, "an alarm comes no later than the next event");
    if (run_->kind == Kind::task_start) {
      take_steps(1);
      stall(Stall::task_switch, 1, profiler);
    } else {
      issue_main(std::min<Cycles>(run_->count - steps_taken_, until - now_), profiler);
    }
  }
  quiet_since_ = now_;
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
  if (run_->kind != Kind::steps || steps_taken_ > 0) {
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

void SharedSlot::issue_main(int steps, Profiler* profiler) {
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

void SharedSlot::stall(Stall cause, Cycles length, Profiler* profiler) {
  if (profiler != nullptr) {
    profiler->on_stall(at_, now_, length, cause, run_->pc);
  }
  counters_.stalled[cause] += length;
  now_ = now_ + length;
}

}  // namespace wse::fast
