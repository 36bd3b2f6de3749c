#include "toolchain/backend/bundles.hpp"

#include <algorithm>
#include <iterator>
#include <map>

namespace wse::compiler {
namespace {

std::map<int, int> places_of_labels(std::span<const Line> lines) {
  std::map<int, int> places;
  for (int at = 0; at < std::ssize(lines); ++at) {
    if (lines[at].spec == nullptr) {
      places[lines[at].operands[0].value] = at;
    }
  }
  return places;
}

/// The line that each line may go to. `none` if it has no label, or that lies elsewhere.
std::vector<int> targets_of(std::span<const Line> lines) {
  const std::map<int, int> labels = places_of_labels(lines);
  std::vector<int> targets;
  for (const Line& line : lines) {
    const bool has_label =
        line.spec != nullptr && (line.flow() == Flow::branch || line.flow() == Flow::jump);
    const auto target = has_label ? labels.find(line.operands.back().value) : labels.end();
    targets.push_back(target != labels.end() ? target->second : none);
  }
  return targets;
}

}  // namespace

Bundles::Bundles(std::span<const Line> lines)
    : lines_(lines), is_usual_(lines.size()), is_taken_(lines.size()) {
  const std::vector<int> targets = targets_of(lines);
  const auto count = static_cast<int>(lines.size());
  std::vector<int> reach(count);
  for (int at = 0; at < count; ++at) {
    if (targets[at] != none) {
      int& furthest = reach[std::min(at, targets[at])];
      furthest = std::max({furthest, at, targets[at]});
    }
  }
  for (int at = 0, last = none; at < count; ++at) {
    if (at > last) {
      starts_.push_back(at);
    }
    last = std::max(last, reach[at]);
    bundle_of_.push_back(static_cast<int>(starts_.size()) - 1);
  }
  starts_.push_back(count);

  for (int at = 0; at < count; at = std::max(at + 1, targets[at])) {
    is_usual_[at] = true;
    is_taken_[at] = targets[at] > at && lines[at].is(Action::branch);
  }
}

bool Bundles::are_closed(std::span<const Line> lines) {
  const std::vector<int> targets = targets_of(lines);
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (lines[at].spec != nullptr && lines[at].is_control() && targets[at] == none) {
      return false;
    }
  }
  return true;
}

std::span<const Line> Bundles::lines_of(int bundle) const {
  return lines_.subspan(starts_[bundle], starts_[bundle + 1] - starts_[bundle]);
}

DependenceGraph Bundles::graph(const Code& code, const Chip& chip) const {
  const DependenceGraph of_lines = find_dependences(code, chip, lines_, true);
  DependenceGraph merged{std::vector<int>(size())};
  std::vector<std::vector<Dependence>> waits_within(lines_.size());
  for (const Dependence& each : of_lines.dependences) {
    if (each.distance == 0 && bundle_of_[each.from] == bundle_of_[each.to] &&
        is_usual_[each.from]) {
      waits_within[each.to].push_back(each);
    }
  }
  // From the start of its bundle to each line of the usual path.
  std::vector<int> offsets(lines_.size());
  for (int line = 0; line < of_lines.size(); ++line) {
    if (!is_usual_[line]) {
      continue;
    }
    int& slots = merged.slots[bundle_of_[line]];
    for (const Dependence& wait : waits_within[line]) {
      slots = std::max(slots, offsets[wait.from] + wait.cycles);
    }
    offsets[line] = slots;
    slots += is_taken_[line] ? chip.branch_taken_cycles : of_lines.slots[line];
  }
  for (const auto& [first, second, distance, cycles, kind] : of_lines.dependences) {
    const int from = bundle_of_[first];
    const int to = bundle_of_[second];
    const int wait =
        is_usual_[first] && is_usual_[second] ? offsets[first] + cycles - offsets[second] : 0;
    if (from != to || distance > 0) {
      merged.dependences.push_back({from, to, distance, std::max(wait, merged.slots[from]), kind});
    }
  }
  return merged;
}

Pressure Bundles::pressure(const std::vector<int>& occurrences) const {
  const Pressure of_lines(lines_, occurrences);
  Pressure merged = of_lines;
  merged.written.assign(size(), none);
  merged.read.assign(size(), {});
  // What a branch computes for itself is left out.
  std::vector<bool> counts(of_lines.locals);
  for (std::size_t line = 0; line < lines_.size(); ++line) {
    const int bundle = bundle_of_[line];
    std::ranges::copy_if(of_lines.read[line], std::back_inserter(merged.read[bundle]),
                         [&](int local) { return counts[local]; });
    if (const int local = of_lines.written[line]; local != none && lines_of(bundle).size() == 1) {
      merged.written[bundle] = local;
      counts[local] = true;
    }
  }
  return merged;
}

std::vector<Relay> Bundles::relays(const Code& code) const {
  std::vector<Relay> relays = find_relays(code, lines_);
  for (Relay& relay : relays) {
    relay = {bundle_of_[relay.receive], bundle_of_[relay.send]};
  }
  return relays;
}

}  // namespace wse::compiler
