#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "models/engines/fast/trace/recorder.hpp"

namespace wse::fast {

/// All traces of a run. Each trace is recorded by the first PE that needs it.
class TraceCache {
 public:
  TraceCache(std::size_t growth_bytes, std::size_t most_bytes)
      : growth_bytes_(growth_bytes), most_bytes_(most_bytes) {}

  /// Where a core starts at cycle 0. Not for use while threads are at work.
  Node& start_of(const CoreSetup& setup) { return *program_of(setup).start; }
  /// Where a core goes on that is taken up part-way through a run.
  Node& node_at(const CoreSetup& setup, const CoreState& core);

  /// The trace that a PE takes from a node. Null if PEs go so many ways there that a trace is of
  /// no use, or if the cache has no room for another.
  const Trace* trace_for(Node& node, const Registers& registers, const Memory& memory) {
    Trace* trace = find(node, registers, memory);
    return trace != nullptr ? trace : add(node, registers, memory);
  }

  /// The same where a task has been chosen. There always is one, since the core may have taken a
  /// wavelet.
  const Trace& chosen_trace(Node& node, Choice choice, const Registers& registers,
                            const Memory& memory) {
    Trace* trace = node.chosen_by(choice).load(std::memory_order_acquire);
    return trace != nullptr ? *trace : *add_chosen(node, choice, registers, memory);
  }

  /// Stops recording once that has cost more, but for an allowance, than to interpret the run so
  /// far. That happens where few PEs share a trace. Not for use while threads are at work.
  void review(std::int64_t pe_cycles, std::int64_t allowance);
  bool is_recording() const { return is_recording_; }

  /// Loops are recorded round by round, so the cache grows with the run and is emptied now and
  /// then.
  bool is_full() const { return bytes_ > std::min(kept_bytes_ + growth_bytes_, most_bytes_); }
  /// It also keeps the microthreads that those traces have outstanding. Not for use while threads
  /// are at work.
  void keep_only(const std::unordered_set<const Trace*>& in_use,
                 std::unordered_set<const AsyncOp*> microthreads);

 private:
  static Trace* find(const Node& node, const Registers& registers, const Memory& memory) {
    Trace* trace = node.traces.load(std::memory_order_acquire);
    while (trace != nullptr && !meets_guards(*trace, registers, memory)) {
      trace = trace->alternative.load(std::memory_order_acquire);
    }
    return trace;
  }

  static bool meets_guards(const Trace& trace, const Registers& registers, const Memory& memory) {
    for (const RegisterGuard& guard : trace.register_guards) {
      if (guard.outcome_for(registers) != guard.outcome) {
        return false;
      }
    }
    for (const MemoryWord& guard : trace.memory_guards) {
      if (memory.load(guard.address, word_bytes) != guard.word) {
        return false;
      }
    }
    return true;
  }

  [[gnu::noinline]] Trace* add(Node& node, const Registers& registers, const Memory& memory);
  [[gnu::noinline]] Trace* add_chosen(Node& node, Choice choice, const Registers& registers,
                                      const Memory& memory);
  Trace* keep(Recording recording);
  TracedProgram& program_of(const CoreSetup& setup);
  Node& node_for(const NodeState& state);

  /// Guards the tables. Threads record from different nodes side by side.
  std::mutex mutex_;
  std::map<std::tuple<const CoreParameters*, const Code*, QueueSet, QueueSet>, TracedProgram>
      programs_;
  std::unordered_multimap<std::size_t, std::unique_ptr<Node>> nodes_;
  std::vector<std::unique_ptr<Trace>> traces_;
  std::set<RepeatPattern> patterns_;
  /// About what it holds, and what it held when it was last emptied.
  std::atomic<std::size_t> bytes_ = 0;
  std::size_t kept_bytes_ = 0;
  std::size_t growth_bytes_;
  std::size_t most_bytes_;
  std::int64_t recording_cost_ = 0;
  bool is_recording_ = true;
};

}  // namespace wse::fast
