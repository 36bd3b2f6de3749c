#include "platforms/debugger/debugger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "models/checkpoint/checkpoint.hpp"
#include "models/debug/values.hpp"
#include "models/support/spelling.hpp"
#include "platforms/debugger/expressions.hpp"
#include "platforms/debugger/route_view.hpp"

namespace wse::debugger {
namespace {

constexpr int lines_listed = 10;

/// The first that does the work, or else any with a program.
Coord first_pe(const Image& image) {
  const auto by_interest = [](const TileImage& tile) {
    return std::pair(!tile.is_working(), !tile.executable);
  };
  return image.tiles.area().coord_of(std::ranges::min_element(image.tiles, {}, by_interest) -
                                     image.tiles.begin());
}

/// The number in `r3` or `$r3`, for the letter `r`.
std::optional<std::int64_t> register_number(std::string_view name, char letter, int count) {
  name.remove_prefix(name.starts_with('$') ? 1 : 0);
  const auto index = name.starts_with(letter) ? whole_number(name.substr(1)) : std::nullopt;
  return index >= 0 && index < count ? index : std::nullopt;
}

}  // namespace

std::span<const Debugger::Command> Debugger::commands() {
  using D = Debugger;
  constexpr bool repeats = true;
  static constexpr auto table = std::to_array<Command>({
      {"break", "b", "[PLACE [pe X Y] | cycle N]",
       "Stop at LINE, FILE:LINE, a label or a function, on any PE or on one; or before a cycle",
       &D::add_breakpoint},
      {"watch", "w", "ARRAY [pe X Y | pe any]", "Stop when an array, a row or an element changes",
       &D::add_watchpoint},
      {"delete", "d", "[NUMBER...]", "Delete these breakpoints and watchpoints, or all",
       &D::delete_breakpoints},
      {"run", "r", "", "Start again from the first cycle", &D::run},
      {"continue", "c", "", "Run to a breakpoint, a failed assertion, a fault or the end",
       &D::go_on, repeats},
      {"step", "s", "[N]", "Run until this PE comes to another line", &D::step, repeats},
      {"next", "n", "[N]", "The same, passing over calls", &D::next, repeats},
      {"stepi", "si", "[N]", "Run until this PE comes to another instruction", &D::step_instruction,
       repeats},
      {"tick", "t", "[N]", "Run N cycles", &D::tick, repeats},
      {"reverse-continue", "rc", "", "Go back to the last breakpoint or watchpoint", &D::go_back,
       repeats},
      {"reverse-step", "rs", "[N]", "Go back by lines", &D::step_back, repeats},
      {"reverse-stepi", "rsi", "[N]", "Go back by instructions", &D::step_instruction_back,
       repeats},
      {"reverse-tick", "rt", "[N]", "Go back N cycles", &D::tick_back, repeats},
      {"goto", "g", "CYCLE", "Go to any cycle, earlier or later", &D::go_to},
      {"pe", "", "[X Y]", "Choose the PE to look at and to step", &D::select_pe},
      {"where", "bt", "", "Show the cycle, and where this PE stands", &D::where},
      {"print", "p", "NAME[I][FIRST..END] | rN",
       "Show a variable, an array or a part of one, or a register", &D::print_value},
      {"info", "i", "WHAT",
       "Show breakpoints, locals, arrays, registers, descriptors, queues, tasks, counters or route "
       "[COLOR]",
       &D::info},
      {"list", "l", "[LINE | FILE:LINE]", "Show the source", &D::list, repeats},
      {"disassemble", "", "", "Show the instructions around this PE's", &D::disassemble},
      {"save", "", "FILE", "Write a checkpoint of the present cycle", &D::save},
      {"help", "h", "[COMMAND]", "Show this", &D::help},
      {"quit", "q", "", "Leave", &D::quit},
  });
  return table;
}

const Debugger::Command& Debugger::find_command(std::string_view word) {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) {
    if (command.alias == word) {
      return command;
    }
    names.push_back(command.name);
  }
  return commands()[match_name(word, names, "command")];
}

