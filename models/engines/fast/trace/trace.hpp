#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "models/engines/fast/trace/async_op.hpp"
#include "models/engines/fast/trace/issue_list.hpp"
#include "models/engines/fast/trace/known_registers.hpp"
#include "models/engines/fast/trace/known_words.hpp"
#include "models/engines/fast/trace/op_sequence.hpp"
#include "models/engines/fast/trace/pc_spans.hpp"
#include "models/engines/fast/trace/sync_point.hpp"
#include "models/engines/fast/trace/trace_counters.hpp"
#include "models/pe/core.hpp"

/// The trace cache: what the code does, worked out once for all the PEs that run it.
///
/// A **trace** is a stretch of a program's run with its control taken out. No branches, descriptors
/// or hazards are left, only operations on values at fixed addresses, and a **sync point** for each
/// use of a queue. Time within a trace is counted in **beats**: cycles in which the core does not
/// wait for the fabric.
///
/// Traces lead from **node** to node, and a node is a state of control and tasks. **Guards** name
/// what a trace took for granted, such as the way of a branch on data. A PE that fails them records
/// another trace from the same node. recorder.cpp does that with a dry run of an ordinary core.
namespace wse::fast {

/// Something that must be true of a PE at the start of a trace, for the trace to be what it
/// does.
struct RegisterGuard {
  /// A register, or a value that is the same on every PE.
  struct Input {
    bool is_register = false;
    Word number_or_value = 0;

    Word read(const Registers& registers) const {
      return is_register ? registers[number_or_value] : number_or_value;
    }
  };

  /// Null for a test of equality, which is the usual one and needs no call.
  Evaluate test = nullptr;
  std::array<Input, 2> inputs{};
  bool outcome = false;

  bool outcome_for(const Registers& registers) const {
    const Word first = inputs[0].read(registers);
    const Word second = inputs[1].read(registers);
    return test == nullptr ? first == second : test(first, second, 0) != 0;
  }
};

struct BeatRange {
  std::int32_t first = 0;
  std::int32_t end = 0;
};

/// The registers that hold the same value on every PE, from one beat on. A trace writes such a
/// value into the operations that use it, and leaves the PE's own register as it was.
struct KnownRegisters {
  std::int32_t beat = 0;
  RegisterSet known;
};

/// Where an ordinary core stands after some beats of a trace, with its counters from the trace's
/// start. Only the registers that the trace knows there hold true values.
struct TracePoint {
  ControlState control;
  TaskState tasks;
  Registers registers{};
  Counters counters;
  std::int32_t beats = 0;
};

struct Node;
struct Trace;
struct TracedProgram;

/// Which wavelet starts a task where several may: that of an input queue, or none.
using Choice = std::optional<QueueId>;

/// What every core needs as it passes through a trace, and so lies together in the host's cache.
struct alignas(64) TraceHead {
  /// The next trace that starts at the same node, under other guards.
  std::atomic<Trace*> alternative = nullptr;
  boost::container::small_vector<RegisterGuard, 1> register_guards;
  /// The words of the descriptors and spilled addresses that it loads.
  std::vector<MemoryWord> memory_guards;
  std::int32_t beats = 0;
  /// A trace that retires microthreads has no beats. It only waits for them to end.
  MicrothreadSet retired;
  /// Whether an eager core has the host fetch the trace's memory as it enters.
  bool is_worth_prefetching = false;
  /// Where the next task hangs on which queues have wavelets, a core waits on a trace that has only
  /// the first beat, and these candidates. As it passes that beat it changes to one of the node's
  /// chosen traces, which have no guards.
  std::optional<Tasks::Candidates> candidates;

  /// The last is at the last beat.
  std::vector<SyncPoint> sync_points;
  /// Null if it has none. Traces with equal repeat patterns share one.
  const RepeatPattern* pattern = nullptr;
  Node* from = nullptr;
  /// Null if the core halts, or is interpreted from the trace's end.
  Node* to = nullptr;
  /// The microthread that its last beat starts, if any.
  const AsyncOp* launched = nullptr;
  std::vector<Word> constants;
  /// Leaving out waits for the fabric.
  TraceCounters counts;

