#pragma once

#include <memory>
#include <optional>
#include <systemc>

#include "models/engines/fast/fast_wafer.hpp"
#include "models/engines/systemc/wafer_engine.hpp"

namespace wse {

/// The `fast` engine: one module that holds the whole grid.
///
/// Where routes cross edge ports it keeps in step with SystemC's time, unless it is at rest.
/// Otherwise nothing outside can affect a run but by ending it, so it runs ahead in ever longer
/// strides. Nothing that it has simulated can be taken back, but a second wafer does just what the
/// first did. So such a follower is run up to the present whenever the present is asked for.
class FastModule : public sc_core::sc_module, public WaferEngine {
 public:
  FastModule(const sc_core::sc_module_name& name, int threads)
      : sc_module(name), threads_(threads) {}

  const char* kind() const override { return "wse::FastModule"; }

  void load(RunSetup run) override;
  void reload(std::shared_ptr<const WaferState> state) override;
  void catch_up(Cycle now) override;
  void note_traffic(Cycle now) override;
  Cycle proceed(Cycle now) override;
  bool foreground_has_stopped(Cycle now) const override;
  bool foreground_is_stuck(Cycle now) const override;
  Cycle quiet_since() const override { return wafer_->quiet_since(); }
  WaferState state(Cycle until) override;
  Outcome finish(StopFacts facts) override;
  /// The wafers have told of all that they simulated.
  void end_observation() override {}
  OuterEnds outer_ends(EdgePort port) override { return wafer_->outer_ends(port); }

 private:
  bool is_open() const { return !run_.image->edge_ports.empty(); }
  void begin();
  bool has_overshot(Cycle end) const;
  /// One that has simulated the cycles before `end`, and in which nothing has happened since.
  FastWafer& wafer_at(Cycle end);
  /// Of such a wafer, with the idle cycles that its own state leaves out.
  WaferState state_of(FastWafer& wafer, Cycle now) const;
  WaferState cycle_after(WaferState state) const;
  /// Ends the wafers' work. The profile goes back to `load`.
  Outcome take_outcome(Cycle end);
  void stop_resting(Cycle now);

  int threads_;
  RunSetup run_;
  std::optional<FastWafer> wafer_;
  std::optional<FastWafer> follower_;
  /// Of the cycles before the last `reload`.
  std::optional<Profile> earlier_profile_;
  /// The cycle of the last `catch_up`.
  Cycle now_{};
  bool is_in_step_ = false;
  /// The cycles that pass meanwhile are counted when the rest ends.
  bool is_resting_ = false;
  Cycle last_traffic_{};
};

}  // namespace wse
