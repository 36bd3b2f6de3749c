#include "models/engines/fast/deferred_values.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "models/engines/fast/host/prefetch.hpp"
#include "models/engines/fast/timing/threads.hpp"

namespace wse::fast {
namespace {

/// Less work than this many operations is not worth sharing among threads.
constexpr std::size_t least_shared_ops = 2000;
/// A thread looks at so many woken PEs in a row.
constexpr std::size_t pes_of_a_look = 128;
/// A PE whose stream has grown beyond this lets its listeners go first.
constexpr std::size_t most_waiting_payloads = std::size_t{4} * max_transfers;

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

void compute_microthreads(Pe& pe, Outbox& outbox) {
  for (const MicrothreadId id : pe.threads->unfinished) {
    const int count = computable_elements(pe, id);
    if (count == 0) {
      continue;
    }
    const AsyncOp& op = *pe.threads->values[id].op();
    if (op.input != no_queue) {
      outbox.note_read(pe.inputs[queue_number(buffer_of(op.input))]);
    }
    pe.threads->compute_values(
        pe, id, count,
        op.output != no_queue ? outbox.add(*pe.outputs[queue_number(buffer_of(op.output))], count)
                              : std::span<Word>());
  }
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

/// For the PEs that are to be looked at soon. The second stage follows the pointers that the first
/// has fetched.
void prefetch_pending(std::span<Pe* const> pes) {
  constexpr std::size_t stage = 6;
  if (pes.size() <= 2 * stage) {
    return;
  }
  prefetch_state(*pes[2 * stage]);
  prefetch(&pes[2 * stage]->pending, sizeof(PendingOps));

  const Pe& pe = *pes[stage];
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

void note_computed(const SimdBatch& batch) {
  const auto count = static_cast<std::int32_t>(batch.ops.size());
  for (Pe* pe : batch.pes) {
    pe->next_op += count;
    pe->pending.owed_ops -= count;
    pe->pending.overdue_ops -= count;
  }
}

/// Null unless all that reads the stream is a stream switch that owes this many payloads from it
/// next.
StreamSwitch* sole_stream_switch_awaiting(const Stream& stream, std::size_t count) {
  if (stream.has_branches() || stream.listeners().size() != 1) {
    return nullptr;
  }
  const auto [reader, pe, stream_switch] = stream.listeners().front();
  const bool awaits = stream_switch != nullptr && reader->available() == 0 &&
                      !stream_switch->owed.empty() &&
                      &stream_switch->inputs[stream_switch->owed.front().route.input] == reader &&
                      stream_switch->owed.front().count >= count;
  return awaits ? stream_switch : nullptr;
}

}  // namespace

void DeferredValues::catch_up() {
  workers_.resize(pool_.size());
  pool_.for_each(max_colors, 1, [&](int member, std::size_t color) {
    workers_[member].stream_switches = stream_switches_[static_cast<Color>(color)];
    run_stream_switches(workers_[member]);
    workers_[member].woken.clear();
  });
  for (Pe& pe : pes_) {
    wake(pe);
  }
  while (true) {
    schedule_woken();
    if (is_wave_empty()) {
      schedule_held_back();
    }
    if (is_wave_empty()) {
      schedule_stuck();
    }
    if (is_wave_empty()) {
      return;
    }
    compute_wave();
  }
}

void DeferredValues::wake(Pe& pe) {
  if (!std::exchange(pe.pending.is_woken, true)) {
    woken_.push_back(&pe);
  }
}

DeferredValues::Part DeferredValues::part_up_to(const Pe& pe, std::int32_t end_op) {
  return {pe.pending.traces.front(), &pe.pending.first_sequence(), pe.next_op, end_op};
}

/// It changes only the PE, which stays woken if it can go on.
DeferredValues::Prospect DeferredValues::prospect_of(Pe& pe) {
  using enum Prospect::Kind;
  PendingOps& pending = pe.pending;
  drop_finished_traces(pe);
  const bool has_ops = pending.owed_ops > 0 && pending.traces.front()->retired.empty();
  const std::int32_t end = has_ops ? std::ssize(pending.traces.front()->ops) : 0;
  if (has_ops && end - pe.next_op <= pending.owed_ops && end_of_supply(pe) == end) {
    return {is_far_ahead(pe) ? held_back : ready, part_up_to(pe, end)};
  }
  if (has_computable_elements(pe)) {
    return {has_microthread_far_ahead(pe) ? microthreads_held_back : microthreads_ready};
  }
  pending.is_woken = false;
  return {has_ops && pending.overdue_ops > 0 && !std::exchange(pending.is_stuck, true) ? stuck
                                                                                       : waiting};
}

void DeferredValues::schedule_woken() {
  prospects_.resize(woken_.size());
  pool_.for_each(woken_.size(), pes_of_a_look, [&](int /*member*/, std::size_t index) {
    prefetch_pending(std::span(woken_).subspan(index));
    prospects_[index] = prospect_of(*woken_[index]);
  });
  for (std::size_t index = 0; index < woken_.size(); ++index) {
    enlist(woken_[index], prospects_[index]);
  }
  woken_.clear();
}

void DeferredValues::enlist(Pe* pe, const Prospect& prospect) {
  switch (prospect.kind) {
    case Prospect::Kind::ready:
      return wave_[prospect.part].push_back(pe);
    case Prospect::Kind::held_back:
      return held_back_[prospect.part].push_back(pe);
    case Prospect::Kind::microthreads_ready:
      return threaded_wave_.push_back(pe);
    case Prospect::Kind::microthreads_held_back:
      return held_back_threads_.push_back(pe);
    case Prospect::Kind::stuck:
      return stuck_.push_back(pe);
    case Prospect::Kind::waiting:
      return;
  }
}

void DeferredValues::schedule_held_back() {
  wave_.swap(held_back_);
  threaded_wave_.swap(held_back_threads_);
}

void DeferredValues::schedule_stuck() {
  for (Pe* pe : stuck_) {
    PendingOps& pending = pe->pending;
    pending.is_stuck = false;
    if (pending.overdue_ops <= 0 || !pending.traces.front()->retired.empty()) {
      continue;
    }
    if (pe->next_op == 0 && pending.timed > 0) {
      const Trace& trace = *pending.traces.front();
      if (!trace.sends_first) {
        trace.sends_first = std::make_unique<OpSequence>(with_sends_first(trace));
      }
      pending.has_sends_first = true;
    }
    const std::int64_t due = pending.has_sends_first ? pending.owed_ops : pending.overdue_ops;
    const std::int32_t end = std::min<std::int64_t>(end_of_supply(*pe), pe->next_op + due);
    if (end > pe->next_op) {
      pending.is_woken = true;
      wave_[part_up_to(*pe, end)].push_back(pe);
    }
  }
  stuck_.clear();
}

void DeferredValues::compute_wave() {
  std::deque<Footprint> footprints;
  std::vector<SimdBatch> batches;
  std::size_t op_count = 0;
  for (const auto& [part, pes] : wave_) {
    const auto [trace, sequence, first, end] = part;
    const auto ops = std::span(sequence->ops).subspan(first, end - first);
    const Footprint& footprint = ops.size() == trace->ops.size()
                                     ? sequence->footprint
                                     : footprints.emplace_back(footprint_of(ops));
    for (std::size_t index = 0; index < pes.size(); index += max_lanes) {
      const std::size_t count = std::min<std::size_t>(max_lanes, pes.size() - index);
      batches.push_back({std::span(pes).subspan(index, count), trace, ops, &footprint});
      op_count += ops.size() + max_lanes;
    }
    woken_.insert(woken_.end(), pes.begin(), pes.end());
  }
  woken_.insert(woken_.end(), threaded_wave_.begin(), threaded_wave_.end());
  op_count += threaded_wave_.size() * max_lanes;

  const bool is_shared = op_count >= least_shared_ops;
  const std::size_t jobs = batches.size() + (threaded_wave_.size() + max_lanes - 1) / max_lanes;
  pool_.for_each(jobs, is_shared ? 1 : jobs, [&](int member, std::size_t index) {
    Worker& worker = workers_[member];
    if (index < batches.size()) {
      worker.executor.compute(batches[index], worker.outbox);
      note_computed(batches[index]);
      return;
    }
    const std::size_t first = (index - batches.size()) * max_lanes;
    for (Pe* pe :
         std::span(threaded_wave_)
             .subspan(first, std::min<std::size_t>(max_lanes, threaded_wave_.size() - first))) {
      compute_microthreads(*pe, worker.outbox);
    }
  });
  wave_.clear();
  threaded_wave_.clear();

  // Colors have no stream in common.
  pool_.for_each(max_colors, is_shared ? 1 : max_colors, [&](int member, std::size_t color) {
    deliver(static_cast<Color>(color), workers_[member]);
  });
  for (Worker& worker : workers_) {
    worker.outbox.payload_count = 0;
    for (Pe* pe : worker.woken) {
      wake(*pe);
    }
    worker.woken.clear();
  }
}

void DeferredValues::deliver(Color color, Worker& worker) {
  for (Worker& sender : workers_) {
    Outbox& outbox = sender.outbox;
    for (const Outbox::Parcel& parcel : outbox.parcels[color]) {
      worker.loads.push_back(
          {parcel.stream, std::span(outbox.payloads).subspan(parcel.first, parcel.count)});
    }
    outbox.parcels[color].clear();
    for (Stream* stream : outbox.drained[color]) {
      note_drained(*stream, worker);
    }
    outbox.drained[color].clear();
  }
  // Loads go on from stream switch to stream switch in turn, which keeps each stream's in order.
  for (std::size_t index = 0; index < worker.loads.size(); ++index) {
    prefetch_loads(std::span(worker.loads).subspan(index));
    deliver_one(worker.loads[index], worker);
  }
  worker.loads.clear();
  run_stream_switches(worker);
}

/// To shrink a stream takes a look at all its listeners, so one with many waits until all have
/// read.
void DeferredValues::note_drained(Stream& stream, Worker& worker) {
  if (stream.listeners().size() == 1) {
    stream.shrink(worker.spares);
  } else if (stream.has_grown()) {
    worker.drained.insert(&stream);
  }
}

/// Each stage can follow the pointers that the one before has fetched.
void DeferredValues::prefetch_loads(std::span<const Load> loads) {
  constexpr std::size_t stage = 4;
  if (loads.size() <= 4 * stage) {
    return;
  }
  prefetch(loads[4 * stage].stream);
  prefetch(loads[3 * stage].stream->listeners().data());
  for (const Stream::Listener& listener : loads[2 * stage].stream->listeners()) {
    prefetch(listener.reader);
    if (listener.stream_switch != nullptr) {
      prefetch(&listener.stream_switch->outputs);
      prefetch(&listener.stream_switch->owed);
    }
  }
  for (const Stream::Listener& listener : loads[stage].stream->listeners()) {
    if (listener.stream_switch != nullptr) {
      prefetch(listener.stream_switch->owed.data());
    } else {
      prefetch(loads[stage].payloads.data(), loads[stage].payloads.size_bytes());
      break;
    }
  }
}

/// Payloads are stored only where they have to wait, or are read.
void DeferredValues::deliver_one(Load load, Worker& worker) {
  StreamSwitch* stream_switch = sole_stream_switch_awaiting(*load.stream, load.payloads.size());
  if (stream_switch == nullptr) {
    load.stream->append(load.payloads, worker.spares);
    tell_listeners(*load.stream, worker);
    return;
  }
  StreamSwitch::Passage& passage = stream_switch->owed.front();
  for (const Port port : passage.route.outputs) {
    worker.loads.push_back({stream_switch->outputs[port], load.payloads});
  }
  passage.count -= load.payloads.size();
  if (passage.count == 0) {
    stream_switch->owed.erase(stream_switch->owed.begin());
    worker.stream_switches.push_back(stream_switch);
  }
}

void DeferredValues::tell_listeners(const Stream& stream, Worker& worker) {
  for (const Stream::Listener& listener : stream.listeners()) {
    if (listener.stream_switch != nullptr) {
      worker.stream_switches.push_back(listener.stream_switch);
    } else {
      worker.woken.push_back(listener.pe);
    }
  }
}

void DeferredValues::run_stream_switches(Worker& worker) {
  while (!worker.stream_switches.empty()) {
    StreamSwitch& stream_switch = *worker.stream_switches.back();
    worker.stream_switches.pop_back();
    auto passage = stream_switch.owed.begin();
    while (passage != stream_switch.owed.end()) {
      Reader& input = stream_switch.inputs[passage->route.input];
      if (input.available() == 0) {
        break;
      }
      auto payloads = input.take_piece(std::min(passage->count, input.available()));
      // A route that runs in a circle leads back into the stream that it reads.
      std::vector<Word> copy;
      if (std::ranges::count(stream_switch.outputs, input.stream) > 0) {
        payloads = copy = {payloads.begin(), payloads.end()};
      }
      for (const Port port : passage->route.outputs) {
        stream_switch.outputs[port]->append(payloads, worker.spares);
        tell_listeners(*stream_switch.outputs[port], worker);
      }
      note_drained(*input.stream, worker);
      passage->count -= payloads.size();
      passage += passage->count == 0 ? 1 : 0;
    }
    stream_switch.owed.erase(stream_switch.owed.begin(), passage);
  }
  for (Stream* stream : std::exchange(worker.drained, {})) {
    stream->shrink(worker.spares);
  }
}

}  // namespace wse::fast
