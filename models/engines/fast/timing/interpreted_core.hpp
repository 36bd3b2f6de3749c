#pragma once

#include "models/engines/fast/timing/ramps.hpp"

namespace wse::fast {

class CoreRunner;

/// An ordinary core on the planes, for what a trace cannot hold, and for the last few cycles before
/// a run is cut short or its state is read.
class alignas(64) InterpretedCore {
 public:
  InterpretedCore(Site site, CoreSetup setup, CoreState state, Cycle now);
  InterpretedCore(const InterpretedCore&) = delete;

  Core& core() { return core_; }
  Ramps& ramps() { return ramps_; }

 private:
  Ramps ramps_;
  Core core_;
};

/// Gives a PE back its memory, counters and status from its interpreted core, which then goes.
void dismiss_interpreted_core(Pe& pe);
/// One that has faulted stays, for its registers and descriptors are part of the wafer's state.
void dismiss_if_halted(Pe& pe);

/// After the planes' step, runs the cores that are due, each as far ahead as it can. Returns how
/// many they are.
int run_interpreted_cores(Block& block, Cycle now, const Round& round, CoreRunner& runner);

}  // namespace wse::fast
