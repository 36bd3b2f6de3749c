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

  /// Before the block is first stepped.
  void enrol(Block& block) const;

  /// After a step of the planes that has ended some. The first lists the cores, and has the host
  /// fetch their state while the routers are stepped.
  void notice_ended_waits(Block& block);
  void end_waits(Block& block, Cycle now);
  /// For a core that has waited at this beat until cycle `now`.
  void end_wait(Site site, std::int32_t beat, Stall cause, Cycle now);
  /// Counts the waits that are under way in a block as far as they have come.
  void cut_waits(Block& block, Cycle now);
  /// For a core that has come to the end of its trace, and for one that leaves it before.
  void end_trace(Site site);
  void leave_trace(Site site, std::int32_t beats);

  /// For the cores whose streaming microthreads have just had the issue slot.
  void add_stolen_cycle(Block& block, Cycle now);
  /// For a main thread that is at one milestone `now`, and goes on undisturbed to a later one.
  void skip_milestones(Coord at, const Trace& trace, const Milestone& from, const Milestone& to,
                       Cycle now);

  /// For a block whose waits have been logged and cut in the period that ends `now`. Takes its
  /// cores along their pending traces, to those that they are on after so many repeats.
  void repeat_waits(Block& block, Cycle now, int repeats);

  /// Before the profile is read, and before traces are dropped from the cache.
  void flush();

 private:
  /// How often the PEs of one program have run through a trace.
  struct Passes {
    const Trace* trace = nullptr;
    Account account;
    std::int64_t whole = 0;
    /// For each milestone, how many more skips have begun there than have ended.
    std::vector<std::int64_t> skips;
  };

  Passes& passes_of(const Trace& trace, const Account& account);
  void add_beats(const Account& account, const Trace& trace, BeatRange beats, std::int64_t times);
  void add_activity(Site site, std::int32_t end, std::int32_t busy);
  void add_wait(Site site, std::int32_t beat, Stall cause, Cycle end);
  std::int32_t go_on_to(Site site, Cycle cycle);
  void repeat_core_waits(Site site, std::span<const WaitLog::Wait> waits, Cycle first, Cycle end,
                         Cycles period);

  /// The cores whose waits are being ended.
  std::vector<unsigned> woken_;
  /// By the traces' numbers and then by program, since programs that are alike share their traces.
  std::vector<boost::container::flat_map<std::uint32_t, Passes>> passes_;
};

}  // namespace wse::fast
