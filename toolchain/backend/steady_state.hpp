#pragma once

#include <span>
#include <vector>

#include "toolchain/backend/dependences.hpp"

/// The timing of a software-pipelined loop once its rounds repeat. The modulo scheduler judges each
/// order of the lines by it, and the report on loops takes its figures from it.
namespace wse::compiler {

/// A round of a pipelined loop. In round r, a line works on iteration r less its stage.
struct ModuloSchedule {
  std::vector<int> order;
  /// By line.
  std::vector<int> stages;

  /// The lines as they stand.
  static ModuloSchedule plain(int lines);
  int stage_count() const;
};

/// The first line of an iteration that receives, and the last that sends after it.
struct Relay {
  int receive = 0;
  int send = 0;

  bool operator==(const Relay&) const = default;
};

/// Times a loop as the core would run it when it need not wait for the fabric.
class SteadyState {
 public:
  /// `closing_cycles` pass between the last line of a round and the first of the next.
  SteadyState(const DependenceGraph& graph, int closing_cycles);

  /// The cycles of a round: the initiation interval.
  int run(const ModuloSchedule& schedule);
  /// From the start of the receive to the end of the send, in the schedule last run.
  int cycles_of(Relay relay, const ModuloSchedule& schedule) const;

  /// The least interval that issue slots and dependences allow. It has a cause if the latter set
  /// it.
  Recurrence bound() const;

 private:
  int least_interval(int from, Dependence::Kind up_to) const;
  bool allows(int interval, Dependence::Kind up_to) const;

  const DependenceGraph& graph_;
  int closing_cycles_;
  /// By line: the dependences that can hold it up even when its source has issued.
  std::vector<std::vector<Dependence>> waits_;
  /// By round, then line.
  std::vector<int> starts_;
  int interval_ = 0;
};

/// One for each copy of the body that sends after it receives. Stages count in the order of lines.
std::vector<Relay> find_relays(const Code& code, std::span<const Line> lines);

}  // namespace wse::compiler