Debugger::Debugger(const Platform& platform, const DebuggerOptions& options)
    : print_(options.print),
      control_(platform, {.threads = options.threads,
                          .max_cycles = options.max_cycles,
                          .is_interrupted = options.is_interrupted,
                          .debug_lines = false}),
      sources_(platform, control_.image()),
      selected_(first_pe(control_.image())) {
  if (options.restore) {
    require_no_host(platform, "have checkpoints");
    Restored restored = load_checkpoint(*options.restore, control_.image());
    if (restored.warning) {
      print_("warning: " + *restored.warning);
    }
    control_.restore(std::move(restored.state));
  }
  timeline_.emplace(control_, print_, options.is_interrupted);
  show_position();
}

void Debugger::execute(std::string_view line) {
  const std::string text(line.find_first_not_of(" \t\r\n") == std::string_view::npos ? repeated_
                                                                                     : line);
  Words words(text);
  if (words.empty()) {
    return;
  }
  repeated_.clear();
  const Command& command = find_command(words.take("a command"));
  (this->*command.run)(words);
  if (command.repeats) {
    repeated_ = command.run == &Debugger::list ? "list" : text;
  }
}

Coord Debugger::take_pe(Words& words) const {
  const Area& area = control_.image().tiles.area();
  const auto x = static_cast<int>(words.take_number("x", {area.x, area.x + area.width - 1}));
  const auto y = static_cast<int>(words.take_number("y", {area.y, area.y + area.height - 1}));
  return {x, y};
}

