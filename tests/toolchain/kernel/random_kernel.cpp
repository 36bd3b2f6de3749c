#include "tests/toolchain/kernel/random_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <vector>

#include "models/image/elements.hpp"
#include "platforms/config/chip_profile.hpp"

namespace wse::test {
namespace {

constexpr int extent = 32;
constexpr int arrays_of_a_type = 3;
/// Calls within calls multiply the work, and the code once they are inlined.
constexpr int most_calls = 7;
constexpr int most_calls_in_a_function = 1;

/// Each draw has a statement of its own, since the order of a call's arguments is not defined.
class KernelWriter {
 public:
  explicit KernelWriter(Dice& dice)
      : dice_(dice), favourite_(dice.pick(all_element_types)), is_plain_(dice.chance(35)) {}

  std::string write() && {
    text_ = dice_.pick({"", "allow fuse\n", "allow fuse, reorder\n"});
    text_ += "input rx: f32\noutput tx: f32\n";
    for (const ElementType type : all_element_types) {
      for (int i = 0; i < arrays_of_a_type; ++i) {
        declare_array(type, fmt::format("{}_{}", name_of(type), i), i == 0 ? 2 : 1);
      }
    }
    // Now and then, more variables than there are registers.
    for (int count = dice_.pick({2, 4, 24}); count > 0; --count) {
      declare("var", any_type());
    }
    const std::vector<Name> variables = names_;
    for (int count = is_plain_ ? 0 : dice_.between(0, 3); count > 0; --count) {
      declare_function();
    }
    calls_left_ = most_calls;
    statements(0, dice_.between(2, 5));
    for (const Name& variable : variables) {
      text_ += fmt::format("array final_{0}: {1}[1]\nfinal_{0}[0] = {0}\n", variable.text,
                           name_of(variable.type));
    }
    return std::move(text_);
  }

 private:
  struct Name {
    std::string text;
    ElementType type{};
    bool is_variable = false;
  };
  struct Counter {
    std::string text;
    int most = 0;
  };
  struct Parameter {
    ElementType type{};
    bool is_row = false;
  };
  struct Function {
    std::string name;
    std::vector<Parameter> parameters;
    std::optional<ElementType> result;
  };

  void declare_array(ElementType type, const std::string& name, int rows) {
    const std::string shape = rows > 1 ? fmt::format("[{}]", rows) : "";
    text_ += fmt::format("array {}: {}{}[{}] = [", name, name_of(type), shape, extent);
    for (int k = 0; k < rows * extent; ++k) {
      text_ += literal(type) + ", ";
    }
    text_ += "]\n";
  }

  void declare_function() {
    const std::size_t outer_names = names_.size();
    Function function{new_name()};
    text_ += fmt::format("{}function {}(", dice_.chance(75) ? "noinline " : "", function.name);
    // Now and then, more than are passed in registers.
    for (int count = dice_.pick({0, 1, 2, 3, 4, 11}); count > 0; --count) {
      const Name name{new_name(), any_type()};
      const bool is_row = dice_.chance(50);
      function.parameters.push_back({name.type, is_row});
      (is_row ? row_parameters_ : names_).push_back(name);
      text_ += name.text + ", ";
    }
    text_ += ") {\n";
    if (dice_.chance(60)) {
      function.result = any_type();
    }
    function_ = &function;
    calls_left_ = most_calls_in_a_function;
    statements(1, dice_.between(1, 3));
    text_ += return_statement() + "}\n";
    function_ = nullptr;
    names_.resize(outer_names);
    row_parameters_.clear();
    functions_.push_back(function);
  }

  std::string return_statement() {
    const std::optional<ElementType> type = function_->result;
    return fmt::format("return {}\n", type ? expression(*type, 1) : "");
  }

  bool may_call() const { return calls_left_ > 0 && counters_.size() <= 2; }

