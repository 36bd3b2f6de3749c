#include "models/fast/tape/refrain.hpp"

#include <algorithm>
#include <map>
#include <optional>

namespace wse::fast {
namespace {

/// Each succession costs its block a little in every cycle.
constexpr int least_uses = 8;

/// Nothing unless the planes could go from the one cue to the other by themselves.
std::optional<Succession> succession_of(const Cue& cue, const Cue& next) {
  const auto has_one_gate = [](const Cue& each) {
    return each.gate != no_gate && each.second_gate == no_gate;
  };
  if (has_one_gate(cue) && has_one_gate(next) && (cue.duties - Duties{Duty::compute}).empty()) {
    return Succession{cue.gate, next.gate, next.gap};
  }
  return std::nullopt;
}

}  // namespace

std::vector<Succession> find_refrain(std::span<Cue> cues) {
  std::map<Succession, int> uses;
  for (std::size_t index = 1; index < cues.size(); ++index) {
    if (const std::optional<Succession> rule = succession_of(cues[index - 1], cues[index])) {
      ++uses[*rule];
    }
  }

  std::vector<Succession> refrain;
  for (const auto& [rule, count] : uses) {
    if (count < least_uses) {
      continue;
    }
    if (refrain.empty() || refrain.back().from != rule.from) {
      refrain.push_back(rule);
    } else if (count > uses.at(refrain.back())) {
      refrain.back() = rule;
    }
  }

  for (std::size_t index = cues.size(); index-- > 1;) {
    if (std::ranges::count(refrain, succession_of(cues[index - 1], cues[index])) > 0) {
      cues[index - 1].run = std::min(cues[index].run + 1, (1 << run_digits) - 1);
    }
  }
  return refrain;
}

}  // namespace wse::fast
