#include "toolchain/backend/descriptors.hpp"

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include "toolchain/backend/rows.hpp"
#include "toolchain/backend/transfers.hpp"

namespace wse::compiler {
namespace {

/// The first and last line over which a descriptor must stay in its register.
using Interval = std::pair<std::size_t, std::size_t>;

struct LiveRange {
  int stream = none;
  int base = none;
  /// A walk starts afresh in each.
  std::set<Interval> intervals;
  /// Those, or loops around them. The descriptor is loaded at the start of each.
  std::set<Interval> held;
  std::vector<Operand*> uses;
  double weight = 0;
  int assigned = none;

  std::size_t longest_interval() const {
    std::size_t longest = 0;
    for (const auto& [first, last] : intervals) {
      longest = std::max(longest, last - first);
    }
    return longest;
  }
};

class DescriptorAllocator {
 public:
  DescriptorAllocator(Code& code, bool spans_loops)
      : code_(code),
        spans_loops_(spans_loops),
        registers_(free_descriptor_registers(code.context),
                   {std::vector<bool>(code.lines.size())}) {}

  bool run() {
    reserve_for_calls();
    find_live_ranges();
    std::ranges::stable_sort(ranges_, std::greater{}, &LiveRange::longest_interval);
    if (!std::ranges::all_of(ranges_, [this](LiveRange& range) { return pack(range); })) {
      return false;
    }
    std::ranges::stable_sort(ranges_, std::greater{}, &LiveRange::weight);
    while (spans_loops_ && widen_all()) {
    }
    spread();
    set_up();
    for (std::size_t id = 0; id < registers_.size(); ++id) {
      code_.clobbers().descriptors[id] = registers_[id].occupants > 0;
    }
    return true;
  }

 private:
  struct Register {
    std::vector<bool> is_taken;
    /// Live ranges, and calls that change it.
    int occupants = 0;
  };

  Interval interval_of(int loop) const {
    const std::size_t top = labels_.at(code_.loops[loop].top);
    return {code_.loops[loop].kind == Loop::Kind::hardware ? top - 1 : top,
            labels_.at(code_.loops[loop].end) - 1};
  }

  void reserve_for_calls() {
    for (std::size_t i = 0; i < code_.lines.size(); ++i) {
      for (std::size_t id = 0; code_.lines[i].is(Action::call) && id < registers_.size(); ++id) {
        if (code_.clobbers_of(code_.lines[i]).descriptors[id]) {
          registers_[id].is_taken[i] = true;
          ++registers_[id].occupants;
        }
      }
    }
  }

  void find_live_ranges() {
    for (std::size_t i = 0; i < code_.lines.size(); ++i) {
      if (code_.lines[i].spec == nullptr) {
        labels_[code_.lines[i].operands[0].value] = i;
      }
    }
    for (std::size_t i = 0; i < code_.lines.size(); ++i) {
      const std::size_t first_of_line = ranges_.size();
      for (Operand& operand : code_.lines[i].operands) {
        if (operand.kind == Operand::Kind::stream) {
          add_use(operand, i, first_of_line);
        }
      }
    }
  }

  /// A walk that keeps its place belongs to one instruction. One that is always at its start
  /// between instructions serves all that want the same elements.
  void add_use(Operand& operand, std::size_t at, std::size_t first_of_line) {
    const Line& line = code_.lines[at];
    const Stream& stream = code_.streams[operand.stream];
    const bool is_fixed = spans_loops_ && stream.scope == none && operand.base == none;
    const auto serves = [&](const LiveRange& range) {
      const Stream& other = code_.streams[range.stream];
      return is_fixed ? other.scope == none && range.base == none && other.walk == stream.walk
                      : range.stream == operand.stream;
    };
    auto range =
        std::find_if(ranges_.begin() + (is_fixed ? 0 : first_of_line), ranges_.end(), serves);
    if (range == ranges_.end()) {
      range = ranges_.insert(range, {operand.stream, operand.base});
    }
    const bool is_innermost =
        line.loop != none && code_.loops[line.loop].kind == Loop::Kind::hardware;
    const int scope = is_fixed && is_innermost ? line.loop : stream.scope;
    range->intervals.insert(scope == none ? Interval{at, at} : interval_of(scope));
    range->uses.push_back(&operand);
    range->weight += code_.weight_of(line);
  }

  static bool is_free(const Register& candidate, const std::set<Interval>& intervals) {
    return std::ranges::all_of(intervals, [&](Interval interval) {
      const auto end = candidate.is_taken.begin() + interval.second + 1;
      return std::find(candidate.is_taken.begin() + interval.first, end, true) == end;
    });
  }

  void mark(const LiveRange& range, bool is_taken) {
    Register& own = registers_[range.assigned];
    for (const auto& [first, last] : range.held) {
      std::fill(own.is_taken.begin() + first, own.is_taken.begin() + last + 1, is_taken);
    }
    own.occupants += is_taken ? 1 : -1;
  }

