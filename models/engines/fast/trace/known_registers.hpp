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
  /// Whether a word of memory may do so.
  bool steers(Address word) const { return steering_words_.contains(word); }

  /// Whether the result of an instruction may do so.
  bool result_steers(Address pc) const { return steering_results_[pc / instruction_bytes]; }

  /// Where data has ended a trace before `pc`, or a core comes to one there: which of the known
  /// registers to forget there.
  RegisterSet to_forget(Address pc, RegisterSet known, const Registers& values);
  /// The same where a launch has. These will be foreseen, which a word of memory cannot be.
  RegisterSet to_foresee(Address pc, RegisterSet known, const Registers& values);

 private:
  /// What the known registers have held at one instruction.
  struct History {
    Registers last{};
    std::array<int, register_count> changes{};
  };

  RegisterSet steering_;
  /// For each instruction, the registers whose values before it may go into an address or a length.
  std::vector<RegisterSet> addressing_;
  /// And those that may go into one of the `steering_words_`.
  std::vector<RegisterSet> spilled_;
  std::set<Address> steering_words_;
  std::vector<bool> steering_results_;
  std::mutex histories_mutex_;
  std::map<Address, History> histories_;
};

}  // namespace wse::fast