Line Debugger::parse_line(const std::string& text) {
  const std::size_t colon = text.rfind(':');
  Words number(colon == std::string::npos ? text : text.substr(colon + 1));
  const auto line = static_cast<int>(number.take_number("the line", {1, 1'000'000'000}));
  if (colon != std::string::npos) {
    return {sources_.find_file(text.substr(0, colon)), line};
  }
  return {next_listed_ ? next_listed_->file : present_line().file, line};
}

Line Debugger::present_line() {
  const std::optional<Line> line = line_at(pe().program(), pe().core().control.pc);
  return line ? *line : throw Refusal("this PE stands outside its code; name a FILE:LINE");
}

void Debugger::print_all(const Text& text) const {
  std::ranges::for_each(text, print_);
}

void Debugger::show_position() {
  const Pe here = pe();
  next_listed_.reset();
  print_(fmt::format("Cycle {}, PE {} {}", number(control_.now()), to_string(selected_),
                     situation_of(here)));
  const std::optional<CoreState>& core = here.wafer.tiles[selected_].core;
  if (!core || !core->scheduler.is_in_task) {
    return;
  }
  if (const std::optional<Line> line = line_at(here.program(), core->control.pc)) {
    print_(fmt::format("{}\t{}", line->number, sources_.text_of(line->file).at(line->number)));
  }
}

void Debugger::select_pe(Words& words) {
  const Coord chosen = words.empty() ? selected_ : take_pe(words);
  words.require_end();
  selected_ = chosen;
  show_position();
}

void Debugger::where(Words& words) {
  words.require_end();
  show_position();
  const Executable& program = pe().program();
  const Address pc = pe().core().control.pc;
  if (pc >= program.code_bytes) {
    return;
  }
  for (const MacroUse& use : program.lines[pc / instruction_bytes].macro_uses) {
    print_(fmt::format("in macro '{}', used at {}:{}", use.macro, use.where.file, use.where.line));
  }
  if (program.debug_info) {
    for (const SourceLocation& call : program.debug_info->inlined_at(pc)) {
      print_("inlined at " + to_string(call));
    }
  }
}

void Debugger::print_value(Words& words) {
  const std::string expression = words.take("what to print");
  words.require_end();
  const Pe here = pe();
  // A kernel may call a variable r1. The register is then $r1.
  const auto index = register_number(expression, 'r', register_count);
  if (index && std::ranges::count(names_in(here.program(), here.core()), expression,
                                  &SourceVariable::name) == 0) {
    return print_(register_text(here.live_core().registers, static_cast<int>(*index)));
  }
  print_(fmt::format(
      "{} = {}", expression,
      value_text(evaluate(expression, here.program(), here.core()), here.core().memory)));
}

void Debugger::info(Words& words) {
  using View = std::function<Text(const Pe&)>;
  const auto route = [&](const Pe& here) {
    return words.empty() ? show_router(here)
                         : show_route(here, find_color(here, words.take("a color")));
  };
  const auto breakpoints = [this](const Pe& /*here*/) { return show_breakpoints(); };
  const std::vector<std::pair<std::string_view, View>> views{
      {"breakpoints", breakpoints},  {"watchpoints", breakpoints},
      {"locals", show_locals},       {"arrays", show_arrays},
      {"registers", show_registers}, {"descriptors", show_descriptors},
      {"queues", show_queues},       {"tasks", show_tasks},
      {"counters", show_counters},   {"route", route}};
  std::vector<std::string_view> names;
  names.reserve(views.size());
  for (const auto& [name, view] : views) {
    names.push_back(name);
  }
  const std::string word = words.take(fmt::format("one of {}", fmt::join(names, ", ")));
  const Text text =
      views[match_name(word == "r" ? "registers" : word, names, "subject of 'info'")].second(pe());
  words.require_end();
  print_all(text);
}

void Debugger::list(Words& words) {
  Line first;
  if (words.empty() && next_listed_) {
    first = *next_listed_;
  } else {
    first = words.empty() ? present_line() : parse_line(words.take("a line"));
    words.require_end();
    first.number = std::max(first.number - lines_listed / 2, 1);
  }
  const std::map<int, std::string>& text = sources_.text_of(first.file);
  auto line = text.lower_bound(first.number);
  if (line == text.end()) {
    throw Refusal(fmt::format("{} ends at line {}", first.file, text.rbegin()->first));
  }
  for (int count = 0; count < lines_listed && line != text.end(); ++count, ++line) {
    print_(fmt::format("{}\t{}", line->first, line->second));
    next_listed_ = Line{first.file, line->first + 1};
  }
}

void Debugger::disassemble(Words& words) {
  words.require_end();
  constexpr Address reach = 8 * instruction_bytes;
  const Executable& program = pe().program();
  const Address here = pe().core().control.pc;
  for (Address pc = std::max(here, reach) - reach; pc <= here + reach && pc < program.code_bytes;
       pc += instruction_bytes) {
    print_(fmt::format("{:2} {:40} ; {}", pc == here ? "=>" : "", instruction_text(program, pc),
                       to_string(*line_at(program, pc))));
  }
}

void Debugger::save(Words& words) {
  const std::string file = words.take_rest("a file");
  require_no_host(control_.platform(), "have checkpoints");
  require_checkpoint_place(file, control_.platform().input_digests);
  save_checkpoint(file, control_.image(), control_.state());
  print_(fmt::format("Saved cycle {} to {}", number(control_.now()), file));
}

void Debugger::help(Words& words) {
  const std::span<const Command> shown =
      words.empty() ? commands() : std::span(&find_command(words.take("a command")), 1);
  for (const Command& command : shown) {
    const std::string usage = fmt::format("{} {}", command.name, command.arguments);
    print_(fmt::format("{:3} {:33} {}", command.alias, usage, command.help));
  }
  if (shown.size() > 1) {
    print_(
        "The first letters of a command will do. An empty line repeats one that moves or lists.");
  }
}

void Debugger::quit(Words& words) {
  words.require_end();
  has_quit_ = true;
}

}  // namespace wse::debugger
