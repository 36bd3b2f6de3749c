#include "models/fast/timing/cursor.hpp"

#include <algorithm>

namespace wse::fast {

void disarm(Site site) {
  Planes& planes = site.block.planes;
  for (Plane& plane : planes.needs) {
    plane.reset(site.bit);
  }
  for (Plane& plane : planes.run_left) {
    plane.reset(site.bit);
  }
  planes.calendar.cancel(site.bit);
  planes.starved.reset(site.bit);
  planes.blocked.reset(site.bit);
}

void take_up_refrain(Site site) {
  Pe& pe = *site.pe();
  if (pe.segment->refrain == nullptr || pe.segment->refrain == pe.refrain) {
    return;
  }
  pe.refrain = pe.segment->refrain;
  const Refrain& refrain = *pe.refrain;
  std::vector<SuccessionPlane>& all = site.block.planes.successions;
  std::erase_if(all, [&](SuccessionPlane& each) {
    const bool is_left = each.cores.test(site.bit) && std::ranges::count(refrain, each.rule) == 0;
    if (is_left) {
      each.cores.reset(site.bit);
    }
    return is_left && !each.cores.any();
  });
  for (const Succession rule : refrain) {
    auto found = std::ranges::find(all, rule, &SuccessionPlane::rule);
    if (found == all.end()) {
      found = all.insert(found, {.rule = rule});
    }
    found->cores.set(site.bit);
  }
}

void end_runs(Block& block) {
  for (unsigned bit = 0; bit < block_tiles; ++bit) {
    if (block.cues[bit] != nullptr && block.pes[bit]->segment != nullptr) {
      block.cues[bit] = &next_cue({block, bit});
    }
  }
  block.planes.run_left = {};
}

const Cue& next_cue(Site site) {
  const Planes& planes = site.block.planes;
  int left = 0;
  if (!planes.successions.empty()) {
    for (int digit = 0; digit < run_digits; ++digit) {
      left |= static_cast<int>(planes.run_left[digit].test(site.bit)) << digit;
    }
  }
  return *(site.block.cues[site.bit] - left);
}

const Cue& awaited_cue(Site site) {
  const Planes& planes = site.block.planes;
  const bool is_waiting = planes.blocked.test(site.bit);
  const bool has_gone_on = !is_waiting && !planes.passed_cue.test(site.bit);
  return *(&next_cue(site) - (has_gone_on ? 1 : 0));
}

std::int32_t beats_passed(Site site, Cycle now) {
  return std::clamp<Cycles>(now - site.pe()->origin, 0, next_cue(site).beat);
}

}  // namespace wse::fast
