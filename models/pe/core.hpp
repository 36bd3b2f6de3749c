#pragma once

#include <limits>
#include <memory>
#include <optional>

#include "models/pe/core_state.hpp"

namespace wse {

/// What stays the same about a core through a run. What it refers to must outlive the core.
struct CoreSetup {
  const CoreParameters& parameters;
  const FabricSetup& fabric;
  std::shared_ptr<const Code> code;
  Coord at;
  Cycle launch{};
  CoreObserver* observer = nullptr;
};

/// Where a core that runs ahead of the fabric has had to stop.
struct Pause {
  /// The first cycle that is not yet decided.
  Cycle at{};
  /// If the core only waits from there on: it need not run until one of these queues can serve it.
  std::optional<QueuesInPlay> awaited;
};

/// A PE's core: a main thread and microthreads that share one issue slot.
///
/// In each cycle it first works out what each thread would do next, without doing it, and then
/// carries out the step of one thread or notes why none can issue. docs/timing.md has the rules.
///
/// core.cpp decides who issues in a cycle, core_data.cpp carries out data instructions,
/// core_router.cpp those that steer routers, and core_control.cpp all others. core_run.cpp takes
/// many cycles at once.
class Core {
 public:
  /// The state is that at the start of cycle `now`, in which the core must be stepped first.
  Core(CoreSetup setup, CoreState state, Cycle now);

  void connect(const CorePorts& ports) {
    queues_.connect(ports);
    if (observer_ != nullptr) {
      observer_->on_core(at_, *this);
    }
  }

  /// Simulates one cycle, later than the last. Returns the next one in which the core may do
  /// something else than it does now, unless the router gives it cause before.
  Cycle step(Cycle now);

  /// Counts the cycles before `end` that the core has slept through.
  void settle(Cycle end);

  bool has_stopped() const { return !state_.is_running(); }
  /// The cycle after the last one in which the core did more than wait for others.
  Cycle quiet_since() const { return quiet_since_; }
  const Counters& counters() const { return state_.counters; }
  const Memory& memory() const { return state_.memory; }
  const Registers& registers() const { return state_.registers; }
  const DescriptorFile& descriptors() const { return state_.control.descriptors; }
  Address pc() const { return state_.control.pc; }
  /// The cause of the latest stall that `step` has met.
  Stall stall() const { return stall_; }
  CoreStatus status() const;

  /// At the start of cycle `now`, when all earlier ones have been simulated or slept through. It is
  /// the same on every engine.
  CoreState state(Cycle now) const;

  // For an engine that runs cores ahead of each other.

  /// Does what `step` would do in each cycle from `now` up to `limit`, or as far as the ports can
  /// tell what the fabric will do. The core must have been launched, and not have stopped.
  Pause run(Cycle now, Cycle limit, Foresight foresight);

  /// Has `run` pause once the counter of instructions has reached this.
  void pause_at_instruction(std::int64_t count) { pause_at_instruction_ = count; }
  bool has_reached_pause() const { return state_.counters.instructions >= pause_at_instruction_; }

  /// For its issues and stalls from now on.
  void set_observer(CoreObserver* observer) { observer_ = observer; }
  const ControlState& control() const { return state_.control; }
  const TaskState& task_state() const { return state_.scheduler; }
  Memory& memory() { return state_.memory; }

 private:
  /// Why a thread cannot issue; nothing if it can.
  using Obstacle = std::optional<Stall>;

  /// How the microthreads stand in a cycle.
  struct Rivals {
    MicrothreadSet ready;
    /// Those that may be ready, for all that the ports can foresee.
    MicrothreadSet unsure;
    /// The first cause for which any waits for the fabric.
    Obstacle wait;
  };

  enum class Progress : std::uint8_t {
    worked,
    /// Nothing has changed, so the cycle can be simulated again.
    waited,
    /// The same, because it hangs on what the ports cannot foresee.
    undecided,
  };

  Tasks& tasks() { return state_.scheduler.tasks; }
  const Tasks& tasks() const { return state_.scheduler.tasks; }
  Microthreads& microthreads() { return state_.scheduler.microthreads; }
  const Microthreads& microthreads() const { return state_.scheduler.microthreads; }
  /// The cycle that is being simulated, until it has been counted.
  Cycle now() const { return counted_until_; }

