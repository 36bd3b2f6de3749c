#pragma once

#include <memory>

#include "models/fabric/ports.hpp"
#include "models/image/image.hpp"
#include "models/wafer/run_end.hpp"

namespace wse {

/// What a run begins with.
struct RunSetup {
  std::shared_ptr<const Image> image;
  /// Null for cycle 0.
  std::shared_ptr<const WaferState> start;
  /// As `RunOptions::observer`, so the fast engine may tell it of cycles that are yet to come.
  Observer* observer = nullptr;
  bool profile = false;

  Cycle first_cycle() const { return start ? start->now : Cycle{0}; }
};

/// An engine, as SystemC's time drives it. Every `now` is the cycle that is just beginning.
class WaferEngine {
 public:
  virtual ~WaferEngine() = default;

  /// Begins a run, and forgets the last.
  virtual void load(RunSetup run) = 0;
  /// Goes on with the run from a changed state of the cycle that is just beginning.
  virtual void reload(std::shared_ptr<const WaferState> state) = 0;

  /// Makes sure that the cycles before `now` have been simulated.
  virtual void catch_up(Cycle now) = 0;
  /// The outside has sent or taken a wavelet in this cycle.
  virtual void note_traffic(Cycle /*now*/) {}
  /// Lets the run go on. Returns the cycle at which it must next be looked at.
  virtual Cycle proceed(Cycle now) = 0;

  virtual bool foreground_has_stopped(Cycle now) const = 0;
  /// Whether the foreground is in a deadlock that working background cores hide.
  virtual bool foreground_is_stuck(Cycle now) const = 0;
  /// The cycle after the last in which anything happened. An engine that has run ahead may name
  /// one that lies in the future.
  virtual Cycle quiet_since() const = 0;
  /// The state at `now`; or after `proceed`, at the end of the cycle that is under way.
  virtual WaferState state(Cycle until) = 0;

  /// Ends the run. The engine fills in `facts.quiet_since`.
  virtual Outcome finish(StopFacts facts) = 0;
  /// For a run that may never be finished: tells its observer of the end, and then nothing more.
  virtual void end_observation() = 0;

  /// Of an edge port; with the side `ramp`, of a core that has been replaced. They last until the
  /// run is reloaded or finished.
  virtual OuterEnds outer_ends(EdgePort port) = 0;
};

}  // namespace wse
