#pragma once

#include <optional>

#include "models/engines/fast/trace/open_fabric.hpp"
#include "models/engines/fast/trace/trace.hpp"

namespace wse::fast {

/// An ordinary core that runs on from a node with a fabric that never keeps it waiting, so that its
/// cycles are beats. Its values mean nothing, except those that the node knows or a guard fixes.
class DryRun {
 public:
  /// For a trace that has its node, sample registers and choice.
  explicit DryRun(const Trace& trace, CoreObserver* observer = nullptr)
      : DryRun(trace.from->state.program->setup, observer,
               {.registers = trace.sample_registers,
                .control = trace.from->state.control,
                .scheduler = {trace.from->state.tasks}}) {
    for (const MemoryWord& known : trace.from->state.words.all()) {
      provide(known);
    }
    for (const MemoryWord& guard : trace.memory_guards) {
      provide(guard);
    }
    if (trace.choice) {
      const FabricSetup& fabric = trace.from->state.program->setup.fabric;
      const Choice queue = *trace.choice;
      fabric_.offer(queue ? ColorSet{*fabric.input_queue_colors[number(*queue)]} : ColorSet{});
    }
  }
  /// From any state, but for its memory.
  DryRun(const CoreSetup& setup, CoreObserver* observer, CoreState state)
      : core_(observed(setup, observer), with_memory(std::move(state), setup), Cycle{0}) {
    core_.connect(fabric_.ports());
  }
  DryRun(const DryRun&) = delete;

  const Core& core() const { return core_; }
  std::int32_t beat() const { return beat_; }
  bool has_halted() const {
    return core_.has_stopped() && core_.status().state == CoreStatus::State::halted;
  }

  void provide(MemoryWord given) { core_.memory().store(given.address, word_bytes, given.word); }

  /// A beat in which the core faults does not count.
  void step() {
    core_.step(Cycle{beat_});
    fabric_.offer_all();
    if (!core_.has_stopped() || has_halted()) {
      ++beat_;
    }
    core_.settle(Cycle{beat_});
  }

 private:
  static CoreState with_memory(CoreState state, const CoreSetup& setup) {
    state.memory = Memory(setup.parameters.memory_bytes);
    return state;
  }
  static CoreSetup observed(CoreSetup setup, CoreObserver* observer) {
    setup.launch = Cycle{0};
    setup.observer = observer;
    return setup;
  }

  OpenFabric fabric_;
  Core core_;
  std::int32_t beat_ = 0;
};

/// Goes through a recorded trace again, to find where its PEs stand part-way.
class Replay {
 public:
  explicit Replay(const Trace& trace) : trace_(trace) {}

  const Trace& trace() const { return trace_; }

  /// It is quickest if `beats` rises from call to call.
  TracePoint after(std::int32_t beats) {
    if (!dry_run_ || dry_run_->beat() > beats) {
      dry_run_.emplace(trace_);
    }
    while (dry_run_->beat() < beats) {
      dry_run_->step();
    }
    const Core& core = dry_run_->core();
    return {core.control(), core.task_state(), core.registers(), core.counters(), beats};
  }

 private:
  const Trace& trace_;
  std::optional<DryRun> dry_run_;
};

}  // namespace wse::fast
