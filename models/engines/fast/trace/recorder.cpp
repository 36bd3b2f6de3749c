#include "models/engines/fast/trace/recorder.hpp"

#include <algorithm>

#include "models/engines/fast/trace/inspector.hpp"

namespace wse::fast {
namespace {

/// Long traces spread the cost of bringing a PE's memory into the lanes.
constexpr std::int32_t max_trace_beats = 20'000;

/// What a PE's registers really hold at a node.
Registers with_known_values(Registers registers, const NodeState& node) {
  for (const RegisterId id : node.known) {
    registers[number(id)] = node.values[number(id)];
  }
  return registers;
}

/// The one beat in which a task starts, where that may be any of several.
void make_choice_of(Tasks::Candidates candidates, Trace& trace) {
  const NodeState& from = trace.from->state;
  trace.candidates = candidates;
  trace.beats = 1;
  trace.sync_points = {{.gap = 1,
                        .queue = input_queue(number(candidates.queues.front())),
                        .actions = {SyncAction::start_task, SyncAction::choose}}};
  trace.spans.add(from.control.pc, Stall::task_switch, 1);
}

bool is_steered_by_data(Decision decision) {
  return decision == Decision::choose || decision == Decision::end_at_data;
}

class Recorder {
 public:
  /// The trace must have its node, sample registers and choice.
  Recorder(std::unique_ptr<Trace> trace, const Memory& memory)
      : trace_(std::move(trace)),
        from_(trace_->from->state),
        builder_(*trace_, from_),
        dry_run_(*trace_, &builder_),
        inspector_(*trace_, builder_, dry_run_, memory) {}

  Recording run() && {
    Decision decision = trace_->choice ? Decision::go_on : inspect();
    if (decision == Decision::choose) {
      make_choice_of(from_.tasks.tasks.candidates(from_.program->inputs), *trace_);
      return {std::move(trace_), std::nullopt};
    }
    if (decision == Decision::join) {
      return std::move(*this).record_join();
    }
    while (decision == Decision::go_on || decision == Decision::launch) {
      decision = step(decision);
    }

    trace_->beats = dry_run_.beat() - (builder_.has_raced() ? 1 : 0);
    trace_->counters = core().counters();
    trace_->counts = TraceCounters(trace_->counters);
    builder_.forget(to_forget(decision));
    builder_.finish();
    if (decision != Decision::leave_trace) {
      NodeState end = end_state(decision);
      return {std::move(trace_), std::move(end)};
    }
    if (dry_run_.has_halted()) {
      trace_->halts_at = core().pc();
    } else {
      // This dry run may have gone on into a fault.
      trace_->hands_over_at = std::make_unique<TracePoint>(Replay(*trace_).after(trace_->beats));
    }
    return {std::move(trace_), std::nullopt};
  }

 private:
  const Core& core() const { return dry_run_.core(); }

  Recording record_join() && {
    NodeState end = from_;
    trace_->retired = inspector_.to_join();
    for (const MicrothreadId id : trace_->retired) {
      if (const ByteRange written = from_.outstanding[id].written; !written.empty()) {
        trace_->lowest_written = std::min(trace_->lowest_written, written.first);
      }
    }
    end.outstanding.retire(trace_->retired, end.tasks.tasks);
    return {std::move(trace_), std::move(end)};
  }

  /// Takes the core through a beat, and decides about the next.
  Decision step(Decision decision) {
    const Cycles busy = core().counters().busy;
    builder_.before_cycle(core());
    dry_run_.step();
    const bool has_issued = core().counters().busy > busy;
    is_inspected_ = is_inspected_ && !has_issued;
    if (core().has_stopped()) {
      return inspector_.leave("a fault");
    }
    if (builder_.has_raced()) {
      return inspector_.leave("data that a microthread may still be working on");
    }
    if (decision != Decision::launch) {
      return inspect();
    }
    if (!has_issued) {
      return decision;
    }
    trace_->launched = &inspector_.to_launch();
    return Decision::end_trace;
  }

  Decision inspect() {
    const ControlState& control = core().control();
    // Whether an instruction that has yet to issue is bound depends on the timing.
    const bool can_end = !control.operation || control.operation->has_issued;
    if (can_end && (dry_run_.beat() >= max_trace_beats || builder_.is_full())) {
      return Decision::end_trace;
    }
    if (!core().task_state().is_in_task) {
      return inspector_.inspect_task_start();
    }
    if (is_inspected_ || control.slot_held_for > 0 || control.pipeline.refilling()) {
      return Decision::go_on;
    }
    is_inspected_ = true;
    return inspector_.inspect_instruction();
  }

  RegisterSet to_forget(Decision last) const {
    KnownRegisterPolicy& policy = from_.program->known_registers;
    if (trace_->launched != nullptr) {
      // The microthread takes its operands from the PE's own registers.
      const Code& code = *from_.program->setup.code;
      return (builder_.known() & code.fetch(trace_->launched->operation.pc).registers_read) |
             policy.to_foresee(core().pc(), builder_.known(), core().registers());
    }
    if (is_steered_by_data(last)) {
      return policy.to_forget(core().pc(), builder_.known(), core().registers());
    }
    return {};
  }

  NodeState end_state(Decision last) const {
    NodeState state{from_.program,    builder_.known(),    {},
                    core().control(), core().task_state(), from_.outstanding};
    state.control.normalise();
    for (const RegisterId id : state.known) {
      state.values[number(id)] = core().registers()[number(id)];
    }
    // Where PEs go different ways, words that no longer matter would keep them from meeting again.
    if (!is_steered_by_data(last)) {
      state.words = builder_.known_words();
    }
    state.foreseen = builder_.foreseen() & from_.program->known_registers.steering_at(core().pc());
    if (const AsyncOp* op = trace_->launched) {
      state.words.forget(op->written);
      state.outstanding.add(*op);
      op->place_walks(op->length(), state.control.descriptors);
    }
    return state;
  }

  std::unique_ptr<Trace> trace_;
  const NodeState& from_;
  TraceBuilder builder_;
  DryRun dry_run_;
  Inspector inspector_;
  /// Whether the step that is next has been looked at.
  bool is_inspected_ = false;
};

}  // namespace

Recording record(Node& from, std::optional<Choice> choice, const Registers& registers,
                 const Memory& memory) {
  auto trace = std::make_unique<Trace>();
  trace->from = &from;
  trace->choice = choice;
  trace->sample_registers = with_known_values(registers, from.state);
  return Recorder(std::move(trace), memory).run();
}

}  // namespace wse::fast
