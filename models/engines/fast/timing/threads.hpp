#pragma once

#include "models/engines/fast/core/pe.hpp"
#include "models/engines/fast/timing/shared_slot.hpp"
#include "models/engines/fast/values/async_values.hpp"

namespace wse::fast {

/// What a core on traces needs once it has launched a microthread.
struct Threads {
  explicit Threads(Pe& pe) : slot(pe.at, pe.counters) {}

  SharedSlot slot;
  EnumArray<MicrothreadId, AsyncValues, max_microthreads> values;
  /// The microthreads that have elements left to compute.
  MicrothreadSet unfinished;

  void start_values(const AsyncOp& op, const Registers& registers) {
    values[op.launch.id].start(op, registers);
    unfinished.insert(op.launch.id);
  }
  void compute_values(Pe& pe, MicrothreadId id, int count, std::span<Word> payloads) {
    values[id].compute(pe, count, payloads);
    if (values[id].elements_left() == 0) {
      unfinished.erase(id);
    }
  }
};

}  // namespace wse::fast
