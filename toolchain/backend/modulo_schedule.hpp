#pragma once

#include "toolchain/backend/pressure.hpp"
#include "toolchain/backend/steady_state.hpp"

namespace wse::compiler {

struct SchedulingProblem {
  DependenceGraph graph;
  Pressure pressure;
  std::vector<Relay> relays;
  int most_stages = 1;

  bool operator==(const SchedulingProblem&) const = default;
};

struct CostedSchedule {
  ModuloSchedule schedule;
  /// For a round: its cycles, its time from receive to send, and the registers that it lacks.
  int cost = 0;
  int interval = 0;
};

/// Overlaps up to `most_stages` iterations of a hardware loop.
///
/// The core issues in order and waits for operands, so a schedule is just an order of the lines:
/// the stages follow from the dependences, and the interval from timing it. Vector instructions
/// fill the issue slot in blocks, which defeats placing lines one by one in a reservation table.
/// The order is found by a local search instead, which is the same on every host.
CostedSchedule modulo_schedule(const SchedulingProblem& problem);

/// The same search from a given order, among those whose interval is no longer than its own.
CostedSchedule improve_schedule(const SchedulingProblem& problem, const CostedSchedule& start);

}  // namespace wse::compiler
