#include "toolchain/backend/schedule.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "toolchain/backend/bundles.hpp"
#include "toolchain/backend/list_schedule.hpp"
#include "toolchain/backend/modulo_schedule.hpp"
#include "toolchain/backend/rows.hpp"
#include "toolchain/backend/unroll.hpp"

namespace wse::compiler {
namespace {

constexpr int most_copies = 4;
/// Code shares a PE's memory with data, so only short loops are unrolled.
constexpr std::size_t longest_unrolled = 32;
/// Below this latency, a loop's rounds are no longer than they are at the next.
constexpr int longest_compared_latency = 8;

/// Gives the labels among the lines new numbers.
void rename_labels(Code& code, std::span<Line> lines) {
  std::map<int, int> renamed;
  for (Line& line : lines) {
    for (Operand& operand : line.operands) {
      if (operand.kind == Operand::Kind::label) {
        const auto [name, is_new] = renamed.try_emplace(operand.value);
        name->second = is_new ? code.new_label() : name->second;
        operand.value = name->second;
      }
    }
  }
}

class Scheduler {
 public:
  Scheduler(Code& code, const Chip& chip)
      : code_(code), chip_(chip), lines_(code.lines), occurrences_(count_occurrences(code)) {}

  void run() {
    std::span<const Line> rest = lines_;
    while (!rest.empty()) {
      const std::size_t size = size_of_simple_loop(rest);
      if (size > 0) {
        pipeline(rest.first(size));
      }
      rest = size > 0 ? rest.subspan(size) : order_front(rest, out_);
    }
    code_.lines = std::move(out_);
  }

 private:
  /// Counts `repeat`, the label, the body and `next`. 0 if the lines start with anything else.
  static std::size_t size_of_simple_loop(std::span<const Line> lines) {
    if (!lines.front().is(Action::repeat)) {
      return 0;
    }
    const auto next =
        std::ranges::find_if(lines, [](const Line& line) { return line.is(Action::end_repeat); });
    const std::span body(lines.begin() + 2, next);
    return !body.empty() && body.size() <= longest_schedule && Bundles::are_closed(body)
               ? body.size() + 3
               : 0;
  }

  /// Appends the straight code that the lines start with in a good order, or else their first.
  /// Gives the rest.
  std::span<const Line> order_front(std::span<const Line> lines, Lines& out) const {
    if (lines.front().is_control()) {
      out.push_back(lines.front());
      return lines.subspan(1);
    }
    const auto limited = lines.first(std::min(lines.size(), longest_schedule));
    const std::span straight(limited.begin(), std::ranges::find_if(limited, &Line::is_control));
    const DependenceGraph graph = find_dependences(code_, chip_, straight, false);
    for (const int line : list_schedule(graph, Pressure(straight, occurrences_))) {
      out.push_back(straight[line]);
    }
    return lines.subspan(straight.size());
  }

  /// The modulo scheduler moves a branch as a whole, so what lies inside is ordered beforehand.
  Lines with_branches_ordered(std::span<const Line> body) const {
    const Bundles bundles(body);
    Lines lines;
    for (int bundle = 0; bundle < bundles.size(); ++bundle) {
      for (std::span<const Line> rest = bundles.lines_of(bundle); !rest.empty();) {
        rest = order_front(rest, lines);
      }
    }
    return lines;
  }

  struct Plan {
    Lines body;
    int copies = 1;
    CostedSchedule costed;
    Recurrence recurrence;
  };

  /// The search may trade a longer round for a quicker relay, or miss a good order. Neither may let
  /// a chip with slower arithmetic get shorter rounds, so that chip's schedule is tried too.
  CostedSchedule search(const Bundles& bundles, const SchedulingProblem& problem, Chip chip) {
    // Copies of a loop, as after `unroll`, pose the same problem.
    if (const auto known = std::ranges::find(solved_, problem, &Solved::first);
        known != solved_.end()) {
      return known->second;
    }
    CostedSchedule found = modulo_schedule(problem);
    ++chip.fp_latency_cycles;
    SchedulingProblem slower = problem;
    slower.graph = bundles.graph(code_, chip);
    if (chip.fp_latency_cycles <= longest_compared_latency && slower != problem &&
        found.interval > SteadyState(slower.graph, 1).bound().cycles) {
      const CostedSchedule other = search(bundles, slower, chip);
      found = other.interval < found.interval ? improve_schedule(problem, other) : found;
    }
    solved_.emplace_back(problem, found);
    return found;
  }

  Plan plan(Lines body, int copies, std::optional<int> count) {
    const Bundles bundles(body);
    const SchedulingProblem problem{bundles.graph(code_, chip_), bundles.pressure(occurrences_),
                                    bundles.relays(code_),
                                    count ? std::min(*count / copies, max_stages) : max_stages};
    const CostedSchedule costed = search(bundles, problem, chip_);
    return {std::move(body), copies, costed, SteadyState(problem.graph, 1).bound()};
  }

  /// The machine has no rotating registers. Where their reuse holds a loop back, it is unrolled.
  Plan best_plan(std::span<const Line> body, std::optional<int> count) {
    Plan best = plan({body.begin(), body.end()}, 1, count);
    if (Bundles(body).has_branches()) {
      return best;
    }
    for (int copies = 2;
         best.recurrence.is_of_registers && copies <= most_copies &&
         2 * copies <= count.value_or(0) && copies * body.size() <= longest_unrolled;
         copies *= 2) {
      Plan unrolled = plan(unroll(code_, body, copies, occurrences_), copies, count);
      if (unrolled.costed.cost * best.copies >= best.costed.cost * copies) {
        break;
      }
      best = std::move(unrolled);
    }
    return best;
  }

