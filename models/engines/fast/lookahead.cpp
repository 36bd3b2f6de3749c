#include "models/engines/fast/lookahead.hpp"

#include <algorithm>

#include "models/engines/fast/timing/cursor.hpp"

namespace wse::fast {
namespace {

constexpr std::size_t most_traces_ahead = 256;

/// Whether a trace's ops, or a microthread that it retires, may write the word.
bool writes(const Trace& trace, Address address) {
  for (const MicrothreadId id : trace.retired) {
    if (trace.from->state.outstanding[id].written.overlaps({address, address + word_bytes})) {
      return true;
    }
  }
  return trace.footprint.writes(address);
}

/// What a PE's pending traces have yet to write, in outline.
struct Unwritten {
  RegisterSet registers;
  /// Descriptors usually lie below all data.
  Address lowest = max_memory_bytes;

  void add(const Trace& trace) {
    registers |= trace.registers_written;
    lowest = std::min(lowest, trace.lowest_written);
  }
};

/// Carries out a trace's operations on foreseen registers, from `first_op` on.
void compute_foreseen(const OpSequence& sequence, std::int32_t first_op,
                      const std::vector<Word>& constants, Registers& registers) {
  for (const std::int32_t number : sequence.foreseen_ops) {
    if (number < first_op) {
      continue;
    }
    const Op& op = sequence.ops[number];
    const auto source = [&](int index) -> Word {
      const Operand& operand = op.operands[index];
      return operand.space == Space::constants ? constants[operand.index()]
                                               : registers[operand.index()];
    };
    registers[op.operands[0].index()] =
        instruction_table()[op.row].evaluate(source(1), source(2), source(3));
  }
}

/// A PE's registers, in which those that are foreseen are as its pending traces will leave them.
Registers foreseen_registers(const Pe& pe) {
  Registers registers = pe.registers;
  const std::span traces(pe.pending.traces);
  compute_foreseen(pe.pending.first_sequence(), pe.next_op, traces.front()->constants, registers);
  for (const Trace* trace : traces.subspan(1)) {
    compute_foreseen(*trace, 0, trace->constants, registers);
  }
  return registers;
}

/// Whether the trace's guards read nothing that the earlier traces have yet to write.
bool is_sure(const Trace& trace, const std::vector<const Trace*>& earlier, Unwritten unwritten) {
  const RegisterSet unsure = unwritten.registers - trace.from->state.foreseen;
  for (const RegisterGuard& guard : trace.register_guards) {
    for (const RegisterGuard::Input input : guard.inputs) {
      if (input.is_register && unsure.contains(static_cast<RegisterId>(input.number_or_value))) {
        return false;
      }
    }
  }
  for (const MemoryWord& guard : trace.memory_guards) {
    if (guard.address >= unwritten.lowest && std::ranges::any_of(earlier, [&](const Trace* before) {
          return writes(*before, guard.address);
        })) {
      return false;
    }
  }
  return true;
}

/// How much sooner than its traces' beats say a core with microthreads may be at their end. Hazards
/// pass while a microthread has the issue slot, and the core may leave a trace after its last step.
Cycles lead_with_microthreads(const Pe& pe) {
  return 2 * longest_hazard(pe.trace()->from->state.program->setup.parameters);
}

}  // namespace

Cycle look_ahead(Site site, Cycle now, Cycle wanted, TraceCache& trace_cache) {
  Pe& pe = *site.pe();
  if (pe.trace() == nullptr) {
    return wanted;
  }
  std::vector<const Trace*>& traces = pe.pending.traces;
  // Waits can only make this later.
  Cycle last_beat =
      (pe.shares_slot ? now - Cursor(site).beats_passed(now) : Cursor(site).origin(now)) - 1;
  Cycles lead = pe.shares_slot ? lead_with_microthreads(pe) : 0;
  Unwritten unwritten;
  const auto add = [&](const Trace& trace) {
    last_beat = last_beat + trace.beats;
    lead = trace.launched != nullptr ? lead_with_microthreads(pe) : lead;
  };
  for (std::size_t index = 0; index < traces.size(); ++index) {
    unwritten.add(*traces[index]);
    if (index >= pe.pending.timed) {
      add(*traces[index]);
    }
  }

  Registers registers = foreseen_registers(pe);
  while (last_beat - lead < wanted && !traces.back()->halts_at) {
    Node* node = traces.back()->to;
    const Trace* next = node != nullptr && traces.size() <= pe.pending.timed + most_traces_ahead
                            ? trace_cache.trace_for(*node, registers, pe.memory)
                            : nullptr;
    if (next == nullptr || next->is_empty() || next->candidates ||
        !is_sure(*next, traces, unwritten)) {
      return last_beat - lead;
    }
    traces.push_back(next);
    compute_foreseen(*next, 0, next->constants, registers);
    unwritten.add(*next);
    add(*next);
  }
  return wanted;
}

Slowdown end_of_lookahead(const Pe& pe, Cycle now) {
  const Trace& last = *pe.pending.traces.back();
  if (last.hands_over_at) {
    return {now, pe.at, last.hands_over_at->control.pc, last.obstacle};
  }
  const NodeState& node = (last.to != nullptr ? last.to : last.from)->state;
  return {now, pe.at, node.control.pc,
          node.tasks.is_in_task ? "a branch or an address that depends on data"
                                : "several tasks that may start next"};
}

Cycles affordable_cycles(const Pe& pe, std::int64_t host_cost) {
  Cycles cycles = number(end_of_time) / 2;
  for (const Trace* trace : std::span(pe.pending.traces).subspan(pe.pending.timed)) {
    if (trace->launched != nullptr) {
      // A microthread has at most an element a cycle, which is not computed in lanes.
      cycles = std::min(
          cycles, host_cost / (2 * host_cost_of_element(trace->launched->operation.row, false)));
    }
    if (trace->host_cost > 0) {
      cycles = std::min(cycles, host_cost * trace->beats / trace->host_cost);
    }
  }
  return cycles;
}

void open_pending(Pe& pe) {
  pe.pending.traces.assign(pe.trace() == nullptr ? 0 : 1, pe.trace());
}

void update_pending(Site site, Cycle now, Cycles patience) {
  Pe& pe = *site.pe();
  PendingOps& pending = pe.pending;
  pending.overdue_ops = pending.owed_ops;
  pending.owed_ops = pending.traces.empty() ? 0 : -pe.next_op;
  for (const Trace* trace : std::span(pending.traces).first(pending.timed)) {
    pending.owed_ops += std::ssize(trace->ops);
  }
  if (pe.trace() != nullptr) {
    if (now - pe.position.origin() < patience) {
      pending.overdue_ops = std::min(pending.overdue_ops, pending.owed_ops);
    }
    pending.owed_ops += pe.trace()->ops_within(Cursor(site).beats_passed(now));
  }
  // It may have computed a payload that it is still waiting to send.
  pending.owed_ops = std::max<std::int64_t>(pending.owed_ops, 0);
}

}  // namespace wse::fast
