#pragma once

#include "models/engines/fast/trace/dry_run.hpp"
#include "models/engines/fast/trace/trace_builder.hpp"

namespace wse::fast {

/// What to do about the instruction or task that is next.
enum class Decision : std::uint8_t {
  go_on,
  launch,       ///< go on, and end the trace once the instruction is handed to its microthread
  join,         ///< microthreads must end first
  choose,       ///< several tasks may start
  end_at_data,  ///< a guard needs a value that the trace has computed
  end_trace,
  leave_trace,
};

/// Looks at each instruction and task before a dry run comes to it. It gives the trace the guards
/// that make it the same on every PE, or says why the trace cannot go on.
class Inspector {
 public:
  /// `memory` is that of the PE for which the trace is recorded.
  Inspector(Trace& trace, TraceBuilder& builder, DryRun& dry_run, const Memory& memory)
      : trace_(trace),
        program_(*trace.from->state.program),
        outstanding_(trace.from->state.outstanding),
        builder_(builder),
        dry_run_(dry_run),
        memory_(memory) {}

  Decision inspect_instruction();
  Decision inspect_task_start();
  /// Notes the obstacle in the trace.
  Decision leave(std::string_view obstacle);

  /// After `Decision::launch`.
  const AsyncOp& to_launch() const { return *to_launch_; }
  /// After `Decision::join`.
  MicrothreadSet to_join() const { return to_join_; }

 private:
  const Core& core() const { return dry_run_.core(); }

  Decision inspect_launch();
  Decision inspect_data(const DecodedInstruction& instruction);
  Decision inspect_action(const DecodedInstruction& instruction);
  Decision join(MicrothreadSet microthreads);

  bool takes_guards() const;
  Decision guard(Evaluate test, RegisterGuard::Input first, RegisterGuard::Input second);
  Decision guard_unequal(std::int32_t id, Word value);
  Decision guard_value(std::int32_t operand);
  void guard_origin(RegisterId id);
  void guard_word(Address address);
  Decision guard_descriptor(Address address);

  Trace& trace_;
  const TracedProgram& program_;
  const Outstanding& outstanding_;
  TraceBuilder& builder_;
  DryRun& dry_run_;
  const Memory& memory_;
  const AsyncOp* to_launch_ = nullptr;
  MicrothreadSet to_join_;
};

}  // namespace wse::fast
