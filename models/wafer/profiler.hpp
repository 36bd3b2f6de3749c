#pragma once

#include <map>
#include <optional>
#include <vector>

#include "models/image/image.hpp"
#include "models/isa/instruction.hpp"
#include "models/wafer/observer.hpp"
#include "models/wafer/profile.hpp"

namespace wse {

/// Gathers a profile from what the cores report.
class Profiler : public Observer {
 public:
  /// Where a core is counted. It is the same in all profilers of an image.
  struct Account {
    /// The PEs of one program share these.
    std::uint32_t first_instruction = 0;
    std::uint32_t instruction_count = 0;
    /// None for a ghost or a background PE, whose activity is left out.
    std::optional<std::uint16_t> activity_block;
  };

  explicit Profiler(const Image& image);
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  void on_issue(Coord at, Cycle now, const Issue& issue) override;
  void on_issues(Coord at, Cycle first, int count, Cycles period, Address pc) final {
    const Account& account = account_of(at);
    add_to_instruction(account, pc, std::nullopt, count);
    if (period == 1) {
      add_busy(account, first, count);
      return;
    }
    for (int step = 0; step < count; ++step) {
      add_busy(account, first + step * period, 1);
    }
  }
  void on_stall(Coord at, Cycle /*from*/, Cycles length, Stall cause, Address pc) final {
    add_to_instruction(account_of(at), pc, cause, length);
  }

  const Account& account_of(Coord at) const { return accounts_[at]; }

  /// The two halves of the above, for an engine that counts many cycles at once. Cycles without a
  /// cause are busy.
  void add_to_instruction(const Account& account, Address pc, std::optional<Stall> cause,
                          Cycles length) {
    const std::size_t index = pc / instruction_bytes;
    // A stray jump stalls outside the code before it faults.
    if (!cause) {
      instructions_[account.first_instruction + index].busy += length;
    } else if (is_profiled(*cause) && index < account.instruction_count) {
      instructions_[account.first_instruction + index].stalled[*cause] += length;
    }
  }
  /// As either `Activity::add`.
  template <class... Arguments>
  void add_busy(const Account& account, const Arguments&... arguments) {
    if (account.activity_block) {
      activity_.add(*account.activity_block, arguments...);
    }
  }

  Profile profile() const;

 protected:
  const Activity& activity() const { return activity_; }

 private:
  /// Of all programs, one after another.
  std::vector<InstructionProfile> instructions_;
  std::map<const Executable*, Account> programs_;
  Activity activity_;
  Grid<Account> accounts_;
};

}  // namespace wse
