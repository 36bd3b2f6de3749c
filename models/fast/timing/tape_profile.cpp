#include "models/fast/timing/tape_profile.hpp"

#include <algorithm>
#include <utility>

namespace wse::fast {
namespace {

/// Only for a beat that the segment has.
const Stretch& stretch_at(const Segment& segment, std::int32_t beat) {
  return *(std::ranges::upper_bound(segment.stretches, beat, {}, &Stretch::beat) - 1);
}

std::int32_t busy_within(const Segment& segment, std::int32_t beats) {
  const Stretch& last = stretch_at(segment, beats);
  return last.busy_before + (last.stall ? 0 : beats - last.beat);
}

/// Counts the busy beats since the PE's last wait.
void profile_activity(Pe& pe, std::int32_t end, Profiler& profiler) {
  const Segment& segment = *pe.segment;
  const std::int32_t first = std::exchange(pe.profiled_beats, end);
  while (end > first && stretch_at(segment, end - 1).stall) {
    end = stretch_at(segment, end - 1).beat;
  }
  if (end > first) {
    const std::int32_t before = busy_within(segment, first);
    profiler.activity().add_some(pe.at, pe.origin + first, end - first, [&](Cycles length) {
      return busy_within(segment, first + length) - before;
    });
  }
}

}  // namespace

void profile_wait(Pe& pe, std::int32_t beat, Stall cause, Cycles length, Profiler& profiler) {
  profile_activity(pe, beat, profiler);
  profiler.add_to_instruction(pe.at, stretch_at(*pe.segment, beat).pc, cause, length);
}

void profile_segment(Pe& pe, std::int32_t beats, Profiler& profiler) {
  const Segment& segment = *pe.segment;
  profile_activity(pe, beats, profiler);
  pe.profiled_beats = 0;
  if (beats == segment.beats) {
    for (const Stretch& sum : segment.stretch_sums) {
      profiler.add_to_instruction(pe.at, sum.pc, sum.stall, sum.length);
    }
    return;
  }
  for (const Stretch& stretch : segment.stretches) {
    if (stretch.beat >= beats) {
      break;
    }
    profiler.add_to_instruction(pe.at, stretch.pc, stretch.stall,
                                std::min(stretch.length, beats - stretch.beat));
  }
}

}  // namespace wse::fast
