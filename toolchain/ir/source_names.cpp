#include "toolchain/ir/source_names.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <utility>

namespace wse::compiler {

void SourceNames::define(std::string name, Binding binding, bool is_global, bool is_unsigned) {
  if (!is_global) {
    open_names_.push_back(names_.size());
  }
  names_.push_back({std::move(name), std::move(binding), is_global, ++now_, never, is_unsigned});
}

void SourceNames::define_throughout(std::string name, Binding binding, bool is_unsigned) {
  names_throughout_.push_back({std::move(name), std::move(binding), true, 0, never, is_unsigned});
}

void SourceNames::define_function(std::string_view name, const SourceLocation& where) {
  std::vector<SourceLocation>& definitions = functions_[std::string(name)];
  if (std::ranges::count(definitions, where) == 0) {
    definitions.push_back(where);
  }
}

std::vector<SourceLocation> SourceNames::definitions_of(const std::string& function) const {
  const auto found = functions_.find(function);
  return found != functions_.end() ? found->second : std::vector<SourceLocation>{};
}

void SourceNames::close_scope(std::size_t scope) {
  for (++now_; open_names_.size() > scope; open_names_.pop_back()) {
    names_[open_names_.back()].until = now_;
  }
}

SourceNames::Nesting SourceNames::enter_statement() {
  return std::exchange(nesting_, {++statements_, nesting_.caller, nesting_.called_at});
}

SourceNames::Nesting SourceNames::enter_call() {
  return std::exchange(nesting_, {.caller = nesting_.statement, .called_at = ++now_});
}

void SourceNames::add_place(int origin, int loops, bool is_in_statement) {
  places_.resize(origin + 1);
  places_[origin] = {++now_, nesting_, loops};
  if (!is_in_statement) {
    places_[origin].nesting.statement = 0;
  }
  open_places_.push_back(origin);
  starts_.try_emplace(nesting_.statement, origin);
}

void SourceNames::assign(int variable, NodeId value) {
  histories_[variable][++now_] = value_of(value);
  assigned_.push_back(variable);
}

std::vector<int> SourceNames::assigned_in(const Region& region) {
  const auto first = [&] { return assigned_.begin() + region.assignments; };
  std::sort(first(), assigned_.end());
  assigned_.erase(std::unique(first(), assigned_.end()), assigned_.end());
  return {first(), assigned_.end()};
}

std::vector<Join> SourceNames::join(const Region& region, Moment moment) {
  std::vector<Join> joins;
  for (const int variable : assigned_in(region)) {
    joins.push_back({variable, new_value()});
    histories_[variable][moment] = joins.back().value;
  }
  return joins;
}

void SourceNames::close_places(const Region& region) {
  for (++now_; open_places_.size() > region.open_places; open_places_.pop_back()) {
    places_[open_places_.back()].until = now_;
  }
}

std::vector<Join> SourceNames::join_at_top(const Region& loop) {
  return join(loop, loop.moment);
}

void SourceNames::start_other_side(const Region& branch) {
  close_places(branch);
  for (const auto& [variable, value] : join(branch, now_)) {
    aliases_[value] = {variable, branch.moment};
  }
}

std::vector<Join> SourceNames::close_region(const Region& region) {
  close_places(region);
  return join(region, now_);
}

SourceNames::Place SourceNames::place_of(int origin) const {
  return origin < std::ssize(places_) ? places_[origin] : Place{};
}

std::vector<int> SourceNames::callers_of(int origin) const {
  std::vector<int> callers;
  while (const int caller = place_of(origin).nesting.caller) {
    origin = callers.emplace_back(starts_.at(caller));
  }
  return callers;
}

bool SourceNames::dominates(int earlier, int later) const {
  const Place place = place_of(earlier);
  const Moment moment = place_of(later).moment;
  return place.moment <= moment && moment < place.until;
}

std::vector<const SourceNames::Name*> SourceNames::visible_at(const Place& place) const {
  std::vector<const Name*> visible;
  std::set<std::string_view> seen;
  for (auto name = names_.rbegin(); name != names_.rend(); ++name) {
    const bool is_alive = name->from <= place.moment && place.moment < name->until;
    if (is_alive && (name->is_global || name->from > place.nesting.called_at) &&
        seen.insert(name->text).second) {
      visible.push_back(&*name);
    }
  }
  for (const Name& name : names_throughout_) {
    if (seen.insert(name.text).second) {
      visible.push_back(&name);
    }
  }
  std::ranges::reverse(visible);
  return visible;
}

std::optional<ValueId> SourceNames::value_at(int variable, Moment moment) const {
  const auto history = histories_.find(variable);
  if (history == histories_.end()) {
    return std::nullopt;
  }
  const auto later = history->second.upper_bound(moment);
  return later != history->second.begin() ? std::optional(std::prev(later)->second) : std::nullopt;
}

ValueId SourceNames::canonical(ValueId value) const {
  for (auto alias = aliases_.find(value); alias != aliases_.end(); alias = aliases_.find(value)) {
    const std::optional<ValueId> earlier = value_at(alias->second.variable, alias->second.moment);
    if (!earlier) {
      break;
    }
    value = *earlier;
  }
  return value;
}

}  // namespace wse::compiler