  std::string call(const Function& function) {
    --calls_left_;
    std::string text = function.name + "(";
    for (const Parameter& parameter : function.parameters) {
      text += parameter.is_row ? row(parameter.type) : expression(parameter.type, dice_.below(2));
      text += ", ";
    }
    return text + ")";
  }

  ElementType any_type() {
    return dice_.chance(50)   ? favourite_
           : dice_.chance(50) ? ElementType::f32
                              : dice_.pick(all_element_types);
  }

  std::string new_name() { return fmt::format("x{}", serial_++); }

  std::string literal(ElementType type) {
    return is_integer(type) ? std::to_string(dice_.between(-9, 9))
                            : fmt::format("{:.1f}", dice_.between(-20, 20) / 10.0);
  }

  std::string index() {
    if (dice_.chance(5)) {
      return fmt::format("({}) & {}", expression(ElementType::i32, 1), extent - 1);
    }
    std::string text;
    int least = 0;
    int most = 0;
    for (auto counter = counters_.rbegin(); counter != counters_.rend(); ++counter) {
      const int factor = dice_.pick({0, 1, 1, 1, 1, 2, -1, 6});
      if (most - least + std::abs(factor) * counter->most < extent - 2) {
        (factor < 0 ? least : most) += factor * counter->most;
        text += fmt::format("{} * {} + ", factor, counter->text);
      }
    }
    return text + std::to_string(dice_.pick({0, 0, 1, 2}) - least);
  }

  /// Something with `extent` elements.
  std::string row(ElementType type) {
    std::vector<Name> fitting;
    std::ranges::copy_if(row_parameters_, std::back_inserter(fitting),
                         [&](const Name& name) { return name.type == type; });
    if (!fitting.empty() && dice_.chance(75)) {
      return dice_.pick(fitting).text;
    }
    if (const int array = dice_.below(arrays_of_a_type); array > 0) {
      return fmt::format("{}_{}", name_of(type), array);
    }
    const bool is_computed = !counters_.empty() && dice_.chance(15);
    return fmt::format("{}_0[{}]", name_of(type),
                       is_computed ? dice_.pick(counters_).text + " & 1" : dice_.pick({"0", "1"}));
  }

  std::string element(ElementType type) {
    const std::string array = row(type);
    return fmt::format("{}[{}]", array, index());
  }

  std::string leaf(ElementType type) {
    for (const Function& function : functions_) {
      if (function.result == type && may_call() && dice_.chance(6)) {
        return call(function);
      }
    }
    const int kind = dice_.below(20);
    std::vector<Name> fitting;
    std::ranges::copy_if(names_, std::back_inserter(fitting),
                         [&](const Name& name) { return name.type == type; });
    if (kind < 6 && !fitting.empty()) {
      return dice_.pick(fitting).text;
    }
    if (kind == 6 && !counters_.empty()) {
      return fmt::format("{}({})", name_of(type), dice_.pick(counters_).text);
    }
    if (kind == 7 || kind == 8) {
      return fmt::format("{}({})", name_of(type), literal(type));
    }
    return kind == 9 && type == ElementType::f32 ? "receive(rx)" : element(type);
  }

  std::string condition(int depth) {
    const ElementType type = any_type();
    const std::string left = expression(type, depth);
    const std::string sign = dice_.pick({"<", "<=", ">", ">=", "==", "!="});
    const std::string text = fmt::format("{} {} {}", left, sign, expression(type, depth));
    return dice_.chance(15) ? fmt::format("not {} or {}", text, condition(0)) : text;
  }

  /// Opens a range, which may be empty or be known only at run time.
  std::string range() {
    const int most = dice_.pick({0, 1, 2, 3, 4, 5, 7, counters_.empty() ? 11 : 2});
    const std::string end = dice_.chance(25)
                                ? fmt::format("min({}, {})", element(ElementType::i32), most)
                                : std::to_string(most);
    counters_.push_back({new_name(), std::max(most - 1, 0)});
    return fmt::format("{} in {}..{}", counters_.back().text, dice_.pick({0, 0, 0, 1}), end);
  }

