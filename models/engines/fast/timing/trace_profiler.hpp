#pragma once

#include <boost/container/flat_map.hpp>

#include "models/engines/fast/timing/block.hpp"
#include "models/wafer/profiler.hpp"

namespace wse::fast {

/// One thread's profiler. An interpreted core reports to it as to any observer. A core on a trace
/// is looked at only where it has waited, and where it leaves the trace. So that nothing is missed,
/// such a core's origin is moved on at each wait.
class TraceProfiler final : public Profiler {
 public:
  using Profiler::Profiler;

  /// For a core that has waited at this beat until cycle `now`.
  void end_wait(Site site, std::int32_t beat, Stall cause, Cycle now);
  /// Counts the waits that are under way in a block as far as they have come.
  void cut_waits(Block& block, Cycle now);
  /// For a core that has come to the end of its trace, and for one that leaves it before.
  void end_trace(Pe& pe);
  void leave_trace(Pe& pe, std::int32_t beats);

  /// For a block whose waits have been logged and cut in the period that ends `now`. Takes its
  /// cores along their pending traces, to those that they are on after so many repeats.
  void repeat_waits(Block& block, Cycle now, int repeats);

  /// Before the profile is read, and before traces are dropped from the cache.
  void flush();

 private:
  /// How often the PEs of one program have run through a trace, and one of them.
  struct Passes {
    const Trace* trace = nullptr;
    Coord at;
    std::int64_t count = 0;
  };

  void add_activity(Pe& pe, std::int32_t end);
  void add_wait(Site site, std::int32_t beat, Stall cause, Cycle end);
  std::int32_t go_on_to(Site site, Cycle cycle);

  /// By the traces' numbers and then by program, since programs that are alike share their traces.
  std::vector<boost::container::flat_map<const InstructionProfile*, Passes>> passes_;
};

}  // namespace wse::fast
