#include "models/engines/fast/timing/block_step.hpp"

#include "models/engines/fast/timing/color_routes.hpp"
#include "models/engines/fast/timing/cursor.hpp"
#include "models/engines/fast/timing/interpreted_core.hpp"
#include "models/engines/fast/timing/stepped_router.hpp"

namespace wse::fast {
namespace {

/// What one run of an interpreted core costs the host, against a pass of a sync point.
constexpr int interpreted_effort = 4;
/// How many control tokens apart the stages of fetching are.
constexpr std::size_t token_lead = 8;

void receive_tokens(Block& block, Cycle now, CoreRunner& runner) {
  using Message = TokenInbox::Message;
  const auto receive = [&](const Message& message) {
    const Site site{block, message.bit};
    // A control wavelet can end any receive early.
    if (is_input_queue(message.buffer) && site.pe()->trace() != nullptr) {
      runner.hand_over().leave_now(site, now, control_wavelet);
    }
    receive_token(site, message, now);
  };
  in_stages(
      block.inbox.collect(now), token_lead,
      [&](const Message& message) { prefetch(&block.tiles[message.bit], sizeof(Tile)); },
      [&](const Message& message) { prefetch_routes(block.tiles[message.bit]); },
      [&](const Message& message) {
        prefetch_stream_switch({block, message.bit}, message.buffer);
      },
      receive);
}

void run_router_rounds(Block& block, Cycle now, const Round& round, StepEvents& events) {
  Planes& planes = block.planes;
  const int rounds = planes.widths.widest();
  for (int index = 0; index < rounds && step_routers(planes, now, index, events); ++index) {
    if (round.has_eager_tiles) {
      pass_stream_switches(block);
    }
    if (events.has_moved_tokens) {
      planes.for_each_in(planes.moved_tokens, [&](unsigned bit) {
        follow_tokens({block, bit}, now);
      });
    }
    if (rounds > 1) {
      end_round(planes, now);
    }
  }
}

void launch_cores(Block& block, Cycle now) {
  for (; !block.launches.empty() && block.launches.back().cycle == now; block.launches.pop_back()) {
    HandOver::launch({block, block.launches.back().bit}, now);
  }
}

}  // namespace

int step(Block& block, Cycle now, const Round& round, CoreRunner& runner) {
  if (block.inbox.has_arrivals(now)) {
    receive_tokens(block, now, runner);
  }
  launch_cores(block, now);

  StepEvents events;
  step_cores(block.planes, now, events);
  const int noticed = events.has_passed_sync_points ? runner.notice(block, round) : 0;
  if (events.has_ended_waits) {
    runner.profiler()->notice_ended_waits(block);
  }
  run_router_rounds(block, now, round, events);
  if (events.has_ended_waits) {
    runner.profiler()->end_waits(block, now);
  }
  bool has_moved = events.has_moves;
  for (SteppedRouter* router : block.stepped_routers) {
    has_moved |= router->step(now);
  }
  const int shared = block.has_shared_slots() ? runner.step_shared_slots(block, now) : 0;
  const int interpreted = block.interpreted_count > 0 && block.calendar
                              ? run_interpreted_cores(block, now, round, runner)
                              : 0;
  if (noticed > 0) {
    runner.attend(block, now, round);
  }

  block.interpreted_cycles += block.interpreted_count;
  if (has_moved || events.has_cores_due) {
    block.note_work_before(has_moved ? now + 1 : now);
  }
  return 1 + events.ends_updated + noticed + shared + interpreted_effort * interpreted;
}

Cycle quiet_since(const Block& block, Cycle now) {
  const bool is_between_sync_points =
      !block.planes.timing_wheel.is_empty() ||
      (block.has_shared_slots() && block.shared->alarms.has_alarms());
  return is_between_sync_points || !block.launches.empty() ? now : block.quiet_since;
}

CoreProgress progress_of(Site site, Cycle now) {
  const Pe* pe = site.pe();
  if (pe == nullptr || pe->trace() == nullptr) {
    return wse::progress_of(pe != nullptr && pe->interpreted ? &pe->interpreted->core() : nullptr,
                            now);
  }
  if (pe->shares_slot) {
    SharedSlot& slot = site.slot();
    return {true, slot.quiet_since() < now, pe->counters.busy + pe->counts.busy(), slot.pc()};
  }
  const std::int32_t beats = Cursor(site).beats_passed(now);
  const Cycles busy = pe->counters.busy + pe->counts.busy() + pe->trace()->spans.busy_within(beats);
  return {true, Cursor(site).wait().has_value(), busy, pe->trace()->pc_before(beats)};
}

}  // namespace wse::fast
