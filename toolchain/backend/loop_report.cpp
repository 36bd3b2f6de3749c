#include "toolchain/backend/loop_report.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "toolchain/backend/bundles.hpp"
#include "toolchain/backend/costs.hpp"
#include "toolchain/backend/schedule.hpp"
#include "toolchain/backend/steady_state.hpp"

namespace wse::compiler {
namespace {

/// One copy of each instruction that a vector loop became, although a prologue may repeat it.
Lines lines_of_vector_loop(const Code& code, int id) {
  Lines lines;
  const int parent = code.loops[id].parent;
  for (const Line& line : code.lines) {
    if (line.vector_loop == id && line.loop == parent && line.copy == 0) {
      lines.push_back(line);
    } else if (!lines.empty() && line.is_control()) {
      break;
    }
  }
  return lines;
}

std::span<const Line> round_of(const Code& code, const Loop& loop) {
  const auto names_top = [&](const Line& line) {
    return !line.operands.empty() && line.operands.back() == Operand::label(loop.top);
  };
  const auto top = std::ranges::find_if(code.lines, names_top);
  return {top + 1, std::find_if(top + 1, code.lines.end(), names_top) + 1};
}

std::string limit_of(const Cost& cost) {
  if (cost.divider > 0) {
    return "issue slots and the divider";
  }
  if (cost.reduction > 0) {
    return "issue slots and the latency of a reduction";
  }
  if (cost.memory_ports > 0) {
    return "issue slots and memory ports";
  }
  return cost.bank_conflicts > 0 ? "issue slots and bank conflicts" : "issue slots";
}

void add_costs(const Code& code, const Lines& lines, LoopReport& report) {
  Cost cost;
  for (const Line& line : lines) {
    cost += cost_of(code, code.context.chip, line);
    const bool spills = code.spill_array != none &&
                        (line.is(Action::load) || line.is(Action::store)) &&
                        code.streams[line.operands[1].stream].walk.target == code.spill_array;
    report.spills += spills ? 1 : 0;
  }
  report.bound = cost.total();
  report.limit = limit_of(cost);
}

void time_lines(const Code& code, const Lines& lines, LoopReport& report) {
  add_costs(code, lines, report);
  for (std::size_t first = 0; first < lines.size(); first += longest_schedule) {
    const auto part =
        std::span(lines).subspan(first, std::min(longest_schedule, lines.size() - first));
    const DependenceGraph graph = find_dependences(code, code.context.chip, part, false);
    report.cycles += SteadyState(graph, 0).run(ModuloSchedule::plain(graph.size()));
  }
}

void time_pipeline(const Code& code, std::span<const Line> round, LoopReport& report) {
  const Bundles bundles(round);
  Lines usual;
  for (int line = 0; line < std::ssize(round); ++line) {
    if (bundles.is_usual(line)) {
      usual.push_back(round[line]);
    }
  }
  add_costs(code, usual, report);

  const DependenceGraph graph = bundles.graph(code, code.context.chip);
  SteadyState steady(graph, 0);
  ModuloSchedule as_it_stands = ModuloSchedule::plain(graph.size());
  report.bound = std::reduce(graph.slots.begin(), graph.slots.end());
  report.cycles = steady.run(as_it_stands);
  report.skips_branches = bundles.has_branches();
  for (int bundle = 0; bundle < bundles.size(); ++bundle) {
    as_it_stands.stages[bundle] = bundles.lines_of(bundle).front().stage;
  }
  for (const Relay relay : bundles.relays(code)) {
    report.receive_to_send =
        std::max(report.receive_to_send.value_or(0), steady.cycles_of(relay, as_it_stands));
  }
}

}  // namespace

std::vector<LoopReport> report_loops(const Code& code) {
  std::vector<LoopReport> reports;
  for (int id = 0; id < std::ssize(code.loops); ++id) {
    const Loop& loop = code.loops[id];
    LoopReport report{.where = code.module().origins[loop.origin].where,
                      .iterations = loop.copies,
                      .stages = loop.stages};
    if (loop.kind == Loop::Kind::vector) {
      time_lines(code, lines_of_vector_loop(code, id), report);
    } else if (loop.recurrence) {
      report.form = LoopReport::Form::pipelined;
      time_pipeline(code, round_of(code, loop), report);
    } else {
      report.form = LoopReport::Form::nest;
      Lines lines;
      std::ranges::copy_if(round_of(code, loop), std::back_inserter(lines), [id](const Line& line) {
        return line.loop == id && line.spec != nullptr;
      });
      time_lines(code, lines, report);
    }
    if (loop.recurrence && loop.recurrence->cycles > report.bound) {
      report.bound = loop.recurrence->cycles;
      report.limit = loop.recurrence->cause;
    }
    reports.push_back(std::move(report));
  }
  return reports;
}

}  // namespace wse::compiler
