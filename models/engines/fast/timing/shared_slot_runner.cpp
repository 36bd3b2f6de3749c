// The part of `CoreRunner` that takes cores with microthreads along their traces.

#include "models/engines/fast/timing/core_runner.hpp"
#include "models/engines/fast/timing/cursor.hpp"
#include "models/engines/fast/timing/threads.hpp"
#include "models/engines/fast/values/scalar.hpp"

namespace wse::fast {
namespace {

/// How many cores apart the stages of fetching are.
constexpr std::size_t slot_lead = 5;

void prefetch_slot(Site site) {
  const Pe& pe = *site.pe();
  prefetch(&site.slot(), sizeof(SharedSlot));
  prefetch(&pe.position);
  prefetch(&pe.shares_slot);
  prefetch(&pe.counters, sizeof(pe.counters));
  prefetch(&pe.pending);
}

void prefetch_next_traces(const Pe& pe) {
  prefetch(pe.pending.traces.data() + pe.pending.timed, 2 * cache_line_bytes);
}

void pass_elements(Site site, MicrothreadId id, int count, Cycle now) {
  if (site.slot().elements_left(id) == 0) [[unlikely]] {
    const AsyncOp& op = site.pe()->trace()->from->state.outstanding[id];
    if (op.output != no_queue && op.sender().advances_switch) {
      site.send_token(buffer_of(op.output), {.advances_sender = true}, now, count - 1);
    }
  }
  if (site.mode() == ValueMode::eager) {
    Pe& pe = *site.pe();
    const CoreQueue output = pe.threads->values[id].op()->output;
    std::array<Word, max_port_wavelets> room;
    const std::span payloads = std::span(room).first(count);
    pe.threads->compute_values(pe, id, count, payloads);
    for (const Word payload : output != no_queue ? payloads : std::span<Word>()) {
      pe.outputs[queue_number(buffer_of(output))]->push(payload);
    }
  }
}

}  // namespace

[[gnu::flatten]] int CoreRunner::step_shared_slots(Block& block, Cycle now) {
  if (block.shared->alarms.take_due_cores(block.planes, now, due_)) {
    block.note_work_before(now + 1);
    if (profiler_) {
      profiler_->add_stolen_cycle(block, now);
    }
  }
  QueueMoves moves(block.planes, now);
  in_stages(
      due_, slot_lead,
      [&](unsigned bit) {
        prefetch_slot({block, bit});
      },
      [&](unsigned bit) { prefetch_next_traces(*block.pes[bit]); },
      [&](unsigned bit) {
        step_shared_slot({block, bit}, now, moves);
      });
  return static_cast<int>(due_.size());
}

void CoreRunner::step_shared_slot(Site site, Cycle now, QueueMoves& moves) {
  SharedSlot& slot = site.slot();
  const SharedSlot::Context context = site.slot_context(profiler_.get());
  const SharedSlot::Passage passage = slot.step(now, context);
  for (const CoreQueue queue : passage.queues) {
    moves.enter({queue, passage.elements}, site.bit);
  }
  site.block.note_work_before(slot.quiet_since());
  if (passage.microthread) {
    pass_elements(site, *passage.microthread, passage.elements, now);
  }
  if (const SyncPoint* point = passage.sync_point) {
    for (const CoreQueue queue : {point->queue, point->second_queue}) {
      if (queue != no_queue) {
        moves.enter({queue, point->wavelets}, site.bit);
      }
    }
    pass_shared(site, *point, now);
  }
  if (slot.is_at_end()) {
    go_on_sharing(site);
  } else {
    slot.set_alarm(context, may_stream(site));
  }
}

void CoreRunner::catch_up_shared_slots(Block& block, Cycle now) {
  for_each_core(block, [&](Site site) {
    if (site.pe()->shares_slot) {
      // A wait is not counted yet, since the run may turn out to have ended in a deadlock before.
      const SharedSlot::Context context = site.slot_context(profiler_.get());
      if (site.slot().is_asleep()) {
        site.slot().stop_streaming(now, context);
      } else {
        site.slot().catch_up(now, context);
      }
    }
  });
}

[[gnu::noinline]] void CoreRunner::pass_shared(Site site, const SyncPoint& point, Cycle now) {
  send_token(site, point, now);
  if (site.mode() == ValueMode::deferred) {
    note_clock_reading(site, point, now);
  } else {
    Cursor(site).set_time(point.beat, now);
    compute_scalar(*site.pe(), point.end_op);
  }
}

/// For a core that has just finished a trace that launches a microthread.
[[gnu::noinline]] void CoreRunner::begin_sharing(Site site) {
  Cursor(site).share_slot();
  if (enter_shared_trace(site)) {
    go_on_sharing(site);
  }
}

/// Takes a core past the ends of traces that it has come to, if any.
[[gnu::noinline]] void CoreRunner::go_on_sharing(Site site) {
  Pe& pe = *site.pe();
  SharedSlot& slot = site.slot();
  while (slot.is_at_end()) {
    const Trace& trace = *pe.trace();
    if (trace.hands_over_at) {
      hand_over_.leave_now(site, slot.now(), trace.obstacle);
      return;
    }
    if (site.mode() == ValueMode::eager) {
      compute_scalar(pe, std::ssize(trace.ops));
    } else {
      ++pe.pending.timed;
    }
    pe.counters += trace.issues.events;
    Cursor(site).set_time(0, slot.now());
    if (trace.halts_at) {
      Cursor(site).stop_sharing_slot();
      HandOver::halt(site);
      return;
    }
    if (!enter_shared_trace(site)) {
      return;
    }
  }
  slot.set_alarm(site.slot_context(), may_stream(site));
}

/// For a core that has finished a trace. Returns whether it still shares its slot.
bool CoreRunner::enter_shared_trace(Site site) {
  Pe& pe = *site.pe();
  const Cursor cursor(site);
  SharedSlot& slot = site.slot();
  if (const AsyncOp* op = pe.trace()->launched) {
    slot.launch(*op, site.slot_context());
    if (site.mode() == ValueMode::eager) {
      pe.threads->start_values(*op, pe.registers);
    }
  }

  Node& node = *pe.trace()->to;
  const Trace* next = site.mode() == ValueMode::eager
                          ? trace_cache_.trace_for(node, pe.registers, pe.memory)
                          : pe.pending.traces[pe.pending.timed];
  pe.next_op = site.mode() == ValueMode::eager ? 0 : pe.next_op;
  const bool is_alone =
      node.state.outstanding.ids().empty() && slot.is_in_time_with(node.state.control);
  if (is_alone) {
    cursor.stop_sharing_slot();
  }
  if (next == nullptr || next->is_empty() || (next->candidates && !is_alone)) {
    hand_over_.leave_at(site, node, next);
    return false;
  }
  const SyncPoint* first = cursor.enter(*next);
  if (is_alone) {
    cursor.arm(*first, slot.now() + first->beat, 0);
    return false;
  }
  slot.enter(*next, site.slot_context());
  return true;
}

}  // namespace wse::fast