  std::string expression(ElementType type, int depth) {
    if (depth == 0 || dice_.chance(20)) {
      return leaf(type);
    }
    const int kind = dice_.below(20);
    if (kind == 0) {
      return fmt::format("{}({})", name_of(type), expression(any_type(), depth - 1));
    }
    if (kind == 1 || kind == 2) {
      const std::string over = range();
      const std::string term = expression(type, depth - 1);
      counters_.pop_back();
      return fmt::format("sum({} for {})", term, over);
    }
    const std::string a = expression(type, depth - 1);
    if (kind == 3) {
      return fmt::format("{}({})", dice_.pick({"-", "abs", is_integer(type) ? "-" : "sqrt"}), a);
    }
    const std::string b = expression(type, depth - 1);
    if (kind == 4) {
      return fmt::format("select({}, {}, {})", condition(0), a, b);
    }
    if (kind == 5) {
      return fmt::format("{}({}, {})", dice_.pick({"min", "max"}), a, b);
    }
    if (kind == 6) {
      return is_integer(type) ? fmt::format("({} {} ({} | 1))", a,
                                            dice_.pick({"/", "%", "&", "^", "<<", ">>"}), b)
                              : fmt::format("({} / {})", a, b);
    }
    return fmt::format("({} {} {})", a, dice_.pick({"+", "-", "*"}), b);
  }

  void declare(std::string_view keyword, ElementType type) {
    const std::string value = expression(type, keyword == "var" ? 0 : 2);
    names_.push_back({new_name(), type, keyword == "var"});
    text_ += fmt::format("{} {} = {}\n", keyword, names_.back().text, value);
  }

  void assignment() {
    const Name name = dice_.pick(names_);
    const bool to_variable = name.is_variable && dice_.chance(35);
    const ElementType type = to_variable ? name.type : any_type();
    text_ += to_variable ? name.text : element(type);
    text_ += dice_.pick({" = ", " = ", " += ", " *= "});
    text_ += expression(type, dice_.between(0, 3)) + "\n";
  }

  void block(const std::string& head, int depth) {
    text_ += head + " {\n";
    statements(depth + 1, dice_.pick({1, 1, 2, 3, 5}));
    text_ += "}\n";
  }

  void loop_body(const std::string& head, const std::string& first_line, int depth) {
    text_ += head + " {\n" + first_line;
    ++loops_;
    statements(depth + 1, dice_.pick({1, 1, 2, 3, 5}));
    --loops_;
    text_ += "}\n";
  }

  void early_exit() {
    text_ += fmt::format("if {} {{\n", condition(0));
    if (dice_.chance(40)) {
      assignment();
    }
    const bool returns = function_ != nullptr && (loops_ == 0 || dice_.chance(40));
    text_ += returns ? return_statement() : dice_.pick({"break\n", "continue\n"});
    text_ += "}\n";
  }

  /// While it runs, nothing else uses the fabric or any FP32 array.
  void transfer() {
    const bool receives = dice_.chance(50);
    const std::string socket = receives ? "rx" : "tx";
    const std::string elements = row(ElementType::f32);
    const std::string count =
        dice_.pick({loops_ == 0 ? "" : ", 2", ", 1", ", 5", ", i32_1[3] & 7"});
    text_ +=
        fmt::format("start_{}({}, {}{})\n", receives ? "receive" : "send", socket, elements, count);
    if (dice_.chance(50)) {
      text_ += "for k in 0..9 { i16_1[k] += i16_2[k] }\n";
    }
    text_ += fmt::format("wait({})\n", socket);
  }