  /// Takes the first register that is free throughout the live range.
  bool pack(LiveRange& range) {
    const auto chosen = std::ranges::find_if(
        registers_, [&](const Register& candidate) { return is_free(candidate, range.intervals); });
    if (chosen == registers_.end()) {
      return false;
    }
    range.held = range.intervals;
    range.assigned = static_cast<int>(chosen - registers_.begin());
    mark(range, true);
    return true;
  }

  /// A callee leaves half of them for the walks that its callers keep across the call.
  std::span<Register> spare_registers() {
    return std::span(registers_).first(registers_.size() / (code_.is_entry() ? 1 : 2));
  }

  /// The busiest live ranges get the registers that are left over to themselves.
  void spread() {
    const std::span<Register> spare = spare_registers();
    for (LiveRange& range : ranges_) {
      const auto empty = std::ranges::find(spare, 0, &Register::occupants);
      if (empty != spare.end() && registers_[range.assigned].occupants > 1) {
        mark(range, false);
        range.assigned = static_cast<int>(empty - spare.begin());
        mark(range, true);
      }
    }
  }

  /// Puts the innermost loop around each interval in its place.
  std::set<Interval> widened(const std::set<Interval>& intervals) const {
    std::set<Interval> wider;
    for (const Interval& interval : intervals) {
      const int loop = code_.lines[interval.first].loop;
      wider.insert(loop == none ? interval : interval_of(loop));
    }
    const auto lies_within_another = [&](Interval inner) {
      return std::ranges::any_of(wider, [&](Interval outer) {
        return outer != inner && outer.first <= inner.first && inner.second <= outer.second;
      });
    };
    std::set<Interval> outermost;
    std::ranges::remove_copy_if(wider, std::inserter(outermost, outermost.end()),
                                lies_within_another);
    return outermost;
  }

  /// Moves each load out of one more loop, if some register is free throughout that. Returns
  /// whether any has moved.
  bool widen_all() {
    const std::span<Register> spare = spare_registers();
    bool has_moved = false;
    for (LiveRange& range : ranges_) {
      const std::set<Interval> wider = widened(range.held);
      if (wider == range.held || registers_[range.assigned].occupants == 1) {
        continue;
      }
      mark(range, false);
      const auto chosen = std::ranges::find_if(
          spare, [&](const Register& candidate) { return is_free(candidate, wider); });
      if (chosen != spare.end()) {
        range.held = wider;
        range.assigned = static_cast<int>(chosen - spare.begin());
        has_moved = true;
      }
      mark(range, true);
    }
    return has_moved;
  }

  void set_up(const LiveRange& range, std::vector<Lines>& before) {
    const Operand descriptor{Operand::Kind::descriptor, range.assigned};
    const Operand record{Operand::Kind::record, none, range.stream};
    const bool is_alone = registers_[range.assigned].occupants == 1;
    if (is_alone) {
      const Line first_use{.origin = code_.lines[range.intervals.begin()->first].origin};
      before[0].insert(before[0].begin(), make_line(rows::dload, {descriptor, record}, first_use));
    } else {
      for (const auto& [first, last] : range.held) {
        before[first].push_back(make_line(rows::dload, {descriptor, record}, code_.lines[first]));
      }
    }
    for (const Interval& interval : range.intervals) {
      const Line& beside = code_.lines[interval.first];
      Lines& lines = before[interval.first];
      const bool is_loaded_here = !is_alone && range.held.contains(interval);
      if (range.base != none) {
        lines.push_back(make_line(rows::dbase, {descriptor, Operand::reg(range.base)}, beside));
      } else if (!is_loaded_here && code_.streams[range.stream].is_left_midway) {
        lines.push_back(make_line(rows::drewind, {descriptor}, beside));
      }
    }
    for (Operand* use : range.uses) {
      use->value = range.assigned;
      use->base = none;
    }
  }

  /// An instruction is as long as its first descriptor says.
  static Line take_length(Line& line) {
    const Operand length = line.operands.back();
    line.operands.pop_back();
    const int first =
        std::ranges::find(line.operands, Operand::Kind::stream, &Operand::kind)->value;
    return make_line(rows::dlength, {{Operand::Kind::descriptor, first}, length}, line);
  }

  void set_up() {
    std::vector<Lines> before(code_.lines.size());
    for (const LiveRange& range : ranges_) {
      set_up(range, before);
    }
    Lines lines;
    for (std::size_t i = 0; i < before.size(); ++i) {
      lines.insert(lines.end(), before[i].begin(), before[i].end());
      if (code_.lines[i].has_run_time_length) {
        lines.push_back(take_length(code_.lines[i]));
      }
      lines.push_back(std::move(code_.lines[i]));
    }
    code_.lines = std::move(lines);
  }

  Code& code_;
  bool spans_loops_;
  std::vector<Register> registers_;
  std::vector<LiveRange> ranges_;
  std::map<int, std::size_t> labels_;
};

}  // namespace

bool allocate_descriptors(Code& code, bool spans_loops) {
  return DescriptorAllocator(code, spans_loops).run();
}

}  // namespace wse::compiler
