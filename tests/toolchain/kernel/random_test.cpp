#include <fmt/core.h>

#include <bit>
#include <boost/algorithm/string/erase.hpp>
#include <boost/test/unit_test.hpp>
#include <regex>
#include <set>
#include <sstream>

#include "models/engines/fast/fast_wafer.hpp"
#include "models/engines/reference/reference.hpp"
#include "models/image/debug_info.hpp"
#include "models/image/elements.hpp"
#include "models/wafer/explain.hpp"
#include "tests/toolchain/kernel/interpreter.hpp"
#include "tests/toolchain/kernel/random_kernel.hpp"
#include "tests/toolchain/seeds.hpp"
#include "toolchain/assembler/assembler.hpp"
#include "toolchain/backend/transfers.hpp"
#include "toolchain/kernel/check.hpp"
#include "toolchain/kernel/compiler.hpp"
#include "toolchain/layout/layout.hpp"

namespace wse::test {
namespace {

constexpr Coord subject_at{0, 0};
constexpr Coord partner_at{1, 0};

/// Mirrors the transfers one by one, so that a receive which overtook a send would wait for ever.
constexpr std::string_view partner_source = R"(
  .input tx
  .output rx
  .array i32 kernel_sends[COUNT + 1]
  .array i32 wavelets[COUNT + 1]
  .receive from_kernel, tx
  .send to_kernel, rx
        dload d0, from_kernel
        dload d1, to_kernel
        li r0, COUNT
        repeat r0, end
        ldx r2, r1, kernel_sends
        ldx r3, r1, wavelets
        bne r2, r15, take
        mov d1, r3
        jump over
  take: mov r3, d0
        stx r3, r1, wavelets
  over: addi r1, r1, 4
        next
  end:  halt
)";

Image with_partner(const Chip& chip, const Translation& kernel, const Interpretation& expected) {
  std::vector<std::int32_t> kernel_sends;
  std::vector<std::int32_t> wavelets;
  for (const Interpretation::Transfer& transfer : expected.transfers) {
    kernel_sends.push_back(transfer.is_send ? 1 : 0);
    wavelets.push_back(
        static_cast<std::int32_t>(transfer.is_send ? ~transfer.bits : transfer.bits));
  }
  const Area both{0, 0, 2, 1};
  Layout layout(chip, both);
  layout.place(subject_at, kernel.executable);
  layout.place(partner_at, assemble({"partner.s", std::string(partner_source)}, chip,
                                    {{"COUNT", std::ssize(wavelets)}}));
  layout.write(partner_at, "kernel_sends", kernel_sends);
  layout.write(partner_at, "wavelets", wavelets);
  const Color tx = layout.add_color("tx");
  const Color rx = layout.add_color("rx");
  layout.route(subject_at, tx, Route{Port::ramp, {Port::east}});
  layout.route(partner_at, tx, Route{Port::west, {Port::ramp}});
  layout.route(partner_at, rx, Route{Port::ramp, {Port::west}});
  layout.route(subject_at, rx, Route{Port::east, {Port::ramp}});
  layout.bind(both, "tx", tx);
  layout.bind(both, "rx", rx);
  return std::move(layout).build();
}

std::vector<Word> bits_of(const Image& image, const Outcome& outcome, Coord at,
                          std::string_view name) {
  const int size = size_of(find_symbol(image, at, name).type);
  const std::vector<std::byte> bytes = read_bytes(image, outcome, at, name);
  std::vector<Word> words(bytes.size() / size);
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    words[i / size] |= std::to_integer<Word>(bytes[i]) << (i % size * 8);
  }
  return words;
}

compiler::Module module_of(const InputFile& source) {
  return compiler::kernel::check(compiler::kernel::parse(source), {}, {}).module;
}

Interpretation interpret_with(const compiler::Module& module, Dice dice,
                              const NameListener& listener = {}) {
  return interpret(
      module, [&] { return std::bit_cast<Word>(static_cast<float>(dice.between(-30, 30)) / 7); },
      listener);
}

InputFile with_all_inlined(InputFile source) {
  boost::erase_all(source.contents, "noinline ");
  return source;
}

void check_outcome(const compiler::Module& module, const Interpretation& expected,
                   const Image& image, const Outcome& outcome) {
  for (const std::string& trouble : explain(image, outcome)) {
    BOOST_FAIL(trouble);
  }
  for (std::size_t i = 0; i < module.arrays.size(); ++i) {
    const std::string& name = module.arrays[i].name;
    BOOST_TEST_REQUIRE((bits_of(image, outcome, subject_at, name) == expected.arrays[i]),
                       name << " differs");
  }
  const std::vector<Word> wavelets = bits_of(image, outcome, partner_at, "wavelets");
  for (std::size_t i = 0; i < expected.transfers.size(); ++i) {
    BOOST_TEST_REQUIRE(wavelets[i] == expected.transfers[i].bits);
  }
}