  /// False if it wrote nothing.
  bool call_exit_or_transfer() {
    const int kind = dice_.below(20);
    if (kind < 4 && !functions_.empty() && may_call()) {
      text_ += call(dice_.pick(functions_)) + "\n";
    } else if (kind >= 4 && kind < 8 && (loops_ > 0 || function_ != nullptr)) {
      early_exit();
    } else if (kind == 8) {
      transfer();
    } else {
      return false;
    }
    return true;
  }

  /// An inner loop reads what the round before has stored.
  void carry_into_while(int depth) {
    const std::string row = counters_.back().text;
    const std::string left = new_name();
    text_ += fmt::format("f32_1[{} + 1] = {}\nvar {} = i32_1[0] & 1\n", row,
                         expression(ElementType::f32, 3), left);
    loop_body(fmt::format("while {} > 0", left),
              fmt::format("{} -= 1\nf32_2[0] += f32_1[{}]\n", left, row), depth);
  }

  void statement(int depth) {
    if (!is_plain_ && call_exit_or_transfer()) {
      return;
    }
    const int kind = dice_.below(depth < 3 ? 12 + 3 * depth * depth : 100);
    if (kind < 6 && depth < 3) {
      loop_body("for " + range(), "", depth);
      counters_.pop_back();
    } else if (kind == 6 && depth < 3) {
      block("if " + condition(1), depth);
      if (dice_.chance(50)) {
        block("else", depth);
      }
    } else if (kind == 7 && depth < 3) {
      const std::string left = new_name();
      text_ += fmt::format("var {} = {}\n", left, element(ElementType::i32));
      loop_body(fmt::format("while {0} > 0 and {0} < 5", left), left + " -= 1\n", depth);
    } else if (kind == 8 && !counters_.empty() && depth < 3) {
      carry_into_while(depth);
    } else if (dice_.chance(20)) {
      declare(dice_.pick({"let", "let", "var"}), any_type());
    } else if (dice_.chance(20)) {
      text_ += fmt::format("send(tx, {})\n", expression(ElementType::f32, dice_.between(0, 2)));
    } else {
      assignment();
    }
  }

  void statements(int depth, int count) {
    const std::size_t outer_names = names_.size();
    for (; count > 0; --count) {
      statement(depth);
    }
    names_.resize(outer_names);
  }

  Dice& dice_;
  ElementType favourite_;
  /// Calls, exits and transfers keep loops from being vectorized or pipelined, so some kernels
  /// have none.
  bool is_plain_;
  std::string text_;
  std::vector<Function> functions_;
  /// The one being written.
  const Function* function_ = nullptr;
  std::vector<Name> row_parameters_;
  int calls_left_ = 0;
  int loops_ = 0;
  std::vector<Name> names_;
  std::vector<Counter> counters_;
  int serial_ = 0;
};

}  // namespace

std::string random_kernel(Dice& dice) {
  return KernelWriter(dice).write();
}

Chip random_core(Dice& dice, int transfer_sockets) {
  static const std::array chips{builtin_chip("wse2"), builtin_chip("wse3")};
  Chip chip = dice.pick(chips);
  chip.memory_bytes = dice.pick({48 * 1024, max_memory_bytes});
  chip.memory_banks = dice.pick({4, 8, 16});
  chip.descriptor_registers =
      std::min(dice.pick({4, 8, 16, 48, 48}) + 2 * transfer_sockets, max_descriptor_registers);
  chip.integer_latency_cycles = dice.between(1, 3);
  chip.fp_latency_cycles = dice.between(1, 8);
  chip.dot_drain_cycles = dice.between(1, 10);
  chip.store_to_load_cycles = dice.between(1, 5);
  chip.descriptor_load_cycles = dice.between(1, 6);
  chip.divide_cycles = dice.between(2, 12);
  chip.multiply32_width = dice.pick({1, 2, 4});
  chip.input_queue_wavelets.assign(max_queues, dice.between(1, 4));
  chip.output_queue_wavelets.assign(max_queues, dice.between(1, 4));
  return chip;
}

}  // namespace wse::test
