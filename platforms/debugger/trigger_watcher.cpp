#include "platforms/debugger/trigger_watcher.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "models/chip/region.hpp"
#include "models/debug/code_at.hpp"
#include "models/debug/values.hpp"

namespace wse::debugger {
namespace {

template <class Map>
const typename Map::mapped_type* entry_for(const Map& map, const Executable* program) {
  const auto entry = map.find(program);
  return entry != map.end() ? &entry->second : nullptr;
}

/// A NaN that stays a NaN is no change, and 0 that becomes -0 is one.
bool have_same_bits(std::span<const double> one, std::span<const double> other) {
  return std::memcmp(one.data(), other.data(), one.size_bytes()) == 0;
}

}  // namespace

TriggerWatcher::TriggerWatcher(const Image& image, const WaferState& start,
                               std::span<const Trigger> triggers)
    : image_(image), triggers_(triggers.begin(), triggers.end()), cores_(image.tiles.area()) {
  for (const Trigger& trigger : triggers_) {
    if (trigger.cycle) {
      scheduled_.insert({*trigger.cycle, {*trigger.cycle, trigger.number}});
      continue;
    }
    (trigger.pe ? Region(*trigger.pe) : Region(cores_.area())).for_each([&](Coord at) {
      if (const std::optional<CoreState>& core = start.tiles[at].core; core && core->is_running()) {
        add_probe(trigger, at, *core);
      }
    });
  }
}

void TriggerWatcher::add_probe(const Trigger& trigger, Coord at, const CoreState& core) {
  const Executable* program = image_.tiles[at].executable.get();
  const SourceVariable* watched = entry_for(trigger.watched, program);
  Probe probe{&trigger, entry_for(trigger.arrivals, program),
              watched != nullptr ? &std::get<Symbol>(watched->value) : nullptr};
  if (probe.arrivals == nullptr && probe.watched == nullptr) {
    return;
  }
  if (probe.watched != nullptr) {
    probe.values = values_of(*probe.watched, core.memory);
  } else if (probe.arrivals->contains(0)) {
    const Cycle launch = image_.launch_cycle(at);
    scheduled_.insert({launch, {launch, trigger.number, at}});
  }
  cores_[at].probes.push_back(std::move(probe));
  watches_any_ = true;
}

void TriggerWatcher::on_issues(Coord at, Cycle first, int /*count*/, Cycles /*period*/,
                               Address /*pc*/) {
  cores_[at].stretch_start = first;
}

void TriggerWatcher::on_issue(Coord at, Cycle now, const Issue& issue) {
  // The core may be one that only another observer watches.
  if (!watches(at)) {
    return;
  }
  if (const std::optional<Cycle> first = std::exchange(cores_[at].stretch_start, {});
      !issue.step.written.empty()) {
    note_write(at, first.value_or(now),
               first ? ByteRange{0, max_memory_bytes} : issue.step.written);
  }
  if (!moves_main_thread(issue, cores_[at].core->pc())) {
    return;
  }
  const Action action = issued_instruction(image_.tiles[at], issue.pc).spec->action;
  if (action == Action::halt) {
    for (const Probe& probe : cores_[at].probes) {
      if (probe.trigger->stops_at_halt) {
        note({now + 1, probe.trigger->number, at});
      }
    }
  } else if (action != Action::end_task) {
    note_arrival(at, now);
  }
}

void TriggerWatcher::on_task_start(Coord at, Cycle now, int /*task*/, bool /*is_control*/) {
  note_arrival(at, now);
}

void TriggerWatcher::note_arrival(Coord at, Cycle now) {
  for (const Probe& probe : cores_[at].probes) {
    if (probe.arrivals != nullptr && probe.arrivals->contains(cores_[at].core->pc())) {
      note({now + 1, probe.trigger->number, at});
    }
  }
}

void TriggerWatcher::note_write(Coord at, Cycle now, ByteRange written) {
  for (Probe& probe : cores_[at].probes) {
    const Symbol* watched = probe.watched;
    if (watched == nullptr ||
        !written.overlaps({watched->address, watched->address + watched->bytes()})) {
      continue;
    }
    if (std::vector<double> values = values_of(*watched, cores_[at].core->memory());
        !have_same_bits(values, probe.values)) {
      note({now + 1, probe.trigger->number, at, std::exchange(probe.values, std::move(values))});
    }
  }
}

void TriggerWatcher::note(Hit hit) {
  const std::scoped_lock lock(mutex_);
  latest_ = std::max(latest_.value_or(hit.cycle), hit.cycle);
  if (!earliest_.empty() && hit.cycle < earliest_.front().cycle) {
    earliest_.clear();
  }
  if (earliest_.empty() || hit.cycle == earliest_.front().cycle) {
    earliest_.push_back(std::move(hit));
  }
}

}  // namespace wse::debugger
