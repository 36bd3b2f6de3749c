#include "toolchain/backend/value_locations.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace wse::compiler {
namespace {

using Fact = ValueLocations::Fact;
using Facts = ValueLocations::Facts;
using Location = ValueLocations::Location;

std::optional<Location> location_of(const Code& code, const Operand& operand) {
  if (operand.is_reg()) {
    return operand.value;
  }
  if (operand.kind == Operand::Kind::address && code.spill_array != none) {
    if (const Walk& walk = code.streams[operand.stream].walk; walk.target == code.spill_array) {
      return register_count + walk.offset;
    }
  }
  return std::nullopt;
}

auto facts_at(Facts& facts, Location location) {
  constexpr ValueId least{std::numeric_limits<std::int32_t>::min()};
  return std::pair(facts.lower_bound({location, least}), facts.lower_bound({location + 1, least}));
}

void forget(Facts& facts, const std::vector<Location>& locations) {
  for (const Location location : locations) {
    const auto [first, end] = facts_at(facts, location);
    facts.erase(first, end);
  }
}

}  // namespace

ValueLocations::ValueLocations(const Code& code) {
  const Module& module = code.module();
  for (const NodeId parameter : module.functions[code.function].parameters) {
    at_entry_.insert({static_cast<Location>(at_entry_.size()), value_of(parameter)});
  }

  // In straight code, a register that is read has held that value since it was last written.
  std::array<std::size_t, register_count> unchanged_since{};
  for (const Line& line : code.lines) {
    effects_.push_back(effect_of(code, line));
    if (line.spec == nullptr && line.tags.iteration) {
      labels_within_rounds_.insert(line.operands[0].value);
    }
    for (const auto& [index, value] : line.tags.operands) {
      const int id = line.operands[index].value;
      const Fact fact{id, module.names.canonical(value), line.tags.iteration};
      (line.reads(index) ? effects_[unchanged_since[id]].before : effects_.back().after)
          .push_back(fact);
    }
    if (line.is_control()) {
      unchanged_since.fill(effects_.size());
    } else if (line.register_written() != none) {
      unchanged_since[line.register_written()] = effects_.size();
    }
  }
}

ValueLocations::Effect ValueLocations::effect_of(const Code& code, const Line& line) {
  Effect effect;
  for (const auto& [place, value] : line.tags.afterwards) {
    effect.after.push_back({location_of(code, place).value(), value, line.tags.iteration});
  }
  if (line.spec == nullptr) {
    effect.label = line.operands[0].value;
    return effect;
  }

  if (line.is(Action::store)) {
    if (const std::optional<Location> slot = location_of(code, line.operands[1])) {
      effect.writes = {*slot};
      effect.copies = line.operands[0].value;
    }
  } else if (line.register_written() != none) {
    effect.writes = {line.register_written()};
    if (line.is_move() || line.is(Action::load)) {
      effect.copies = location_of(code, line.operands[1]);
    }
  }
  for (int id = 0; line.is(Action::call) && id < register_count; ++id) {
    if (code.clobbers_of(line).registers[id]) {
      effect.writes.push_back(id);
    }
  }

  const Flow flow = line.flow();
  if (flow == Flow::branch || flow == Flow::jump) {
    effect.goes_to = line.operands.back().value;
  }
  effect.goes_on = flow != Flow::jump && flow != Flow::stop;
  return effect;
}

void ValueLocations::apply(const Effect& effect, Facts& facts) {
  facts.insert(effect.before.begin(), effect.before.end());
  std::vector<Fact> copied;
  if (effect.copies) {
    for (auto [fact, end] = facts_at(facts, *effect.copies); fact != end; ++fact) {
      copied.push_back({effect.writes.front(), fact->value, fact->iteration});
    }
  }
  forget(facts, effect.writes);
  facts.insert(copied.begin(), copied.end());
  facts.insert(effect.after.begin(), effect.after.end());
}

void ValueLocations::meet(int label, const Facts& facts) const {
  const auto [known, is_new] = at_labels_.try_emplace(label, facts);
  // Beyond a loop's own labels, the same iteration goes by another number.
  const bool renumbers = !labels_within_rounds_.contains(label);
  const auto fails = [&](const Fact& fact) {
    return (fact.iteration && renumbers) || !facts.contains(fact);
  };
  has_changed_ = std::erase_if(known->second, fails) > 0 || is_new || has_changed_;
}

std::optional<Facts> ValueLocations::walk(std::size_t end) const {
  std::optional<Facts> facts = at_entry_;
  for (const Effect& effect : std::span(effects_).first(end)) {
    if (effect.label != none) {
      if (facts) {
        meet(effect.label, *facts);
      }
      const auto known = at_labels_.find(effect.label);
      facts = known != at_labels_.end() ? std::optional(known->second) : std::nullopt;
    }
    if (!facts) {
      continue;
    }
    apply(effect, *facts);
    if (effect.goes_to != none) {
      meet(effect.goes_to, *facts);
    }
    if (!effect.goes_on) {
      facts.reset();
    }
  }
  return facts;
}

Facts ValueLocations::facts_before(std::size_t line, bool has_begun) const {
  const std::scoped_lock lock(mutex_);
  while (std::exchange(has_changed_, false)) {
    walk(effects_.size());
  }
  Facts facts = walk(line).value_or(Facts{});
  facts.insert(effects_[line].before.begin(), effects_[line].before.end());
  if (has_begun) {
    forget(facts, effects_[line].writes);
  }
  return facts;
}

}  // namespace wse::compiler
