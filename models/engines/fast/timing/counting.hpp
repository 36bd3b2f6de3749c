#pragma once

#include "models/engines/fast/timing/block.hpp"

/// The counters of cores on traces. The planes count the waits for room, and the time that nothing
/// else accounts for went in waiting for wavelets.
namespace wse::fast {

/// Empties a block's plane counters before they can overflow, and its cores' short counts. What the
/// plane counters hold counts `times` over.
void flush_counters(Block& block, int times = 1);

/// A core's counters up to `origin`, which is that of its trace.
Counters counters_before(Site site, Cycle origin);

/// Counts cycles that are not stepped, through which all cores wait as they do now.
void count_waits(Block& block, Cycles length);

}  // namespace wse::fast
