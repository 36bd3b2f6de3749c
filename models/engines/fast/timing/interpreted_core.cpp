#include "models/engines/fast/timing/interpreted_core.hpp"

#include <utility>

#include "models/engines/fast/timing/core_runner.hpp"
#include "models/engines/fast/timing/stepped_router.hpp"
#include "models/engines/fast/timing/threads.hpp"

namespace wse::fast {
namespace {

CoreQueueSet core_queues_of(QueuesInPlay queues) {
  return CoreQueueSet::from_bits(queues.outputs.bits() | queues.inputs.bits() << max_queues);
}

void retire(Site site) {
  Pe& pe = *site.pe();
  dismiss_if_halted(pe);
  --site.block.interpreted_count;
  site.block.running_foreground -= pe.is_background ? 0 : 1;
}

/// A core in the background must not get past the end of the run.
Cycle horizon_of(Site site, Cycle now, const Round& round) {
  const Cycle horizon = std::min(round.end, now + Calendar::reach - 1);
  return site.pe()->is_background ? std::clamp(site.block.foreground_reach, now + 1, horizon)
                                  : horizon;
}

/// For a core that has stopped, or may go back to a trace, once the planes have stepped its last
/// cycle.
void end_run(Site site, Cycle now, CoreRunner& runner) {
  if (site.pe()->interpreted->core().has_stopped()) {
    retire(site);
  } else if (!runner.hand_over().return_to_trace(site, now + 1)) {
    site.block.calendar->wake_at(now + 1, site.bit);
  }
}

void run_ahead(Site site, Cycle now, const Round& round, CoreRunner& runner) {
  Block& block = site.block;
  InterpretedCore& interpreted = *site.pe()->interpreted;
  Core& core = interpreted.core();
  const auto has_ended = [&] { return core.has_stopped() || core.has_reached_pause(); };
  if (has_ended()) {
    end_run(site, now, runner);
    return;
  }
  core.set_observer(runner.observer_for(*site.pe()));
  const Pause pause =
      core.run(now, horizon_of(site, now, round), interpreted.ramps().look_after(now));
  if (core.quiet_since() > now) {
    block.note_work_before(core.quiet_since());
  }
  if (!site.pe()->is_background) {
    block.foreground_reach = std::max(block.foreground_reach, pause.at);
  }

  if (pause.awaited) {
    block.calendar->wake_when_ready(pause.at, now, site.bit, core_queues_of(*pause.awaited));
  } else if (!has_ended()) {
    block.calendar->wake_at(pause.at, site.bit);
  } else if (const Cycle last = pause.at - 1; last > now) {
    block.calendar->wake_at(last, site.bit);
  } else {
    end_run(site, now, runner);
  }
}

void pop_ramp_token(Site site, BufferId queue) {
  ControlTokens& tokens = site.tile().tokens;
  site.block.ramp_tokens[site.bit] -= tokens.front(queue) ? 1 : 0;
  tokens.pop(queue);
}

}  // namespace

Pe::Pe() = default;
Pe::~Pe() = default;

InterpretedCore::InterpretedCore(Site site, CoreSetup setup, CoreState state, Cycle now)
    : ramps_(site, setup.fabric), core_(std::move(setup), std::move(state), now) {
  core_.connect({&ramps_, &ramps_, site.tile().stepped_router, site.block.may_get_control_tasks});
}

void dismiss_interpreted_core(Pe& pe) {
  Core& core = pe.interpreted->core();
  pe.memory = std::move(core.memory());
  pe.counters = core.counters();
  *pe.status = core.status();
  pe.interpreted.reset();
}

void dismiss_if_halted(Pe& pe) {
  if (pe.interpreted->core().status().state == CoreStatus::State::halted) {
    dismiss_interpreted_core(pe);
  }
}

int run_interpreted_cores(Block& block, Cycle now, const Round& round, CoreRunner& runner) {
  const std::span<const std::uint16_t> due = block.calendar->take_due_cores(block.planes, now);
  for (const unsigned bit : due) {
    run_ahead({block, bit}, now, round, runner);
  }
  QueueMoves moves(block.planes, now);
  for (const auto [bit, queue] : block.calendar->moves_at(now)) {
    moves.add(queue, bit);
    if (block.ramp_tokens[bit] > 0 && is_input_queue(buffer_of(queue))) [[unlikely]] {
      pop_ramp_token({block, bit}, buffer_of(queue));
    }
  }
  block.calendar->moves_at(now).clear();
  return static_cast<int>(due.size());
}

}  // namespace wse::fast
