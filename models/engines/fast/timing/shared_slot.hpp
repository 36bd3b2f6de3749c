#pragma once

#include "models/engines/fast/timing/slot_alarms.hpp"
#include "models/engines/fast/trace/trace.hpp"

namespace wse::fast {

class TraceProfiler;

/// The timing of a core on a trace while it has microthreads.
///
/// A microthread that takes the issue slot lets the main thread's hazards pass meanwhile, so the
/// trace's own beats do not hold. The main thread goes by the trace's issue list instead, on a
/// pipeline of its own. Only a microthread's step and the list's events are simulated in step with
/// the planes. The rest is caught up with then.
class alignas(64) SharedSlot {
 public:
  /// Where the core is, and who hears of it.
  struct Context {
    SlotAlarms& alarms;
    unsigned bit = 0;
    /// May be null.
    TraceProfiler* profiler = nullptr;
  };

  /// What has been done in a cycle, as far as it concerns the fabric or the clock.
  struct Passage {
    const SyncPoint* sync_point = nullptr;
    std::optional<MicrothreadId> microthread;
    /// These two are of the microthread's step.
    CoreQueueSet queues;
    std::uint8_t elements = 0;
  };

  /// It counts its cycles, and the events of the microthreads that are over.
  SharedSlot(Coord at, Counters& counters) : counters_(counters), at_(at) {}

  /// For a core that is at this node's control state at the start of cycle `now`.
  void begin(const ControlState& control, Cycle now);
  void launch(const AsyncOp& op, const Context& context);
  void enter(const Trace& trace, const Context& context);
  /// Takes back its alarm, and all that it watches.
  void end(const Context& context);

  /// After the planes' step, for a core that its alarm or a watched queue has woken.
  Passage step(Cycle now, const Context& context);
  /// Once it is on the trace that it goes on with. If it `may_stream`, it leaves its microthreads
  /// to the planes where it can.
  void set_alarm(const Context& context, bool may_stream);
  /// Simulates the cycles before `now`, for a core that has not been woken in them.
  void catch_up(Cycle now, const Context& context);
  /// Has a core that streams take back its microthreads, and counts their steps before `now`.
  /// A profile's activity has had those as they came.
  void stop_streaming(Cycle now, const Context& context);

  /// The first cycle that it has not simulated.
  Cycle now() const { return now_; }
  Cycle quiet_since() const { return quiet_since_; }
  bool is_asleep() const { return wait_.has_value(); }
  bool is_at_end() const;
  /// Whether the main thread stands just as it would had it been alone.
  bool is_in_time_with(const ControlState& control) const;
  /// Its place in the trace's own time, which is just after its last step.
  std::int32_t beats_passed() const {
    return steps_taken_ == 0 ? run_->beat_after_previous : run_->first_beat + steps_taken_;
  }
  Address pc() const { return run_->pc; }
  /// Whether it has come as far as to bind its next instruction.
  bool has_prepared() const { return has_prepared_; }

  MicrothreadId last_turn() const { return last_turn_; }
  void took_turn(MicrothreadId id) { last_turn_ = id; }
  int elements_left(MicrothreadId id) const { return threads_[id].elements_left; }
  /// Counts over all the microthread's launches, and wraps round.
  std::uint32_t elements_issued(MicrothreadId id) const { return threads_[id].elements_issued; }

  /// Puts its timing into the state of a core that has been alone.
  void copy_timing_to(CoreState& state) const;

 private:
  using Obstacle = std::optional<Stall>;

  struct Thread {
    std::uint32_t elements_issued = 0;
    std::uint16_t elements_left = 0;
    CoreQueue input = no_queue;
    CoreQueue output = no_queue;
    std::uint8_t width = 1;
    Demand watched;
    Priority priority{};
    /// While the core streams.
    std::uint8_t quota = 0;

    std::uint8_t step_elements() const { return std::min<int>(elements_left, width); }
    Demand first_demand() const { return {input != no_queue ? input : output, step_elements()}; }
  };

  MicrothreadSet survey_microthreads(const Context& context);
  Obstacle prepare_main(const Context& context);
  Hazard hazard() const;
  Stall cause_of_wait() const;
  void issue_microthread(MicrothreadId id, const Context& context);
  bool can_stream() const;
  void start_streaming(const Context& context);
  void run_alone(Cycle until, TraceProfiler* profiler);
  void run_between_steals(Cycle end, const Context& context);
  void lose_slot(int cycles);
  void skip_milestones(Cycle until, TraceProfiler* profiler);
  void issue_main(int steps, TraceProfiler* profiler);
  void take_steps(int steps);
  void stall(Stall cause, Cycles length, TraceProfiler* profiler);

  Cycle now_{};
  Cycle quiet_since_{};
  const IssueRun* run_ = nullptr;
  std::int32_t steps_taken_ = 0;
  Hazard held_;
  /// Why the main thread waits, until a watched queue or a microthread's end lets it go on.
  Obstacle wait_;
  Demand watched_by_main_;
  /// The main thread has lost the slot, and needs no look before it issues.
  bool is_ready_ = false;
  bool has_prepared_ = false;
  bool is_streaming_ = false;
  /// Whether its pipeline is known to be as that of a main thread that has been alone.
  bool is_in_time_ = false;
  MicrothreadSet running_;
  MicrothreadId last_turn_ = last_turn_at_reset;
  EnumArray<MicrothreadId, Thread, max_microthreads> threads_;
  Pipeline pipeline_;

  Counters& counters_;
  const Trace* trace_ = nullptr;
  EnumArray<MicrothreadId, const AsyncOp*, max_microthreads> ops_;
  Coord at_;
};

}  // namespace wse::fast
