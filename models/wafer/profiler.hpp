#pragma once

#include <optional>
#include <span>

#include "models/image/image.hpp"
#include "models/isa/instruction.hpp"
#include "models/wafer/observer.hpp"
#include "models/wafer/profile.hpp"

namespace wse {

/// Gathers a profile from what the cores report.
class Profiler : public Observer {
 public:
  explicit Profiler(const Image& image);
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  void on_issue(Coord at, Cycle now, const Issue& issue) override;
  void on_issues(Coord at, Cycle first, int count, Cycles period, Address pc) final {
    add_to_instruction(at, pc, std::nullopt, count);
    if (period == 1) {
      add_busy(at, first, first + count);
      return;
    }
    for (int step = 0; step < count; ++step) {
      add_busy(at, first + step * period, first + step * period + 1);
    }
  }
  void on_stall(Coord at, Cycle /*from*/, Cycles length, Stall cause, Address pc) final {
    add_to_instruction(at, pc, cause, length);
  }

  /// The two halves of the above, for an engine that counts many cycles at once. Cycles without a
  /// cause are busy.
  void add_to_instruction(Coord at, Address pc, std::optional<Stall> cause, Cycles length) {
    const std::span<InstructionProfile> instructions = tiles_[at].instructions;
    const std::size_t index = pc / instruction_bytes;
    // A stray jump stalls outside the code before it faults.
    if (!cause) {
      instructions[index].busy += length;
    } else if (is_profiled(*cause) && index < instructions.size()) {
      instructions[index].stalled[*cause] += length;
    }
  }
  /// As `Activity::add`. Without `busy_before`, all the cycles are busy.
  template <class BusyBefore>
  void add_busy(Coord at, Cycle from, Cycle end, const BusyBefore& busy_before) {
    if (const std::optional<std::uint32_t> block = tiles_[at].activity_block) {
      profile_.activity.add(*block, from, end, busy_before);
    }
  }
  void add_busy(Coord at, Cycle from, Cycle end) {
    add_busy(at, from, end, [](Cycle cycle) { return number(cycle); });
  }

  const Profile& profile() const { return profile_; }

 protected:
  /// It is the same for the PEs of one program.
  const InstructionProfile* first_instruction_of(Coord at) const {
    return tiles_[at].instructions.data();
  }

 private:
  /// Where a tile is counted in `profile_`.
  struct Tile {
    std::span<InstructionProfile> instructions;
    /// None for a ghost or a background PE, whose activity is left out.
    std::optional<std::uint32_t> activity_block;
  };

  Profile profile_;
  Grid<Tile> tiles_;
};

}  // namespace wse
