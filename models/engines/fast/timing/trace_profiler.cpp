#include "models/engines/fast/timing/trace_profiler.hpp"

#include <algorithm>
#include <utility>

#include "models/engines/fast/timing/cursor.hpp"

namespace wse::fast {

/// Counts the busy beats since the core's last wait.
void TraceProfiler::add_activity(Pe& pe, std::int32_t end) {
  const PcSpans& spans = pe.trace()->spans;
  const std::int32_t first = std::exchange(pe.profiled_beats, end);
  const Cycle origin = pe.position.origin();
  add_busy(pe.at, origin + first, origin + end, [&](Cycle cycle) {
    return spans.busy_within(static_cast<std::int32_t>(cycle - origin));
  });
}

void TraceProfiler::add_wait(Site site, std::int32_t beat, Stall cause, Cycle end) {
  Pe& pe = *site.pe();
  add_activity(pe, beat);
  add_to_instruction(pe.at, pe.trace()->spans.at(beat).pc, cause,
                     end - (pe.position.origin() + beat));
  Cursor(site).set_time(beat, end);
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

void TraceProfiler::end_trace(Pe& pe) {
  const Trace& trace = *pe.trace();
  add_activity(pe, trace.beats);
  pe.profiled_beats = 0;
  if (trace.number >= passes_.size()) {
    passes_.resize(trace.number + 1);
  }
  Passes& passes = passes_[trace.number][first_instruction_of(pe.at)];
  passes = {&trace, pe.at, passes.count + 1};
}

void TraceProfiler::leave_trace(Pe& pe, std::int32_t beats) {
  add_activity(pe, beats);
  pe.profiled_beats = 0;
  for (const PcSpan& span : pe.trace()->spans.all()) {
    if (span.beat >= beats) {
      break;
    }
    add_to_instruction(pe.at, span.pc, span.stall, std::min(span.length, beats - span.beat));
  }
}

void TraceProfiler::flush() {
  for (const auto& by_program : std::exchange(passes_, {})) {
    for (const auto& [program, passes] : by_program) {
      const auto [trace, at, count] = passes;
      for (const PcSpan& span : trace->spans.all()) {
        add_to_instruction(at, span.pc, span.stall, span.length * count);
      }
    }
  }
}

/// For a core that does not wait before that cycle. Gives the beat that it is at then.
std::int32_t TraceProfiler::go_on_to(Site site, Cycle cycle) {
  Pe& pe = *site.pe();
  while (cycle - pe.position.origin() >= pe.trace()->beats) {
    end_trace(pe);
    Cursor(site).skip_to_next_trace();
  }
  return static_cast<std::int32_t>(cycle - pe.position.origin());
}

[[gnu::flatten]] void TraceProfiler::repeat_waits(Block& block, Cycle now, int repeats) {
  WaitLog log = *std::exchange(block.wait_log, std::nullopt);
  log.sort_by_core();
  const Cycles period = now - log.start();
  for_each_core(block, [&](Site site) {
    if (site.pe()->trace() == nullptr) {
      return;
    }
    const std::span<const WaitLog::Wait> waits = log.waits_of(site.bit);
    for (int repeat = 0; repeat < repeats; ++repeat) {
      const Cycle start = now + repeat * period;
      for (const WaitLog::Wait& wait : waits) {
        add_wait(site, go_on_to(site, start + wait.from), wait.cause, start + wait.end);
      }
    }
    go_on_to(site, now + repeats * period);
  });
}

}  // namespace wse::fast
