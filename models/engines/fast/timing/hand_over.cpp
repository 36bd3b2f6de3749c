#include "models/engines/fast/timing/hand_over.hpp"

#include <algorithm>
#include <utility>

#include "models/engines/fast/timing/counting.hpp"
#include "models/engines/fast/timing/cursor.hpp"
#include "models/engines/fast/timing/threads.hpp"
#include "models/engines/fast/values/scalar.hpp"

namespace wse::fast {
namespace {

/// Why a core can be on no trace, whatever its code does; empty if it can.
std::string_view lasting_obstacle(const Pe& pe, const CoreParameters& core) {
  if (pe.is_watched) {
    return ".print or .assert";
  }
  // Its stalls hang on real time, so they cannot be worked out in advance.
  return core.throttle ? "the throttle" : "";
}

/// For a trace that a core cannot take.
std::string_view obstacle_of(const Trace* trace) {
  if (trace != nullptr && trace->candidates) {
    return "several tasks that may start just after a microthread";
  }
  return trace != nullptr ? trace->obstacle
                          : "code that goes too many different ways to be worth recording";
}

/// Cores that left a trace at the same instruction try to go back at the same one, and so share
/// their traces again. Each failure doubles the wait.
void put_off_return(Pe& pe) {
  constexpr std::int64_t first_wait = 8;
  pe.instructions_before_return = std::max(2 * pe.instructions_before_return, first_wait);
  Core& core = pe.interpreted->core();
  core.pause_at_instruction(core.counters().instructions + pe.instructions_before_return);
}

void note_interpreted(Site site, Cycle cycle, std::optional<Address> pc, std::string_view reason) {
  // To go back and leave again costs the host about as much as to interpret so many cycles.
  constexpr Cycles worthwhile_stay = 2000;
  Pe& pe = *site.pe();
  if (cycle - pe.returned_at >= worthwhile_stay) {
    pe.instructions_before_return = 0;
  }
  put_off_return(pe);
  ++site.block.interpreted_count;
  note_first(site.block.first_interpreted, {cycle, pe.at, pc, reason});
}

/// Of a core that stands at a point of its trace, or with a default point, at a node. Its counters
/// are those from the trace's start.
CoreState state_at(Site site, const TracePoint& point, RegisterSet known, Memory memory) {
  CoreState state{.memory = std::move(memory),
                  .registers = site.pe()->registers,
                  .control = point.control,
                  .scheduler = {point.tasks},
                  .counters = point.counters};
  if (const Threads* threads = site.pe()->threads.get()) {
    state.scheduler.microthreads.took_turn(threads->slot.last_turn());
  }
  for (const RegisterId id : known) {
    state.registers[number(id)] = point.registers[number(id)];
  }
  return state;
}

/// Completes the state of a core that shares its slot, from that of a main thread that was alone.
void add_microthreads(Site site, const NodeState& node, CoreState& state, Cycle now) {
  Pe& pe = *site.pe();
  SharedSlot& slot = site.slot();
  state.counters = events_of(state.counters);
  state.counters += counters_before(site, now);
  slot.copy_timing_to(state);

  Microthreads& microthreads = state.scheduler.microthreads;
  microthreads.took_turn(slot.last_turn());
  for (const MicrothreadId id : node.outstanding.ids()) {
    const AsyncOp& op = node.outstanding[id];
    Operation operation = op.operation;
    operation.remaining = slot.elements_left(id);
    if (operation.remaining == 0) {
      op.launch.complete(state.scheduler.tasks);
      continue;
    }
    const int done = op.length() - operation.remaining;
    operation.has_issued = done > 0;
    microthreads.start(op.launch, operation, pe.threads->values[id].registers());
    op.place_walks(done, state.control.descriptors);
    state.counters += op.events(done);
  }

  const CoreSetup& setup = node.program->setup;
  ControlState& control = state.control;
  if (slot.has_prepared() && !control.operation &&
      setup.code->fetch(control.pc).is_data_instruction()) {
    start_operation(setup.parameters, setup.code->fetch(control.pc), control.pc,
                    control.descriptors, Queues({}, setup.fabric, nullptr), {},
                    control.operation.emplace());
  }
}

void count_halted_cycles(Counters& counters, Cycle now) {
  counters.stalled[Stall::halted] += number(now) - counters.busy - counters.total_stalled();
}

}  // namespace

void HandOver::load(Site site) {
  Pe& pe = *site.pe();
  const CoreSetup setup = loader_.core_setup(pe.at);
  pe.memory = loader_.initial_memory(pe.at);
  const std::string_view obstacle = lasting_obstacle(pe, setup.parameters);
  const Trace* trace = obstacle.empty() ? trace_cache_.trace_for(trace_cache_.start_of(setup),
                                                                 pe.registers, pe.memory)
                                        : nullptr;
  if (place_on_trace(site, trace, setup.launch)) {
    pe.counters.stalled[Stall::launch] = number(setup.launch);
  } else {
    add_interpreted_core(site, {.memory = std::move(pe.memory)}, Cycle{0});
    obstacle.empty() ? note_interpreted(site, setup.launch, 0, obstacle_of(trace))
                     : note_interpreted(site, setup.launch, std::nullopt, obstacle);
  }
  site.block.launches.push_back({setup.launch, site.bit});
  site.block.running_foreground += pe.is_background ? 0 : 1;
}

void HandOver::restore(Site site, const CoreState& state, Cycle now) {
  Pe& pe = *site.pe();
  if (!state.is_running()) {
    add_interpreted_core(site, state, now);
    dismiss_if_halted(pe);
    return;
  }

  const CoreSetup setup = loader_.core_setup(pe.at);
  const Cycle start = std::max(now, setup.launch);
  if (const std::string_view obstacle = resume_on_trace(site, state, start); obstacle.empty()) {
    pe.counters.stalled[Stall::launch] += start - now;
  } else {
    add_interpreted_core(site, state, now);
    note_interpreted(site, start, state.control.pc, obstacle);
  }

  site.block.running_foreground += pe.is_background ? 0 : 1;
  if (now <= setup.launch) {
    site.block.launches.push_back({start, site.bit});
    return;
  }
  launch(site, now);
  if (pe.trace() != nullptr && state.wait) {
    Cursor(site).begin_wait(*state.wait);
  }
}

bool HandOver::return_to_trace(Site site, Cycle now) {
  Pe& pe = *site.pe();
  if (!trace_cache_.is_recording() ||
      !resume_on_trace(site, pe.interpreted->core().state(now), now).empty()) {
    put_off_return(pe);
    return false;
  }
  pe.interpreted.reset();
  pe.returned_at = now;
  --site.block.interpreted_count;
  Cursor(site).launch();
  return true;
}

/// Gives what stands in the way, or nothing once the core is placed.
std::string_view HandOver::resume_on_trace(Site site, const CoreState& state, Cycle start) {
  Pe& pe = *site.pe();
  const CoreSetup setup = loader_.core_setup(pe.at);
  if (const std::string_view obstacle = lasting_obstacle(pe, setup.parameters); !obstacle.empty()) {
    return obstacle;
  }
  if (!state.scheduler.microthreads.running().empty()) {
    return "a microthread that was running when the run was taken up";
  }
  // It ends a receive early, which no trace foresees.
  if (site.block.ramp_tokens[site.bit] > 0) {
    return control_wavelet;
  }
  const Trace* trace =
      trace_cache_.trace_for(trace_cache_.node_at(setup, state), state.registers, state.memory);
  if (!place_on_trace(site, trace, start)) {
    return obstacle_of(trace);
  }
  pe.memory = state.memory;
  pe.pages.forget();
  pe.next_op = 0;
  pe.registers = state.registers;
  pe.counters = state.counters;
  if (const MicrothreadId last = state.scheduler.microthreads.last_turn();
      last != last_turn_at_reset || pe.threads) {
    pe.threads = std::make_unique<Threads>(pe);
    pe.threads->slot.took_turn(last);
  }
  return {};
}

void HandOver::launch(Site site, Cycle now) {
  if (site.pe()->trace() != nullptr) {
    Cursor(site).launch();
    return;
  }
  if (!site.block.calendar) {
    site.block.calendar = std::make_unique<Calendar>();
  }
  site.block.calendar->wake_at(now, site.bit);
}

/// Returns false if the trace is null or empty.
bool HandOver::place_on_trace(Site site, const Trace* trace, Cycle start) {
  if (trace == nullptr || trace->is_empty()) {
    return false;
  }
  Cursor(site).place(*trace, start);
  return true;
}

void HandOver::add_interpreted_core(Site site, CoreState state, Cycle now) {
  Pe& pe = *site.pe();
  pe.interpreted =
      std::make_unique<InterpretedCore>(site, loader_.core_setup(pe.at), std::move(state), now);
  if (pe.is_watched) {
    watcher_->on_core(pe.at, pe.interpreted->core());
  }
  Cursor(site).leave_trace();
}

/// For a cycle that the planes have not been stepped in.
void HandOver::interpret_from(Site site, Cycle cycle, std::string_view reason) {
  std::vector<Block::Launch>& launches = site.block.launches;
  const auto place =
      std::ranges::upper_bound(launches, cycle, std::greater(), &Block::Launch::cycle);
  launches.insert(place, {cycle, site.bit});
  note_interpreted(site, cycle, site.pe()->interpreted->core().pc(), reason);
}

void HandOver::leave_after_trace(Site site) {
  Pe& pe = *site.pe();
  const Trace& trace = *pe.trace();
  const Cycle origin = pe.position.origin();
  if (!trace.hands_over_at) {
    Cursor(site).finish_trace();
    halt(site);
    return;
  }
  CoreState state =
      state_at(site, *trace.hands_over_at, trace.known_after(trace.beats), std::move(pe.memory));
  state.counters += counters_before(site, origin);
  add_interpreted_core(site, std::move(state), origin + trace.beats);
  interpret_from(site, origin + trace.beats, trace.obstacle);
}

void HandOver::halt(Site site) {
  Pe& pe = *site.pe();
  const Cycle end = pe.position.origin();
  *pe.status = {CoreStatus::State::halted, *pe.trace()->halts_at, end - 1};
  pe.counters = counters_before(site, end);
  Cursor(site).leave_trace();
  site.block.running_foreground -= pe.is_background ? 0 : 1;
}

void HandOver::leave_at(Site site, const Node& node, const Trace* next) {
  Pe& pe = *site.pe();
  const Cycle now = pe.position.origin();
  const TracePoint point{node.state.control, node.state.tasks, node.state.values};
  CoreState state = state_at(site, point, node.state.known, std::move(pe.memory));
  if (pe.shares_slot) {
    add_microthreads(site, node.state, state, now);
    Cursor(site).stop_sharing_slot();
  } else {
    state.counters += counters_before(site, now);
  }
  add_interpreted_core(site, std::move(state), now);
  // No sync point will tell the planes of the beats that it has run ahead through.
  site.block.note_work_before(now);
  interpret_from(site, now, obstacle_of(next));
}

void HandOver::leave_now(Site site, Cycle now, std::string_view reason) {
  const Cursor cursor(site);
  const bool shares_slot = site.pe()->shares_slot;
  leave_part_way(site, now, now);
  if (shares_slot) {
    site.block.note_work_before(site.slot().quiet_since());
    cursor.stop_sharing_slot();
  } else {
    site.block.note_work_before(cursor.wait() ? Cycle{0} : now);
    Plane core;
    core.set(site.bit);
    Cursor::disarm(site.planes(), core);
    Cursor::end_waits(site.planes(), core);
  }
  // One that has yet to be launched is on the block's list already.
  const Cycle launch = loader_.core_setup(site.pe()->at).launch;
  now > launch ? interpret_from(site, now, reason) : note_interpreted(site, launch, 0, reason);
}

/// That is the start of the operation that is under way, or the last cycle of a wait. It computes
/// the values up to there.
HandOver::Exit HandOver::last_exit(Site site, Cycle now) {
  Pe& pe = *site.pe();
  const Trace& trace = *pe.trace();
  const Cursor cursor(site);
  if (pe.shares_slot) {
    site.slot().catch_up(now, site.slot_context(profiler_));
  }
  std::int32_t beats = cursor.beats_passed(now);
  compute_scalar(pe, trace.ops_within(beats));
  if (pe.next_op < std::ssize(trace.ops)) {
    beats = std::min(beats, trace.op_beats[pe.next_op].first);
  }
  return {beats, cursor.origin(now) - (cursor.wait() ? 1 : 0)};
}

CoreState HandOver::state_at_exit(Site site, Exit exit, Memory memory) {
  const Trace& trace = *site.pe()->trace();
  if (!last_replay_ || &last_replay_->trace() != &trace) {
    last_replay_ = std::make_unique<Replay>(trace);
  }
  return state_at(site, last_replay_->after(exit.beats), trace.known_after(exit.beats),
                  std::move(memory));
}

/// As `take_over`, for a core that shares its slot and has caught up. Its main thread gets from the
/// exit to its place in the trace's own time.
std::unique_ptr<InterpretedCore> HandOver::take_over_shared(Site site, Exit exit, Memory memory,
                                                            Cycle now) {
  const NodeState& node = site.pe()->trace()->from->state;
  CoreSetup alone = node.program->setup;
  alone.launch = Cycle{0};
  Core core(alone, state_at_exit(site, exit, std::move(memory)), Cycle{exit.beats});
  const Cycle place{site.slot().beats_passed()};
  for (Cycle beat{exit.beats}; beat < place; beat = beat + 1) {
    core.step(beat);
  }
  CoreState state = core.state(place);
  add_microthreads(site, node, state, now);
  return std::make_unique<InterpretedCore>(site, loader_.core_setup(site.pe()->at),
                                           std::move(state), now);
}

/// An ordinary core that has been stepped from the exit up to `now`. It meets no queue on the way
/// that it could use, so the fabric stays as it is.
std::unique_ptr<InterpretedCore> HandOver::take_over(Site site, Exit exit, Memory memory, Cycle now,
                                                     Cycle stepped_until, CoreObserver* observer) {
  const Pe& pe = *site.pe();
  if (pe.shares_slot) {
    return take_over_shared(site, exit, std::move(memory), now);
  }
  CoreState state = state_at_exit(site, exit, std::move(memory));
  state.counters += counters_before(site, exit.origin);
  PerStall<Cycles>& stalled = state.counters.stalled;
  if (const std::optional<Stall> cause = Cursor(site).wait()) {
    // The planes have counted the rest of the wait too, unless it is for a wavelet.
    const Cycles rest = stepped_until - (now - 1);
    stalled[*cause] -= rest;
    stalled[Stall::input_empty] += rest;
  }
  // A core that has not been launched has counted the cycles up to its launch.
  const Cycle from = std::min(exit.origin + exit.beats, now);
  stalled[Stall::launch] -= exit.origin + exit.beats - from;

  auto interpreted =
      std::make_unique<InterpretedCore>(site, loader_.core_setup(pe.at), std::move(state), from);
  interpreted->ramps().look_after(stepped_until - 1);
  interpreted->core().set_observer(observer);
  for (Cycle cycle = from; cycle < now; cycle = cycle + 1) {
    interpreted->core().step(cycle);
  }
  return interpreted;
}

void HandOver::leave_part_way(Site site, Cycle now, Cycle stepped_until) {
  Pe& pe = *site.pe();
  const Cursor cursor(site);
  const Exit exit = last_exit(site, now);
  if (profiler_ != nullptr && !pe.shares_slot) {
    if (const std::optional<Stall> cause = cursor.wait()) {
      const std::int32_t beat = cursor.next_sync_point().beat;
      profiler_->end_wait(site, beat, *cause, exit.origin + beat);
    }
    cursor.set_time(0, exit.origin);
    profiler_->leave_trace(site, exit.beats);
  }
  pe.interpreted = take_over(site, exit, std::move(pe.memory), now, stepped_until, profiler_);
  cursor.leave_trace();
}

CoreState HandOver::state(Site site, Cycle now, Cycle stepped_until) {
  Pe& pe = *site.pe();
  if (pe.interpreted) {
    return pe.interpreted->core().state(now);
  }
  if (pe.trace() == nullptr) {
    count_halted_cycles(pe.counters, now);
    return halted_core(pe.memory, pe.counters, pe.status->pc, pe.status->stopped_at);
  }
  const Exit exit = last_exit(site, now);
  // From here on the state shares the pages that the core has had to itself.
  pe.pages.forget();
  return take_over(site, exit, pe.memory, now, stepped_until, nullptr)->core().state(now);
}

void HandOver::finish(Site site, Cycle end, Cycle stepped_until) {
  Pe& pe = *site.pe();
  if (pe.trace() != nullptr) {
    leave_part_way(site, end, stepped_until);
  }
  if (pe.interpreted) {
    pe.interpreted->ramps().look_after(stepped_until - 1);
    pe.interpreted->core().set_observer(profiler_);
    pe.interpreted->core().settle(end);
    dismiss_interpreted_core(pe);
  }
  count_halted_cycles(pe.counters, end);
}

}  // namespace wse::fast
