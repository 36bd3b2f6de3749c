#include "models/engines/fast/timing/trace_profiler.hpp"

#include <algorithm>
#include <utility>

#include "models/engines/fast/host/prefetch.hpp"
#include "models/engines/fast/timing/cursor.hpp"

namespace wse::fast {

void TraceProfiler::enrol(Block& block) const {
  block.planes.notes_ended_waits = true;
  block.profiled_cores.resize(block_tiles);
  for_each_core(block, [&](Site site) { site.profiled_core() = {account_of(site.pe()->at)}; });
}

/// Counts the core's beats up to one that has so many busy ones before it.
void TraceProfiler::add_activity(Site site, std::int32_t end, std::int32_t busy) {
  const Pe& pe = *site.pe();
  const Cycle origin = pe.position.origin();
  ProfiledCore& core = site.profiled_core();
  add_busy(core.account, origin + core.beats, origin + end, busy - core.busy, [&](Cycle cycle) {
    return pe.trace()->spans.busy_within(static_cast<std::int32_t>(cycle - origin)) - core.busy;
  });
  core.beats = end;
  core.busy = busy;
}

void TraceProfiler::add_wait(Site site, std::int32_t beat, Stall cause, Cycle end) {
  const Pe& pe = *site.pe();
  const ProfiledCore& core = site.profiled_core();
  const Cycle origin = pe.position.origin();
  const PcSpan& span = pe.trace()->spans.at(beat);
  // Within a span of the activity, the beats before the wait may as well have come after it.
  if (end > activity().end_of_span(origin + core.beats)) {
    add_activity(site, beat, span.busy_up_to(beat));
  }
  add_to_instruction(core.account, span.pc, cause, end - (origin + beat));
  Cursor(site).set_time(beat, end);
}

[[gnu::flatten]] void TraceProfiler::notice_ended_waits(Block& block) {
  woken_.clear();
  block.planes.for_each_in(block.planes.ended_waits.cores, [&](unsigned bit) {
    prefetch(&block.pes[bit]->position);
    prefetch(&block.profiled_cores[bit]);
    woken_.push_back(bit);
  });
}

[[gnu::flatten]] void TraceProfiler::end_waits(Block& block, Cycle now) {
  for (const unsigned bit : woken_) {
    const Site site{block, bit};
    end_wait(site, Cursor(site).awaited_sync_point().beat, block.planes.ended_waits.cause(bit),
             now);
  }
}

void TraceProfiler::end_wait(Site site, std::int32_t beat, Stall cause, Cycle now) {
  if (std::optional<WaitLog>& log = site.block.wait_log) {
    log->add(site.bit, site.pe()->position.origin() + beat, now, cause);
    if (log->is_full()) {
      log.reset();
    }
  }
  add_wait(site, beat, cause, now);
}

void TraceProfiler::cut_waits(Block& block, Cycle now) {
  (block.planes.starved | block.planes.blocked).for_each([&](unsigned bit) {
    const Cursor cursor({block, bit});
    end_wait({block, bit}, cursor.next_sync_point().beat, *cursor.wait(), now);
  });
}

TraceProfiler::Passes& TraceProfiler::passes_of(const Trace& trace, const Account& account) {
  if (trace.number >= passes_.size()) {
    passes_.resize(trace.number + 1);
  }
  Passes& passes = passes_[trace.number][account.first_instruction];
  passes.trace = &trace;
  passes.account = account;
  return passes;
}

[[gnu::flatten, gnu::noinline]] void TraceProfiler::end_trace(Site site) {
  const Trace& trace = *site.pe()->trace();
  add_activity(site, trace.beats, static_cast<std::int32_t>(trace.counters.busy));
  ProfiledCore& core = site.profiled_core();
  core.beats = core.busy = 0;
  ++passes_of(trace, core.account).whole;
}

void TraceProfiler::leave_trace(Site site, std::int32_t beats) {
  const Trace& trace = *site.pe()->trace();
  add_activity(site, beats, trace.spans.busy_within(beats));
  ProfiledCore& core = site.profiled_core();
  core.beats = core.busy = 0;
  add_beats(core.account, trace, {0, beats}, 1);
}

[[gnu::flatten]] void TraceProfiler::add_stolen_cycle(Block& block, Cycle now) {
  block.shared->alarms.streams.stolen().for_each(
      [&](unsigned bit) { add_busy(block.profiled_cores[bit].account, now, 1); });
}

void TraceProfiler::skip_milestones(Coord at, const Trace& trace, const Milestone& from,
                                    const Milestone& to, Cycle now) {
  const Account& account = account_of(at);
  add_busy(account, now, now + (to.beat - from.beat), to.busy - from.busy, [&](Cycle cycle) {
    return trace.spans.busy_within(from.beat + static_cast<std::int32_t>(cycle - now)) - from.busy;
  });
  const std::vector<Milestone>& milestones = trace.issues.milestones;
  std::vector<std::int64_t>& skips = passes_of(trace, account).skips;
  skips.resize(milestones.size());
  ++skips[&from - milestones.data()];
  --skips[&to - milestones.data()];
}

/// To the instructions at which the main thread spends them.
void TraceProfiler::add_beats(const Account& account, const Trace& trace, BeatRange beats,
                              std::int64_t times) {
  for (std::int32_t beat = beats.first; beat < beats.end;) {
    const PcSpan& span = trace.spans.at(beat);
    const std::int32_t end = std::min(span.beat + span.length, beats.end);
    add_to_instruction(account, span.pc, span.stall, (end - beat) * times);
    beat = end;
  }
}

void TraceProfiler::flush() {
  for (const auto& by_program : std::exchange(passes_, {})) {
    for (const auto& [program, passes] : by_program) {
      const auto& [trace, account, whole, skips] = passes;
      add_beats(account, *trace, {0, trace->beats}, whole);
      std::int64_t skips_under_way = 0;
      for (std::size_t next = 1; next < skips.size(); ++next) {
        const std::vector<Milestone>& milestones = trace->issues.milestones;
        skips_under_way += skips[next - 1];
        add_beats(account, *trace, {milestones[next - 1].beat, milestones[next].beat},
                  skips_under_way);
      }
    }
  }
}

/// For a core that does not wait before that cycle. Gives the beat that it is at then.
std::int32_t TraceProfiler::go_on_to(Site site, Cycle cycle) {
  Pe& pe = *site.pe();
  while (cycle - pe.position.origin() >= pe.trace()->beats) {
    end_trace(site);
    Cursor(site).skip_to_next_trace();
  }
  return static_cast<std::int32_t>(cycle - pe.position.origin());
}

[[gnu::flatten]] void TraceProfiler::repeat_core_waits(Site site,
                                                       std::span<const WaitLog::Wait> waits,
                                                       Cycle first, Cycle end, Cycles period) {
  for (Cycle start = first; start < end; start = start + period) {
    for (const WaitLog::Wait& wait : waits) {
      add_wait(site, go_on_to(site, start + wait.from), wait.cause, start + wait.end);
    }
  }
  go_on_to(site, end);
}

/// The cores go on together, so that the parts of the traces that they are at stay in the host's
/// cache.
void TraceProfiler::repeat_waits(Block& block, Cycle now, int repeats) {
  constexpr Cycles least_cycles_at_once = 1024;
  WaitLog log = *std::exchange(block.wait_log, std::nullopt);
  log.sort_by_core();
  const Cycles period = now - log.start();
  const Cycles at_once = (least_cycles_at_once + period - 1) / period * period;
  const Cycle end = now + repeats * period;
  for (Cycle first = now; first < end; first = first + at_once) {
    for_each_core(block, [&](Site site) {
      if (site.pe()->trace() != nullptr) {
        repeat_core_waits(site, log.waits_of(site.bit), first, std::min(first + at_once, end),
                          period);
      }
    });
  }
}

}  // namespace wse::fast