  /// It is, if the first instruction is one that a trace cannot hold.
  bool is_empty() const { return beats == 0 && retired.empty(); }
};

struct Trace : TraceHead, OpSequence {
  /// Only for a chosen trace.
  std::optional<Choice> choice;
  /// The same operations with the sends as early as can be. It is null until
  /// `put_sends_first_once`.
  mutable std::once_flag sends_are_put_first;
  mutable std::unique_ptr<const OpSequence> sends_first;
  /// For cores with microthreads. It is empty until `list_issues_once`.
  mutable std::once_flag issues_are_listed;
  mutable IssueList issues;
  /// The same as `counts`, in full.
  Counters counters;
  /// What it takes the host to compute the operations, in units of one FP32 element.
  std::int64_t host_cost = 0;
  RegisterSet registers_written;
  /// By its operations, or the microthreads that it retires.
  Address lowest_written = max_memory_bytes;

  // If it leads to no node, it ends in one of these two ways.
  std::optional<Address> halts_at;
  std::unique_ptr<const TracePoint> hands_over_at;
  /// Why it hands over.
  std::string_view obstacle;

  /// A wavelet that is more than data ends its trace.
  Wavelet token;

  PcSpans spans;
  /// Counts the traces in the cache.
  std::size_t number = 0;

  // For the PEs that stop or leave part-way.
  std::vector<BeatRange> op_beats;
  std::vector<KnownRegisters> known_registers;
  /// Some registers that meet the guards.
  Registers sample_registers{};

  void list_issues_once() const {
    std::call_once(issues_are_listed, [this] { issues = list_issues(*this); });
  }
  void put_sends_first_once() const {
    std::call_once(sends_are_put_first,
                   [this] { sends_first = std::make_unique<OpSequence>(with_sends_first(*this)); });
  }
  RegisterSet known_after(std::int32_t beat_count) const {
    return (std::ranges::upper_bound(known_registers, beat_count, {}, &KnownRegisters::beat) - 1)
        ->known;
  }
  /// Where the core stands before a beat. One that starts a task is counted at the task's handler.
  Address pc_before(std::int32_t beat) const;
  /// How many operations are complete when this many beats are.
  std::int32_t ops_within(std::int32_t beat_count) const {
    return std::ranges::upper_bound(op_beats, beat_count, {}, &BeatRange::end) - op_beats.begin();
  }
};

/// A point in a program's run that many PEs may pass.
struct NodeState {
  const TracedProgram* program = nullptr;
  /// The registers that hold the same value on every PE here; the other values are zero.
  RegisterSet known;
  Registers values{};
  ControlState control;
  TaskState tasks;
  /// The control state has their walks where they will end.
  Outstanding outstanding;
  KnownWords words;
  /// Counters that are no longer known, and what follows from them. No data goes into them, so
  /// their values can be worked out ahead of all others.
  RegisterSet foreseen;

  bool operator==(const NodeState&) const = default;
};

struct Node {
  /// The oldest trace that starts here, which is most likely the usual one. Threads read it while
  /// another may add one.
  std::atomic<Trace*> traces = nullptr;
  /// For each choice, the last being that of no queue.
  std::array<std::atomic<Trace*>, max_queues + 1> chosen{};
  /// Held while a trace from here is recorded.
  std::mutex recording;
  NodeState state;

  std::atomic<Trace*>& chosen_by(Choice choice) {
    return chosen[choice ? number(*choice) : max_queues];
  }
};

inline Address Trace::pc_before(std::int32_t beat) const {
  const PcSpan& span = spans.at(beat);
  if (span.stall != Stall::task_switch || span.beat != beat) {
    return span.pc;
  }
  return beat == 0 ? from->state.control.pc : spans.at(beat - 1).pc;
}

/// What PEs must have in common to share traces: their kind of core, their code, and which of their
/// queues are bound. The set-up is that of any one of them.
struct TracedProgram {
  TracedProgram(const CoreSetup& any, QueueSet bound_inputs)
      : setup(any), inputs(bound_inputs), known_registers(*any.code) {}

  CoreSetup setup;
  QueueSet inputs;
  /// To record a trace adds to these two, and several threads may do so at once.
  mutable KnownRegisterPolicy known_registers;
  mutable AsyncOps async_ops;
  Node* start = nullptr;
};

}  // namespace wse::fast