  /// Appends the lines of a round whose stages lie from `first` to `last`. `newest` is the
  /// iteration of its stage 0.
  void append_round(const Plan& plan, int first, int last, Iteration newest) {
    const ModuloSchedule& schedule = plan.costed.schedule;
    const bool is_in_loop = newest.from == Iteration::From::present_round;
    const Bundles bundles(plan.body);
    for (const int index : schedule.order) {
      const int stage = schedule.stages[index];
      if (stage < first || stage > last) {
        continue;
      }
      for (Line line : bundles.lines_of(index)) {
        line.stage = stage;
        if (line.loop == newest.loop && !is_in_loop) {
          line.loop = code_.loops[newest.loop].parent;
        }
        line.tags.iteration = {newest.loop, newest.from,
                               newest.offset - stage * plan.copies + line.copy};
        out_.push_back(std::move(line));
      }
    }
  }

  /// The same for a further copy of the lines, which needs labels of its own.
  void append_copy(const Plan& plan, int first, int last, Iteration newest) {
    const std::size_t start = out_.size();
    append_round(plan, first, last, newest);
    rename_labels(code_, std::span(out_).subspan(start));
  }

  void append_loop(std::span<const Line> whole, const Plan& plan, Operand count, int top, int end) {
    Iteration iteration{whole.back().loop, Iteration::From::present_round};
    out_.push_back(make_line(rows::repeat, {count, Operand::label(end)}, whole.front()));
    out_.back().tags.selected = whole.front().tags.selected;
    out_.push_back(make_label(top, whole.front()));
    if (top == code_.loops[iteration.loop].top) {
      append_round(plan, 0, max_stages, iteration);
    } else {
      append_copy(plan, 0, max_stages, iteration);
    }
    out_.push_back(make_line(rows::next, {Operand::label(top)}, whole.back()));
    // It stands at the end of the iteration that this round has completed.
    iteration.offset = (2 - plan.costed.schedule.stage_count()) * plan.copies - 1;
    out_.back().tags.iteration = iteration;
  }

  /// The prologue, `rounds` rounds of the loop, and the epilogue.
  void append_pipeline(std::span<const Line> whole, const Plan& plan, Operand rounds) {
    const int id = whole.back().loop;
    const Loop& loop = code_.loops[id];
    for (int last = 0; last < loop.stages - 1; ++last) {
      append_copy(plan, 0, last, {id, Iteration::From::start, last * plan.copies});
    }
    const int epilogue = code_.new_label();
    append_loop(whole, plan, rounds, loop.top, epilogue);
    out_.push_back(make_label(epilogue, whole.front()));
    for (int first = 1; first < loop.stages; ++first) {
      append_copy(plan, first, max_stages, {id, Iteration::From::end, (first - 1) * plan.copies});
    }
  }

  void pipeline(std::span<const Line> whole) {
    const Lines body = with_branches_ordered(whole.subspan(2, whole.size() - 3));
    const Line& head = whole.front();
    const Operand count = head.operands[0];
    Loop& loop = code_.loops[whole.back().loop];
    const Plan best = best_plan(body, loop.count);
    loop.copies = best.copies;
    loop.stages = best.costed.schedule.stage_count();
    loop.recurrence = best.recurrence;
    if (loop.stages == 1 && loop.copies == 1) {
      return append_loop(whole, best, count, loop.top, loop.end);
    }

    const Plan plain{body, 1, {ModuloSchedule::plain(Bundles(body).size())}};
    const Operand rounds = Operand::reg(code_.new_register());
    if (loop.count) {
      const int full_rounds = *loop.count / loop.copies + 1 - loop.stages;
      out_.push_back(make_line(rows::li, {rounds, Operand::immediate(full_rounds)}, head));
      append_pipeline(whole, best, rounds);
      for (int extra = 0; extra < *loop.count % loop.copies; ++extra) {
        append_copy(plain, 0, 0, {whole.back().loop, Iteration::From::end, extra});
      }
      return;
    }
    // With fewer iterations than stages, the plain loop runs instead.
    const int too_short = code_.new_label();
    out_.push_back(make_line(rows::li, {rounds, Operand::immediate(loop.stages)}, head));
    out_.push_back(make_line(rows::blt, {count, rounds, Operand::label(too_short)}, head));
    out_.push_back(
        make_line(rows::addi, {rounds, count, Operand::immediate(1 - loop.stages)}, head));
    append_pipeline(whole, best, rounds);
    out_.push_back(make_line(rows::jump, {Operand::label(loop.end)}, head));
    out_.push_back(make_label(too_short, head));
    append_loop(whole, plain, count, code_.new_label(), loop.end);
  }

  Code& code_;
  const Chip& chip_;
  const Lines& lines_;
  std::vector<int> occurrences_;
  using Solved = std::pair<SchedulingProblem, CostedSchedule>;
  std::vector<Solved> solved_;
  Lines out_;
};

}  // namespace

void schedule(Code& code) {
  Scheduler(code, code.context.chip).run();
}

}  // namespace wse::compiler
