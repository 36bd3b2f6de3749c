#pragma once

#include <array>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "models/pe/code.hpp"

namespace wse::fast {

/// Decides which of a program's registers a node takes as known.
///
/// A known register costs a node for each of its values. A loop's counter is worth that as long as
/// it lets a trace run through many rounds. Where each round ends a trace anyway, only a register
/// that makes an address is.
class KnownRegisterPolicy {
 public:
  explicit KnownRegisterPolicy(const Code& code);

  /// Those that decide the code's flow or its addresses anywhere.
  RegisterSet steering() const { return steering_; }
  bool steers(Address word) const { return guarded_words_.contains(word); }
  /// Those that may still do so, for a core that is about to run an instruction.
  RegisterSet steering_at(Address pc) const { return before(guarded_, pc); }
  bool result_steers(Address pc) const { return guarded_results_[pc / instruction_bytes]; }

  /// Where data has ended a trace before `pc`, or a core comes to one there: which of the known
  /// registers to forget there.
  RegisterSet to_forget(Address pc, RegisterSet known, const Registers& values);
  /// The same after a launch, where they become foreseen.
  RegisterSet to_foresee(Address pc, RegisterSet known, const Registers& values);

 private:
  /// What the known registers have held at one instruction.
  struct History {
    Registers last{};
    std::array<int, register_count> changes{};
  };

  /// A core may be about to fault at a `pc` beyond the code.
  static RegisterSet before(const std::vector<RegisterSet>& sets, Address pc) {
    return pc / instruction_bytes < sets.size() ? sets[pc / instruction_bytes] : RegisterSet{};
  }

  RegisterSet steering_;
  // For each instruction, the registers whose values before it may go into an address or a length,
  // into any guard, and into a use for which they should stay known.
  std::vector<RegisterSet> addressing_;
  std::vector<RegisterSet> guarded_;
  std::vector<RegisterSet> unforeseeable_;
  std::vector<bool> guarded_results_;
  std::set<Address> guarded_words_;
  std::mutex histories_mutex_;
  std::map<Address, History> histories_;
};

}  // namespace wse::fast
