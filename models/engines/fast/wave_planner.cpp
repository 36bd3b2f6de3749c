#include "models/engines/fast/wave_planner.hpp"

#include <algorithm>
#include <utility>

#include "models/engines/fast/host/prefetch.hpp"
#include "models/engines/fast/timing/threads.hpp"
#include "models/engines/fast/values/scalar.hpp"

namespace wse::fast {
namespace {

/// A trace that costs no more than this is not worth bringing into the lanes.
constexpr std::int64_t most_cost_of_short_trace = 8;
/// How many PEs apart the stages of fetching are.
constexpr std::size_t pe_lead = 6;

/// Whether the PE's first pending trace waits for the values of microthreads.
bool awaits_microthreads(const Pe& pe, const Trace& trace) {
  return !trace.retired.empty() && !(trace.retired & pe.threads->unfinished).empty();
}

void drop_finished_traces(Pe& pe) {
  PendingOps& pending = pe.pending;
  std::size_t finished = 0;
  for (; finished < pending.timed; ++finished) {
    const Trace& trace = *pending.traces[finished];
    if (pe.next_op < std::ssize(trace.ops) || awaits_microthreads(pe, trace)) {
      break;
    }
    if (const AsyncOp* op = trace.launched) {
      pe.threads->start_values(*op, pe.registers);
    }
    pe.next_op = 0;
    pending.has_sends_first = false;
  }
  pending.traces.erase(pending.traces.begin(), pending.traces.begin() + finished);
  pending.timed -= finished;
}

/// The elements that the timing has passed and whose payloads are there, up to what a trace could
/// send in one wave.
int computable_elements(const Pe& pe, MicrothreadId id) {
  const AsyncValues& values = pe.threads->values[id];
  std::uint32_t count = std::min<std::uint32_t>(
      pe.threads->slot.elements_issued(id) - values.elements_computed(), values.elements_left());
  count = std::min<std::uint32_t>(count, max_transfers);
  if (const CoreQueue input = values.op()->input; input != no_queue) {
    count = std::min(count, pe.inputs[queue_number(buffer_of(input))].available());
  }
  return static_cast<int>(count);
}

bool has_computable_elements(const Pe& pe) {
  if (pe.threads) {
    for (const MicrothreadId id : pe.threads->unfinished) {
      if (computable_elements(pe, id) > 0) {
        return true;
      }
    }
  }
  return false;
}

bool has_microthread_far_ahead(const Pe& pe) {
  for (const MicrothreadId id : pe.threads->unfinished) {
    const CoreQueue output = pe.threads->values[id].op()->output;
    if (output != no_queue &&
        pe.outputs[queue_number(buffer_of(output))]->capacity() > most_waiting_payloads) {
      return true;
    }
  }
  return false;
}

/// Returns whether it could go on.
bool compute_microthread(Pe& pe, MicrothreadId id, Courier& courier) {
  const int count = computable_elements(pe, id);
  if (count == 0) {
    return false;
  }
  const AsyncOp& op = *pe.threads->values[id].op();
  pe.threads->compute_values(
      pe, id, count,
      op.output != no_queue ? courier.add(*pe.outputs[queue_number(buffer_of(op.output))], count)
                            : std::span<Word>());
  if (op.input != no_queue) {
    courier.note_read(*pe.inputs[queue_number(buffer_of(op.input))].stream);
  }
  return true;
}

/// Returns whether any could go on.
bool compute_receivers(Pe& pe, Courier& courier) {
  bool has_gone_on = false;
  for (const MicrothreadId id : pe.threads ? pe.threads->unfinished : MicrothreadSet{}) {
    if (const AsyncOp& op = *pe.threads->values[id].op();
        op.input != no_queue && op.output == no_queue) {
      has_gone_on |= compute_microthread(pe, id, courier);
    }
  }
  return has_gone_on;
}

void note_computed(Pe& pe, std::size_t op_count) {
  const auto count = static_cast<std::int32_t>(op_count);
  pe.next_op += count;
  pe.pending.owed_ops -= count;
  pe.pending.overdue_ops -= count;
}

/// Computes the first pending trace, if the timing has left it behind and it is short and uses no
/// queue. Returns whether it is such a one.
bool compute_short_trace(Pe& pe) {
  if (pe.pending.timed == 0) {
    return false;
  }
  const Trace& trace = *pe.pending.traces.front();
  if (trace.host_cost > most_cost_of_short_trace || !trace.retired.empty() ||
      !trace.footprint.received.empty() || !trace.footprint.sent.empty()) {
    return false;
  }
  const auto ops = std::span(pe.pending.first_sequence().ops).subspan(pe.next_op);
  compute_ops(pe, ops.data(), ops.data() + ops.size(), trace.constants.data());
  note_computed(pe, ops.size());
  return true;
}

/// The first operation of the PE's trace whose payload is not there yet.
std::int32_t end_of_supply(const Pe& pe) {
  const OpSequence& sequence = pe.pending.first_sequence();
  std::int32_t end = std::ssize(sequence.ops);
  for (const Footprint::Transfer& transfer : sequence.footprint.received) {
    const std::vector<std::int32_t>& receipts = sequence.receipts[transfer.queue];
    const std::size_t taken =
        pe.next_op == 0 ? 0 : std::ranges::lower_bound(receipts, pe.next_op) - receipts.begin();
    if (const std::size_t there = taken + pe.inputs[transfer.queue].available();
        there < receipts.size()) {
      end = std::min(end, receipts[there]);
    }
  }
  return end;
}

void prefetch_pending(const Pe& pe) {
  prefetch_state(pe);
  prefetch(&pe.pending, sizeof(PendingOps));
}

void prefetch_traces_and_streams(const Pe& pe) {
  prefetch(pe.pending.traces.data());
  for (int queue = 0; queue < max_queues; ++queue) {
    for (const Stream* stream : {pe.inputs[queue].stream, pe.outputs[queue]}) {
      if (stream != nullptr) {
        prefetch(stream);
      }
    }
  }
}

bool is_far_ahead(const Pe& pe) {
  const std::vector<Footprint::Transfer>& sent = pe.pending.traces.front()->footprint.sent;
  return std::ranges::any_of(sent, [&](const Footprint::Transfer& transfer) {
    return pe.outputs[transfer.queue]->capacity() > most_waiting_payloads;
  });
}

}  // namespace

std::size_t WavePlanner::candidates(Turn turn) const {
  switch (turn) {
    case Turn::ready:
      return woken_.size();
    case Turn::held_back:
      return held_back_.by_part.size() + held_back_.threaded.size();
    case Turn::stuck:
      break;
  }
  return stuck_.size();
}

void WavePlanner::plan(Turn turn, Courier& courier) {
  wave_.by_part.clear();
  wave_.threaded.clear();
  if (turn == Turn::held_back) {
    std::swap(wave_, held_back_);
  } else {
    std::vector<Pe*>& pes = turn == Turn::ready ? woken_ : stuck_;
    in_stages(
        pes, pe_lead, [](const Pe* pe) { prefetch_pending(*pe); },
        [](const Pe* pe) { prefetch_traces_and_streams(*pe); },
        [&](Pe* pe) { turn == Turn::ready ? look_at(*pe, courier) : look_at_stuck(*pe); });
    pes.clear();
  }
  make_batches();
}

void WavePlanner::Wave::add(Pe& pe, std::int32_t end_op) {
  by_part[{pe.pending.traces.front(), &pe.pending.first_sequence(), pe.next_op, end_op}].push_back(
      &pe);
}

/// What gains nothing from lanes and sends nothing is computed at once. The PE stays woken if it
/// can go on.
void WavePlanner::look_at(Pe& pe, Courier& courier) {
  PendingOps& pending = pe.pending;
  do {
    drop_finished_traces(pe);
  } while (compute_short_trace(pe) || compute_receivers(pe, courier));
  const bool has_ops = pending.owed_ops > 0 && pending.traces.front()->retired.empty();
  const std::int32_t end = has_ops ? std::ssize(pending.traces.front()->ops) : 0;
  if (has_ops && end - pe.next_op <= pending.owed_ops && end_of_supply(pe) == end) {
    (is_far_ahead(pe) ? held_back_ : wave_).add(pe, end);
    return;
  }
  if (has_computable_elements(pe)) {
    (has_microthread_far_ahead(pe) ? held_back_ : wave_).threaded.push_back(&pe);
    return;
  }
  pending.is_woken = false;
  if (has_ops && pending.overdue_ops > 0 && !std::exchange(pending.is_stuck, true)) {
    stuck_.push_back(&pe);
  }
}

void WavePlanner::look_at_stuck(Pe& pe) {
  PendingOps& pending = pe.pending;
  pending.is_stuck = false;
  if (pending.overdue_ops <= 0 || !pending.traces.front()->retired.empty()) {
    return;
  }
  if (pe.next_op == 0 && pending.timed > 0) {
    pending.traces.front()->put_sends_first_once();
    pending.has_sends_first = true;
  }
  const std::int64_t due = pending.has_sends_first ? pending.owed_ops : pending.overdue_ops;
  const std::int32_t end = std::min<std::int64_t>(end_of_supply(pe), pe.next_op + due);
  if (end > pe.next_op) {
    pending.is_woken = true;
    wave_.add(pe, end);
  }
}

void WavePlanner::make_batches() {
  batches_.clear();
  footprints_.clear();
  op_count_ = 0;
  for (const auto& [part, pes] : wave_.by_part) {
    const auto [trace, sequence, first, end] = part;
    const auto ops = std::span(sequence->ops).subspan(first, end - first);
    const Footprint& footprint = ops.size() == trace->ops.size()
                                     ? sequence->footprint
                                     : footprints_.emplace_back(footprint_of(ops));
    add_batches(pes, {.trace = trace, .ops = ops, .footprint = &footprint});
  }
  add_batches(wave_.threaded, {});
}

void WavePlanner::add_batches(std::span<Pe* const> pes, SimdBatch work) {
  woken_.insert(woken_.end(), pes.begin(), pes.end());
  for (; !pes.empty(); pes = pes.subspan(work.pes.size())) {
    work.pes = pes.first(std::min<std::size_t>(max_lanes, pes.size()));
    batches_.push_back(work);
    op_count_ += work.trace != nullptr ? work.ops.size() + max_lanes : work.pes.size() * max_lanes;
  }
}

void compute_batch(const SimdBatch& batch, BatchExecutor& executor, Courier& courier) {
  if (batch.trace == nullptr) {
    for (Pe* pe : batch.pes) {
      for (const MicrothreadId id : pe->threads->unfinished) {
        compute_microthread(*pe, id, courier);
      }
    }
    return;
  }
  executor.compute(batch, courier);
  for (Pe* pe : batch.pes) {
    note_computed(*pe, batch.ops.size());
  }
}

}  // namespace wse::fast