void check_random_kernel(int seed) {
  Dice dice(seed);
  const InputFile source{"random.kernel", random_kernel(dice)};
  BOOST_TEST_INFO_SCOPE("seed " << seed << ":\n" << source.contents);
  const compiler::Module plain = module_of(source);
  const Chip chip = random_core(dice, std::ssize(compiler::find_transfer_channels(plain)));
  const Interpretation expected = interpret_with(plain, dice);
  // The interpreter takes the front end's word for what a call means, so that has its own check.
  // Fast math may round differently once it sees through a call.
  if (!source.contents.starts_with("allow")) {
    BOOST_TEST_REQUIRE((interpret_with(module_of(with_all_inlined(source)), dice) == expected));
  }

  const Translation kernel = compile_kernel(source, chip);
  BOOST_TEST_INFO_SCOPE(kernel.assembly);
  const Image image = with_partner(chip, kernel, expected);
  check_outcome(plain, expected, image, run_on_reference(image));
  BOOST_TEST_INFO_SCOPE("on the fast engine");
  check_outcome(plain, expected, image, run_on_fast_engine(image, {.limit = Cycle{10'000'000}}));
}

/// Holds what a debugger would show at each statement against the states that the interpreter has
/// seen on that line. All the names that it shows must fit one and the same state.
class VariableCheck : public Observer {
 public:
  using Values = std::map<std::string, Word>;

  std::map<int, std::set<Values>> states_by_line;
  std::set<int> vector_lines;
  const Executable* program = nullptr;
  int shown = 0;
  int optimised_out = 0;

  void on_core(Coord at, const Core& core) override { core_ = at == subject_at ? &core : core_; }

  void on_issue(Coord at, Cycle now, const Issue& issue) override {
    constexpr int most_visits = 12;
    const Address pc = core_->pc();
    if (at != subject_at || pc == issue.pc || issue.microthread || core_->has_stopped() ||
        !program->debug_info->starts_statement(pc) || ++visits_[pc] > most_visits) {
      return;
    }
    // A line with a call has several states, and a `let` has none of its own.
    const SourceLine& line = program->lines[pc / instruction_bytes];
    static const std::regex plain_statement(R"(\s*(send\(|[\w\[\] +*&-]+ [-+*/]?= )[^{]*)");
    if (!std::regex_match(*line.compiled_from, plain_statement) ||
        line.compiled_from->find("let ") != std::string::npos) {
      return;
    }
    // A vector instruction runs even if its loop has no rounds.
    if (states_by_line[line.where.line].empty() && vector_lines.contains(line.where.line)) {
      return;
    }
    const std::vector<SourceVariable> variables =
        program->debug_info->variables(core_->state(now + 1));
    const auto fits = [&](const Values& state) {
      return std::ranges::all_of(variables,
                                 [&](const SourceVariable& each) { return agrees(each, state); });
    };
    BOOST_TEST_REQUIRE(std::ranges::any_of(states_by_line[line.where.line], fits),
                       "no state on line " << line.where.line << " fits cycle " << number(now) + 1);
    for (const SourceVariable& variable : variables) {
      shown += std::holds_alternative<double>(variable.value) ? 1 : 0;
      optimised_out += std::holds_alternative<SourceVariable::OptimisedOut>(variable.value) ? 1 : 0;
    }
  }

 private:
  static bool agrees(const SourceVariable& variable, const Values& state) {
    const double* value = std::get_if<double>(&variable.value);
    if (value == nullptr || !variable.type) {
      return true;
    }
    if (!state.contains(variable.name)) {
      return false;
    }
    const double expected = element_value(*variable.type, state.at(variable.name));
    return *value == expected || (std::isnan(*value) && std::isnan(expected));
  }

  const Core* core_ = nullptr;
  std::map<Address, int> visits_;
};

/// The lines of the loops that have become vector instructions.
std::set<int> vector_lines_of(const std::string& source, const Translation& kernel) {
  std::set<int> numbers;
  std::istringstream lines(source);
  bool is_inside = false;
  int number = 0;
  for (std::string line; std::getline(lines, line);) {
    ++number;
    const auto starts_here = [&](const LoopReport& loop) {
      return loop.form == LoopReport::Form::vector && loop.where.line == number;
    };
    if (is_inside) {
      numbers.insert(number);
    }
    is_inside = line.starts_with("for") ? std::ranges::any_of(kernel.loops, starts_here)
                                        : is_inside && line != "}";
  }
  return numbers;
}

VariableCheck check_variables(int seed) {
  Dice dice(seed);
  const InputFile source{"random.kernel", random_kernel(dice)};
  BOOST_TEST_INFO_SCOPE("seed " << seed << ":\n" << source.contents);
  const compiler::Module plain = module_of(source);
  const Chip chip = random_core(dice, std::ssize(compiler::find_transfer_channels(plain)));
  VariableCheck check;
  const Interpretation expected = interpret_with(plain, dice, [&](int line, auto values) {
    check.states_by_line[line].insert(std::move(values));
  });
  const Translation kernel = compile_kernel(source, chip);
  check.program = kernel.executable.get();
  check.vector_lines = vector_lines_of(source.contents, kernel);
  run_on_reference(with_partner(chip, kernel, expected), end_of_time, &check);
  return check;
}

}  // namespace

BOOST_AUTO_TEST_CASE(random_kernels_on_random_chips_give_the_values_of_their_graphs) {
  for (const int seed : seeds_to_try(100)) {
    check_random_kernel(seed);
  }
}

BOOST_AUTO_TEST_CASE(a_debugger_sees_only_values_that_the_source_has) {
  int shown = 0;
  int optimised_out = 0;
  for (const int seed : seeds_to_try(40)) {
    const VariableCheck check = check_variables(seed);
    shown += check.shown;
    optimised_out += check.optimised_out;
  }
  BOOST_TEST_MESSAGE(shown << " values shown, " << optimised_out << " optimised out");
  BOOST_TEST(shown > optimised_out);
}

}  // namespace wse::test