  // Issue
  void wake(Cycle now);
  Rivals survey_microthreads();
  Progress run_cycle(const Rivals& rivals, Step& step);
  Obstacle prepare_main(Step& step);
  Obstacle fabric_obstacle(const Operation& operation);
  Obstacle store_obstacle(const Step& step) const;
  bool main_outranks(MicrothreadId rival) const {
    return state_.scheduler.priority >= microthreads()[rival].launch.priority;
  }
  bool main_stays_ready() const;
  void start_task(const Tasks::Start& start);
  void issue_main(const Step& step);
  void issue_microthread(MicrothreadId id, Step& step);
  void finish_main_step(const Step& step, bool completes);
  void count_issue(const Issue& issue);
  void sit_out(Hazard hazard, Cycle until);
  void sit_out_held_slot(Cycle until);
  void take_fault(const Fault& fault);
  void stop(CoreStatus::State state);
  AddressSpace space_of(const DecodedInstruction& instruction) const {
    return space_of(instruction, state_.control.arguments);
  }
  AddressSpace space_of(const DecodedInstruction& instruction,
                        const ArrayArguments& arguments) const {
    return {code_->bytes(), state_.memory.size(), instruction.bounds, arguments};
  }
  Wait wait_of(const Operation& operation, Stall cause) const;

  // Data instructions
  Operation& bind_operation(const DecodedInstruction& instruction);
  Obstacle prepare_operation(const DecodedInstruction& instruction, Step& step);
  bool ends_at(const Operation& operation, QueueId queue, int ahead);
  int elements_before_control(const Operation& operation);
  void launch_microthread();
  /// Carries out the planned step. Returns whether that completes the operation.
  bool execute_step(Operation& operation, const Step& step, Registers& registers);
  /// The wavelet that each fabric operand is at.
  using Payloads = std::array<Word, max_operands>;
  Word read_element(const Operation& operation, int index, const Step& step, int element,
                    const Registers& registers, Payloads& payloads);
  void write_element(const Operation& operation, const Step& step, int element, Word value,
                     Registers& registers, Payloads& payloads);
  void note_stop_by_fifo(const Operation& operation);
  bool take_ending_control(const Operation& operation);
  void move_descriptors(const Operation& operation, const Step& step);

  // Other instructions
  Obstacle prepare_control(const DecodedInstruction& instruction, Step& step);
  void plan_access(const DecodedInstruction& instruction, Address address, int bytes, bool is_write,
                   Step& step) const;
  DescriptorRegister& descriptor_operand(std::int32_t operand, EnumSet<DescriptorKind> kinds);
  void issue_control(const DecodedInstruction& instruction, const Step& step);
  void execute_control(const DecodedInstruction& instruction, const Step& step);
  void go_to(Address target, int cycles);
  void change_descriptor(const DecodedInstruction& instruction, const Step& step);
  void write_register(std::int32_t operand, Word value);
  void send_control(const DecodedInstruction& instruction);
  void write_route(const DecodedInstruction& instruction);
  void write_setting(const DecodedInstruction& instruction);

  // Many cycles at once
  bool must_pause(Cycle limit) const {
    return now() >= limit || has_stopped() || has_reached_pause();
  }
  bool issue_foremost_rival(const Rivals& rivals, Step& step);
  bool run_main_alone(Cycle until, Step& step);
  Obstacle issue_alone(const DecodedInstruction& instruction, Cycle until, Step& step);
  void issue_plain(const DecodedInstruction& instruction, Step& step);
  bool issue_stretch(const DecodedInstruction& instruction, Cycle until, Step& step);

  const CoreParameters& parameters_;
  const FabricSetup& fabric_;
  std::shared_ptr<const Code> code_;
  Coord at_;
  Cycle launch_;
  CoreObserver* observer_;

  /// Cycles from `counted_until_` on have not been counted yet, and are stalls of this cause.
  Stall stall_;
  /// The main thread is ready, and stays so whatever the microthreads that have outranked it do.
  bool main_is_outranked_ = false;
  /// Of the instruction that is being prepared or carried out.
  Address issuing_pc_ = 0;
  Cycle counted_until_;
  Cycle quiet_since_;
  std::int64_t pause_at_instruction_ = std::numeric_limits<std::int64_t>::max();
  Queues queues_;

  /// Whatever must last from cycle to cycle belongs in here, or an engine's state would lack it.
  CoreState state_;
};

}  // namespace wse
