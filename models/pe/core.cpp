#include "models/pe/core.hpp"

#include <utility>

namespace wse {
namespace {

constexpr EnumSet<Stall> waits_for_others = stalls_of_kind(StallKind::wait);

int wavelets_awaited(const Operation& operation) {
  return std::max(operation.step_wavelets(), 1);
}

}  // namespace

Core::Core(CoreSetup setup, CoreState state, Cycle now)
    : parameters_(setup.parameters),
      fabric_(setup.fabric),
      code_(std::move(setup.code)),
      at_(setup.at),
      launch_(setup.launch),
      observer_(setup.observer),
      stall_(state.is_running() ? Stall::launch : Stall::halted),
      counted_until_(now),
      quiet_since_(state.is_running() && !state.wait ? std::max(setup.launch, now) : Cycle{0}),
      queues_(setup.at, setup.fabric, setup.observer),
      state_(std::move(state)) {}

Cycle Core::step(Cycle now) {
  if (has_stopped()) {
    return end_of_time;
  }
  if (now < launch_) {
    return launch_;
  }
  wake(now);
  if (state_.control.slot_held_for > 0) {
    --state_.control.slot_held_for;
    stall_ = state_.control.slot_hold;
    state_.control.pipeline.beat();
    return quiet_since_ = now + 1;
  }

  queues_.look_afresh({});
  queues_.forget_misses();
  try {
    Step step;
    if (run_cycle(survey_microthreads(), step) == Progress::waited) {
      return queues_.misses().first_change;
    }
  } catch (const Fault& fault) {
    take_fault(fault);
  }
  return has_stopped() ? end_of_time : now + 1;
}

void Core::wake(Cycle now) {
  settle(now);
  if (observer_ != nullptr && now == launch_) {
    observer_->on_launch(at_, now);
  }
}

void Core::settle(Cycle end) {
  if (end <= counted_until_) {
    return;
  }
  state_.counters.stalled[stall_] += end - counted_until_;
  if (observer_ != nullptr) {
    observer_->on_stall(at_, counted_until_, end - counted_until_, stall_, state_.control.pc);
  }
  counted_until_ = end;
}

Core::Rivals Core::survey_microthreads() {
  Rivals rivals;
  for (const MicrothreadId id : microthreads().running()) {
    const Operation& operation = microthreads()[id].operation;
    if (operation.remaining > 0 && is_stopped_by_fifo(operation, state_.control.descriptors)) {
      continue;
    }
    if (const Obstacle wait = fabric_obstacle(operation)) {
      rivals.wait = std::min(rivals.wait.value_or(*wait), *wait);
    } else {
      rivals.ready.insert(id);
    }
    if (queues_.take_doubt()) {
      rivals.unsure.insert(id);
    }
  }
  return rivals;
}

/// The issue slot must be free.
Core::Progress Core::run_cycle(const Rivals& rivals, Step& step) {
  const Cycle cycle = now();
  issuing_pc_ = state_.control.pc;
  std::optional<Tasks::Start> task;
  Obstacle obstacle;
  if (state_.scheduler.is_in_task) {
    obstacle = prepare_main(step);
  } else {
    task = tasks().next(queues_, microthreads().claims().inputs, cycle);
    obstacle = task ? Stall::task_switch : Stall::idle;
  }
  const bool main_is_unsure = queues_.take_doubt();
  const bool main_waits = obstacle && waits_for_others.contains(*obstacle);
  state_.wait.reset();
  if (main_waits && rivals.ready.empty()) {
    state_.wait = obstacle;
    // Where the main thread only waits for microthreads or tasks, theirs is the better reason.
    const bool rivals_explain = obstacle == Stall::microthread || obstacle == Stall::idle;
    stall_ = rivals_explain ? rivals.wait.value_or(*obstacle) : *obstacle;
    return Progress::waited;
  }

  const MicrothreadSet bidders = rivals.ready | rivals.unsure;
  const MicrothreadId rival = bidders.empty() ? MicrothreadId{} : microthreads().foremost(bidders);
  const bool rival_wins = !bidders.empty() && (obstacle || !main_outranks(rival));
  if (main_is_unsure || (rival_wins && rivals.unsure.contains(rival))) {
    return Progress::undecided;
  }

  main_is_outranked_ = rival_wins && !obstacle && main_stays_ready();
  quiet_since_ = cycle + 1;
  if (task) {
    start_task(*task);
  }
  if (obstacle && !rival_wins) {
    stall_ = *obstacle;
  } else if (parameters_.throttle && !state_.scheduler.throttle.allows_issue(parameters_, cycle)) {
    stall_ = Stall::throttle;
  } else if (rival_wins) {
    issue_microthread(rival, step);
  } else {
    issue_main(step);
  }
  if (!main_waits) {
    state_.control.pipeline.beat();
  }
  return Progress::worked;
}

Core::Obstacle Core::prepare_main(Step& step) {
  if (const Hazard refilling = state_.control.pipeline.refilling()) {
    return refilling.cause;
  }
  const DecodedInstruction& instruction = code_->fetch(state_.control.pc);
  if (const Hazard pending = state_.control.pipeline.operands_pending(instruction)) {
    return pending.cause;
  }
  return instruction.is_data_instruction() ? prepare_operation(instruction, step)
                                           : prepare_control(instruction, step);
}

/// A microthread can fill or empty a FIFO, or change the size of a descriptor in memory.
bool Core::main_stays_ready() const {
  const std::optional<Operation>& operation = state_.control.operation;
  return operation ? operation->claims.fifos.empty()
                   : code_->fetch(pc()).spec->action != Action::load_descriptor;
}

void Core::start_task(const Tasks::Start& start) {
  const Address handler = tasks().begin(start);
  if (start.queue) {
    const Word payload = queues_.receive(*start.queue, now(), state_.counters).payload;
    write_register(0, start.is_control ? control_word::data(payload) : payload);
  }
  state_.scheduler.is_in_task = true;
  state_.control.pc = handler;
  state_.control.pipeline.refill(Stall::task_switch, parameters_.task_switch_cycles);
  if (observer_ != nullptr) {
    observer_->on_task_start(at_, now(), start.task, start.is_control);
  }
}

Core::Obstacle Core::fabric_obstacle(const Operation& operation) {
  int wavelets = operation.step_wavelets();
  for (const QueueId queue : operation.claims.inputs) {
    for (int ahead = 0; ahead < wavelets; ++ahead) {
      if (!queues_.has_wavelet(queue, now(), ahead)) {
        return Stall::input_empty;
      }
      wavelets = ends_at(operation, queue, ahead) ? ahead : wavelets;
    }
  }
  for (const QueueId queue : operation.claims.outputs) {
    if (wavelets > 0 && !queues_.has_room(queue, now(), wavelets - 1)) {
      return Stall::output_full;
    }
  }
  return std::nullopt;
}

Core::Obstacle Core::store_obstacle(const Step& step) const {
  for (int read = 0; read < step.read_count; ++read) {
    if (state_.control.pipeline.is_storing(step.reads[read])) {
      return Stall::store_to_load;
    }
  }
  return std::nullopt;
}

void Core::issue_main(const Step& step) {
  const Address pc = state_.control.pc;
  if (!state_.control.operation) {
    issue_control(code_->fetch(pc), step);
  } else if (state_.scheduler.pending_launch) {
    launch_microthread();
    count_issue({pc, std::nullopt, false, step});
  } else {
    if (step.elements == 0 && state_.control.operation->remaining > 0 &&
        !is_stopped_by_fifo(*state_.control.operation, state_.control.descriptors)) {
      take_ending_control(*state_.control.operation);
    }
    finish_main_step(step, execute_step(*state_.control.operation, step, state_.registers));
  }
}

void Core::issue_control(const DecodedInstruction& instruction, const Step& step) {
  const Address pc = state_.control.pc;
  execute_control(instruction, step);
  if (!step.written.empty()) {
    state_.control.pipeline.store(step.written, parameters_.store_to_load_cycles);
  }
  count_issue({pc, std::nullopt, true, step});
}

/// All that follows once a step of the main thread's operation has been computed.
void Core::finish_main_step(const Step& step, bool completes) {
  const Address pc = state_.control.pc;
  const Operation& operation = *state_.control.operation;
  Pipeline& pipeline = state_.control.pipeline;
  if (const Operation::Operand& result = operation.operands[0];
      result.kind == DescriptorKind::none) {
    pipeline.write_register(
        static_cast<RegisterId>(result.number),
        step.hold_cycles + latency_cycles(parameters_, operation.spec().latency));
  } else if (!step.written.empty()) {
    pipeline.store(step.written, step.hold_cycles + parameters_.store_to_load_cycles);
  }
  if (completes) {
    state_.control.operation.reset();
    state_.control.pc += instruction_bytes;
  }
  count_issue({pc, std::nullopt, completes, step});
}

void Core::issue_microthread(MicrothreadId id, Step& step) {
  Microthread& thread = microthreads()[id];
  issuing_pc_ = thread.operation.pc;
  const int elements = elements_before_control(thread.operation);
  if (elements == 0 && thread.operation.remaining > 0) {
    thread.operation.remaining = 0;
    if (take_ending_control(thread.operation)) {
      thread.launch.completion = Launch::Completion::none;
    }
  }
  plan_step(parameters_, thread.operation, elements, state_.control.descriptors,
            space_of(code_->fetch(issuing_pc_), thread.launch.arguments), step);
  const bool completes = execute_step(thread.operation, step, thread.registers);
  microthreads().took_turn(id);
  if (completes) {
    microthreads().finish(id, tasks());
  }
  count_issue({issuing_pc_, number(id), completes, step});
}

void Core::count_issue(const Issue& issue) {
  const Cycle cycle = now();
  ++state_.counters.busy;
  state_.counters.instructions += issue.completes ? 1 : 0;
  state_.counters.memory_bytes_read += issue.step.bytes_read;
  state_.counters.memory_bytes_written += issue.step.bytes_written;
  counted_until_ = cycle + 1;
  state_.control.slot_held_for = issue.step.hold_cycles;
  state_.control.slot_hold = issue.step.hold_cause;
  if (parameters_.throttle) {
    state_.scheduler.throttle.pay(parameters_, issue.step.bytes_read, issue.step.bytes_written);
  }
  if (observer_ != nullptr) {
    observer_->on_issue(at_, cycle, issue);
  }
}

void Core::take_fault(const Fault& fault) {
  state_.fault = fault;
  state_.control.pc = issuing_pc_;
  quiet_since_ = now() + 1;
  stop(CoreStatus::State::faulted);
}

void Core::stop(CoreStatus::State state) {
  state_.run_state = state;
  state_.stopped_at = now();
  state_.wait.reset();
  stall_ = Stall::halted;
}

CoreState Core::state(Cycle now) const {
  CoreState state = state_;
  state.counters.stalled[stall_] += std::max<Cycles>(now - counted_until_, 0);
  if (state.run_state == CoreStatus::State::halted) {
    return halted_core(std::move(state.memory), state.counters, state.control.pc, state.stopped_at);
  }
  state.control.normalise();
  return state;
}

Wait Core::wait_of(const Operation& operation, Stall cause) const {
  if (cause == Stall::input_empty) {
    return {Wait::For::wavelet, operation.pc,
            queues_.input_colors(
                queues_.starved(operation.claims.inputs, wavelets_awaited(operation)))};
  }
  if (cause == Stall::output_full) {
    return {Wait::For::room, operation.pc, queues_.output_colors(operation.claims.outputs)};
  }
  return {Wait::For::fifo, operation.pc};
}

CoreStatus Core::status() const {
  CoreStatus status{state_.run_state, state_.control.pc, state_.stopped_at, state_.fault};
  if (has_stopped()) {
    return status;
  }

  if (state_.wait == Stall::idle) {
    const QueueSet free_inputs = queues_.bound_inputs() - microthreads().claims().inputs;
    status.waits.push_back(
        {Wait::For::task, state_.control.pc, queues_.input_colors(tasks().listening(free_inputs))});
  } else if (state_.wait == Stall::microthread) {
    status.waits.push_back({Wait::For::microthread, state_.control.pc});
  } else if (state_.wait && state_.control.operation) {
    status.waits.push_back(wait_of(*state_.control.operation, *state_.wait));
  } else if (state_.wait == Stall::output_full) {
    const QueueSet outputs =
        queues_named(code_->fetch(state_.control.pc), state_.control.descriptors).outputs;
    status.waits.push_back({Wait::For::room, state_.control.pc, queues_.output_colors(outputs)});
  }

  for (const MicrothreadId id : microthreads().running()) {
    const Operation& operation = microthreads()[id].operation;
    if (is_stopped_by_fifo(operation, state_.control.descriptors)) {
      status.waits.push_back(wait_of(operation, Stall::microthread));
    } else if (!queues_.starved(operation.claims.inputs, wavelets_awaited(operation)).empty()) {
      status.waits.push_back(wait_of(operation, Stall::input_empty));
    } else if (!queues_.congested(operation.claims.outputs, wavelets_awaited(operation)).empty()) {
      status.waits.push_back(wait_of(operation, Stall::output_full));
    } else {
      continue;
    }
    status.waits.back().microthread = number(id);
  }
  return status;
}

}  // namespace wse
