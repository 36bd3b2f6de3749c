#include <fmt/format.h>

#include <algorithm>

#include "models/support/quantity.hpp"
#include "platforms/debugger/debugger.hpp"
#include "platforms/debugger/expressions.hpp"

namespace wse::debugger {
namespace {

std::string title_of(const Trigger& trigger) {
  return fmt::format("{} {}", trigger.watched.empty() ? "Breakpoint" : "Watchpoint",
                     trigger.number);
}

std::string pe_clause(const std::optional<Coord>& pe) {
  return pe ? "on PE " + to_string(*pe) : "on any PE";
}

SourceVariable watchable(const std::string& expression, const Pe& pe) {
  SourceVariable variable = evaluate(expression, pe.program(), pe.core());
  if (!std::holds_alternative<Symbol>(variable.value)) {
    throw Refusal(fmt::format("'{}' is not in memory, so it cannot be watched", expression));
  }
  return variable;
}

/// In each program that has the array.
Elements watchable_anywhere(const std::string& expression, const Image& image,
                            const WaferState& wafer) {
  const std::string name = expression.substr(0, expression.find('['));
  Elements watched;
  for (std::size_t index = 0; index < image.tiles.size(); ++index) {
    const Executable* program = image.tiles[index].executable.get();
    if (program != nullptr && !watched.contains(program) && program->symbols.contains(name)) {
      watched[program] = watchable(expression, {image, wafer, image.tiles.area().coord_of(index)});
    }
  }
  return !watched.empty() ? watched : throw Refusal(fmt::format("no PE has an array '{}'", name));
}

}  // namespace

std::optional<Coord> Debugger::take_pe_clause(Words& words, std::optional<Coord> by_default) const {
  std::optional<Coord> chosen = by_default;
  if (words.take_if("pe")) {
    chosen = words.take_if("any") ? std::nullopt
                                  : std::optional(words.empty() ? selected_ : take_pe(words));
  }
  words.require_end();
  return chosen;
}

void Debugger::add(Breakpoint breakpoint) {
  breakpoint.trigger.number = ++last_breakpoint_;
  print_(fmt::format("{} {}", title_of(breakpoint.trigger), breakpoint.place));
  breakpoints_[last_breakpoint_] = std::move(breakpoint);
}

void Debugger::add_breakpoint(Words& words) {
  if (words.take_if("cycle")) {
    const Cycle cycle = take_cycle(words);
    return add({{.cycle = cycle}, fmt::format("before cycle {}", number(cycle))});
  }
  std::string place =
      words.empty() || words.next_is("pe") ? to_string(present_line()) : words.take("a place");
  Trigger trigger{.pe = take_pe_clause(words, std::nullopt)};
  const Executable* only =
      trigger.pe ? &Pe{control_.image(), control_.state(), *trigger.pe}.program() : nullptr;
  if (place.find(':') != std::string::npos || whole_number(place)) {
    Line line = parse_line(place);
    trigger.arrivals = sources_.find_line(line, only);
    place = to_string(line);
  } else {
    trigger.arrivals = sources_.find_label(place, only);
  }
  add({trigger, fmt::format("at {}, {}", place, pe_clause(trigger.pe))});
}

void Debugger::add_watchpoint(Words& words) {
  const std::string expression = words.take("what to watch");
  Trigger trigger{.pe = take_pe_clause(words, selected_)};
  if (trigger.pe) {
    const Pe watched{control_.image(), control_.state(), *trigger.pe};
    trigger.watched.emplace(&watched.program(), watchable(expression, watched));
  } else {
    trigger.watched = watchable_anywhere(expression, control_.image(), control_.state());
  }
  add({trigger, fmt::format("for {}, {}", expression, pe_clause(trigger.pe)), expression});
}

void Debugger::delete_breakpoints(Words& words) {
  std::map<int, Breakpoint> kept = words.empty() ? std::map<int, Breakpoint>{} : breakpoints_;
  while (!words.empty()) {
    const std::string word = words.take("a number");
    const std::int64_t wanted = whole_number(word).value_or(0);
    if (wanted > last_breakpoint_ || wanted < 1 || kept.erase(static_cast<int>(wanted)) == 0) {
      throw Refusal(fmt::format("there is no breakpoint '{}'", word));
    }
  }
  breakpoints_ = std::move(kept);
}

Text Debugger::show_breakpoints() const {
  Text text;
  for (const auto& [id, breakpoint] : breakpoints_) {
    text.push_back(fmt::format("{} {}; {}", title_of(breakpoint.trigger), breakpoint.place,
                               quantity(breakpoint.stops, "stop")));
  }
  return text.empty() ? Text{"There are no breakpoints"} : text;
}

std::vector<Trigger> Debugger::triggers() const {
  std::vector<Trigger> all;
  for (const auto& [id, breakpoint] : breakpoints_) {
    all.push_back(breakpoint.trigger);
  }
  return all;
}

void Debugger::report_hits(std::span<const Hit> hits) {
  // The eye stays on its PE if that has a hit, and else goes to the first that has.
  const auto with_pe =
      std::ranges::find_if(hits, [](const Hit& hit) { return hit.pe.has_value(); });
  if (with_pe != hits.end() && std::ranges::count(hits, selected_, &Hit::pe) == 0) {
    selected_ = *with_pe->pe;
  }
  for (auto& [id, breakpoint] : breakpoints_) {
    const auto first = std::ranges::lower_bound(hits, id, {}, &Hit::number);
    const auto end = std::ranges::upper_bound(hits, id, {}, &Hit::number);
    if (first == end) {
      continue;
    }
    ++breakpoint.stops;
    const auto here = std::ranges::find(first, end, selected_, &Hit::pe);
    const Hit& hit = here != end ? *here : *first;
    const auto others = end - first - 1;
    print_(fmt::format("{}{}{}", title_of(breakpoint.trigger),
                       hit.pe ? ", " + pe_clause(hit.pe) : "",
                       others > 0 ? " and " + quantity(others, "other PE") : ""));
    if (!breakpoint.trigger.watched.empty()) {
      const Pe changed{control_.image(), control_.state(), *hit.pe};
      print_all(change_lines(breakpoint.expression,
                             breakpoint.trigger.watched.at(&changed.program()), hit.old_values,
                             changed.core().memory));
    }
  }
}

}  // namespace wse::debugger
