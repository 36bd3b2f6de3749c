#include "models/fast/timing/core_runner.hpp"

#include <algorithm>
#include <utility>

#include "models/fast/timing/stepped_core.hpp"
#include "models/fast/timing/tape_profile.hpp"
#include "models/fast/values/alone.hpp"

namespace wse::fast {
namespace {

/// Enters a core's next cue in the planes. It passed the one before in cycle `passed`.
void arm(Block& block, unsigned bit, const Cue& cue, Cycle passed) {
  block.cues[bit] = &cue;
  block.planes.due_at(passed + cue.gap).set(bit);
  block.planes.needs[cue.gate].set(bit);
  if (cue.second_gate != no_gate) [[unlikely]] {
    block.planes.needs[cue.second_gate].set(bit);
  }
}

void disarm(Site site) {
  Planes& planes = site.block.planes;
  const Cue& cue = *site.block.cues[site.bit];
  for (Plane* plane : {&planes.needs[cue.gate], &planes.needs[cue.second_gate], &planes.starved,
                       &planes.blocked}) {
    plane->reset(site.bit);
  }
  for (Plane& day : planes.calendar) {
    day.reset(site.bit);
  }
}

void read_clock(Pe& pe, Duties duties, Cycle now, Pace pace) {
  const Action half =
      duties.contains(Duty::read_clock) ? Action::read_clock : Action::read_clock_upper;
  const Word reading = clock_reading(half, now);
  Stream& readings = *pe.inputs[clock_input].stream;
  pace == Pace::in_step ? readings.push(reading) : readings.append({&reading, 1});
}

RegisterSet known_after(const Segment& segment, std::int32_t beats) {
  return (std::ranges::upper_bound(segment.knowledge, beats, {}, &Knowledge::beat) - 1)->known;
}

}  // namespace

std::int32_t beats_passed(Site site, Cycle now) {
  return std::clamp<Cycles>(now - site.pe()->origin, 0, site.block.cues[site.bit]->beat);
}

void CoreRunner::load(Site site, const TileImage& tile, const Image& image) {
  Pe& pe = *site.pe();
  pe.memory = *tile.memory;
  pe.origin = image.launch_cycle(pe.at);
  pe.counters.stalled[Stall::launch] = number(pe.origin);
  const std::shared_ptr<const Code>& code = loader_.code_of(tile);
  // The throttle ties a core's stalls to real time, so they cannot be worked out in advance.
  if (!image.chip.throttle) {
    Node& start = library_.start_of(image.chip, *tile.fabric, code);
    pe.segment = library_.segment_for(start, pe.registers, pe.memory);
  }
  if (pe.segment != nullptr && pe.segment->beats > 0) {
    site.block.cues[site.bit] = pe.segment->cues.data();
  } else {
    pe.segment = nullptr;
    pe.stepped = std::make_unique<SteppedCore>(site, loader_.core_setup(pe.at));
    count_as_stepped(site);
  }
}

void CoreRunner::launch(Site site) {
  if (const Pe& pe = *site.pe(); pe.segment != nullptr) {
    arm(site.block, site.bit, pe.segment->cues.front(), pe.origin - 1);
  } else {
    site.block.restless_cores.set(site.bit);
  }
}

void CoreRunner::count_waits(Block& block, Cycle now) {
  block.planes.was_fed.for_each([&](unsigned bit) {
    count_wait({block, bit}, Stall::input_empty, now);
  });
  block.planes.was_unblocked.for_each([&](unsigned bit) {
    count_wait({block, bit}, Stall::output_full, now);
  });
}

void CoreRunner::count_wait(Site site, Stall cause, Cycle until) {
  Pe& pe = *site.pe();
  const std::int32_t beat = site.block.cues[site.bit]->beat;
  const Cycles length = until - (pe.origin + beat);
  if (profiler_) {
    profile_wait(pe, beat, cause, length, *profiler_);
  }
  pe.counters.stalled[cause] += length;
  pe.origin = pe.origin + length;
}

void CoreRunner::pass_cues(Block& block, Cycle now, Pace pace) {
  const Duties skipped = pace == Pace::put_off ? Duties{Duty::compute} : Duties{};
  block.planes.passed_cue.for_each([&](unsigned bit) {
    if (const Cue* cue = block.cues[bit]; (cue->duties - skipped).empty()) [[likely]] {
      arm(block, bit, cue[1], now);
    } else {
      do_duties({block, bit}, now, pace);
    }
  });
}

[[gnu::noinline]] void CoreRunner::do_duties(Site site, Cycle now, Pace pace) {
  Pe& pe = *site.pe();
  const Cue* cue = site.block.cues[site.bit];
  if (!(cue->duties & Duties{Duty::read_clock, Duty::read_clock_upper}).empty()) {
    read_clock(pe, cue->duties, now, pace);
  }
  if (cue->duties.contains(Duty::compute) && pace == Pace::in_step) {
    compute_alone(pe, *pe.segment, cue->end_op);
  }
  if (cue->duties.contains(Duty::send_mark)) {
    site.send_mark(ring_of(std::min(cue->gate, cue->second_gate)), pe.segment->mark, now);
  }
  if (cue->duties.contains(Duty::end_segment)) {
    end_segment(site, now, pace);
  } else {
    arm(site.block, site.bit, cue[1], now);
  }
}

void CoreRunner::end_segment(Site site, Cycle now, Pace pace) {
  Pe& pe = *site.pe();
  const Segment& segment = *pe.segment;
  if (profiler_) {
    profile_segment(pe, segment.beats, *profiler_);
  }
  if (segment.leaves_tape_with) {
    step_from(site, *segment.leaves_tape_with, known_after(segment, segment.beats));
    count_as_stepped(site);
    site.block.restless_cores.set(site.bit);
    return;
  }
  pe.counters += segment.counters;
  pe.origin = now + 1;
  if (pace == Pace::put_off) {
    ++pe.arrears.timed;
  } else {
    pe.next_op = 0;
  }

  if (segment.halts_at) {
    halt(site, now);
  } else if (pace == Pace::put_off) {
    pe.segment = pe.arrears.segments[pe.arrears.timed];
    arm(site.block, site.bit, pe.segment->cues.front(), now);
  } else {
    enter(site, *segment.to);
  }
}

void CoreRunner::halt(Site site, Cycle now) {
  Pe& pe = *site.pe();
  *pe.status = {CoreStatus::State::halted, *pe.segment->halts_at, now};
  pe.segment = nullptr;
  site.block.running_foreground -= pe.is_background ? 0 : 1;
}

void CoreRunner::enter(Site site, Node& node) {
  Pe& pe = *site.pe();
  pe.segment = library_.segment_for(node, pe.registers, pe.memory);
  if (pe.segment != nullptr && pe.segment->beats > 0) {
    arm(site.block, site.bit, pe.segment->cues.front(), pe.origin - 1);
    return;
  }
  step_from(site, {node.state.control, node.state.values}, node.state.known);
  count_as_stepped(site);
  site.block.restless_cores.set(site.bit);
}

void CoreRunner::count_as_stepped(Site site) {
  site.block.stepped_cores.set(site.bit);
  ++site.block.stepped_core_count;
}

/// The snapshot counts from the start of the PE's segment, and only its known registers are true.
void CoreRunner::step_from(Site site, const CoreSnapshot& on_tape, RegisterSet known) {
  Pe& pe = *site.pe();
  CoreSnapshot snapshot{on_tape.control, pe.registers, pe.counters,
                        pe.origin + number(on_tape.now)};
  snapshot.counters += on_tape.counters;
  for (const RegisterId id : known) {
    snapshot.registers[number(id)] = on_tape.registers[number(id)];
  }
  CoreSetup setup = loader_.core_setup(pe.at, std::move(pe.memory));
  // The run may end before the launch, and then must not have counted the cycles up to it.
  const bool has_begun = snapshot.now > setup.launch;
  pe.stepped = std::make_unique<SteppedCore>(site, std::move(setup));
  if (has_begun) {
    pe.stepped->core().resume(snapshot);
  }
  pe.segment = nullptr;
}

bool CoreRunner::step_cores(Block& block, Cycle now) {
  bool has_worked = false;
  (block.restless_cores | (block.stepped_cores & block.planes.stirred)).for_each([&](unsigned bit) {
    Pe& pe = *block.pes[bit];
    Core& core = pe.stepped->core();
    core.set_observer(profiler_.get());
    block.restless_cores.assign(bit, core.step(now) == now + 1);
    has_worked = has_worked || core.quiet_since() == now + 1;
    if (core.has_stopped()) {
      dismiss_stepped_core(pe);
      block.stepped_cores.reset(bit);
      --block.stepped_core_count;
      block.running_foreground -= pe.is_background ? 0 : 1;
    }
  });
  return has_worked;
}

void CoreRunner::take_off_tape(Site site, Cycle now) {
  Replay replay(*site.pe()->segment);
  leave_part_way(site, now, replay);
  disarm(site);
  count_as_stepped(site);
  site.block.restless_cores.set(site.bit);
}

/// The core takes over at the start of the operation that is under way, or in the last cycle of a
/// wait, and is stepped up to `now`. It meets no queue on the way that it could use.
void CoreRunner::leave_part_way(Site site, Cycle now, Replay& replay) {
  Pe& pe = *site.pe();
  const Segment& segment = *pe.segment;
  const Planes& planes = site.block.planes;
  std::int32_t beats = beats_passed(site, now);
  compute_alone(pe, segment, segment.ops_within(beats));
  if (pe.next_op < std::ssize(segment.ops)) {
    beats = std::min(beats, segment.op_beats[pe.next_op].first);
  }
  if (planes.starved.test(site.bit) || planes.blocked.test(site.bit)) {
    count_wait(site, planes.starved.test(site.bit) ? Stall::input_empty : Stall::output_full,
               now - 1);
  }
  if (profiler_) {
    profile_segment(pe, beats, *profiler_);
  }

  step_from(site, replay.after(beats), known_after(segment, beats));
  Core& core = pe.stepped->core();
  core.set_observer(profiler_.get());
  for (Cycle cycle = pe.origin + beats; cycle < now; cycle = cycle + 1) {
    core.step(cycle);
  }
}

void CoreRunner::finish(Site site, Cycle end) {
  Pe& pe = *site.pe();
  if (pe.segment != nullptr) {
    if (!last_replay_ || &last_replay_->segment() != pe.segment) {
      last_replay_ = std::make_unique<Replay>(*pe.segment);
    }
    leave_part_way(site, end, *last_replay_);
  }
  if (pe.stepped) {
    pe.stepped->core().set_observer(profiler_.get());
    pe.stepped->core().settle(end);
    dismiss_stepped_core(pe);
  }
  Counters& counters = pe.counters;
  counters.stalled[Stall::halted] += number(end) - counters.busy - counters.total_stalled();
}

}  // namespace wse::fast
