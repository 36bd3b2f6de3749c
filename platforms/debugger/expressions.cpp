#include "platforms/debugger/expressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "models/debug/values.hpp"
#include "models/image/elements.hpp"
#include "models/support/quantity.hpp"
#include "models/support/spelling.hpp"
#include "platforms/debugger/words.hpp"

namespace wse::debugger {
namespace {

constexpr std::size_t most_elements_shown = 200;
constexpr std::size_t most_changes_shown = 8;

SourceVariable look_up(std::string_view name, std::span<const SourceVariable> names) {
  const auto found = std::ranges::find(names, name, &SourceVariable::name);
  if (found == names.end()) {
    std::vector<std::string_view> known;
    for (const SourceVariable& each : names) {
      known.push_back(each.name);
    }
    throw Refusal(
        fmt::format("there is no '{}' where this PE stands{}", name, did_you_mean(name, known)));
  }
  return *found;
}

std::int64_t index_from(std::string_view text, std::span<const SourceVariable> names,
                        const Memory& memory) {
  if (const std::optional<std::int64_t> number = whole_number(text)) {
    return *number;
  }
  const std::string value = value_text(look_up(text, names), memory);
  if (const std::optional<std::int64_t> number = whole_number(value)) {
    return *number;
  }
  throw Refusal(fmt::format("'{}' is {}, which is no index", text, value));
}

/// The rows from `first` up to `end`.
void narrow(Symbol& elements, std::int64_t first, std::int64_t end, const std::string& index) {
  const std::uint32_t rows = elements.extents.front();
  if (first < 0 || end > rows || first >= end) {
    throw Refusal(fmt::format("[{}] does not lie within 0..{}", index, rows));
  }
  const std::uint32_t per_row = elements.count / rows;
  elements.address += first * per_row * size_of(elements.type);
  elements.extents.front() = end - first;
  elements.count = elements.extents.front() * per_row;
}

std::vector<double> as_declared(std::vector<double> values, const SourceVariable& variable) {
  for (double& value : values) {
    value += variable.is_unsigned && value < 0 ? std::ldexp(1, 8 * size_of(*variable.type)) : 0;
  }
  return values;
}

std::string nested_text(std::span<const double> values, std::span<const std::uint32_t> extents,
                        ElementType type, std::size_t& room) {
  if (extents.empty()) {
    --room;
    return values_text(values, type);
  }
  std::vector<std::string> rows;
  for (std::size_t row = 0; row < extents.front() && !values.empty(); ++row) {
    if (room == 0) {
      rows.emplace_back("...");
      break;
    }
    const std::size_t per_row = values.size() / extents.front();
    rows.push_back(
        nested_text(values.subspan(row * per_row, per_row), extents.subspan(1), type, room));
  }
  return fmt::format("[{}]", fmt::join(rows, ", "));
}

}  // namespace

std::vector<SourceVariable> names_in(const Executable& program, const CoreState& core) {
  std::vector<SourceVariable> names;
  if (program.debug_info && core.control.pc < program.code_bytes) {
    names = program.debug_info->variables(core);
  }
  for (SourceVariable& name : names) {
    // A row that a bad index has chosen.
    const auto* row = std::get_if<Symbol>(&name.value);
    if (row != nullptr && (row->address > core.memory.size() - row->bytes() ||
                           row->address % size_of(row->type) != 0)) {
      name.value = SourceVariable::OptimisedOut{};
    }
  }
  for (const auto& [name, array] : program.symbols) {
    if (std::ranges::count(names, name, &SourceVariable::name) == 0) {
      names.push_back({name, array.type, array});
    }
  }
  return names;
}

SourceVariable evaluate(const std::string& expression, const Executable& program,
                        const CoreState& core) {
  const std::vector<SourceVariable> names = names_in(program, core);
  std::size_t open = expression.find('[');
  SourceVariable variable = look_up(expression.substr(0, open), names);
  while (open < expression.size() &&
         !std::holds_alternative<SourceVariable::OptimisedOut>(variable.value)) {
    const std::size_t close = expression.find(']', open);
    if (expression[open] != '[' || close == std::string::npos) {
      throw Refusal(fmt::format("'{}' is not NAME, NAME[INDEX] or NAME[FIRST..END]", expression));
    }
    auto* elements = std::get_if<Symbol>(&variable.value);
    if (elements == nullptr || elements->extents.empty()) {
      throw Refusal(
          fmt::format("'{}' is a number, and takes no index", expression.substr(0, open)));
    }
    const std::string index = expression.substr(open + 1, close - open - 1);
    const std::size_t dots = index.find("..");
    const std::int64_t first = index_from(index.substr(0, dots), names, core.memory);
    if (dots != std::string::npos) {
      narrow(*elements, first, index_from(index.substr(dots + 2), names, core.memory), index);
    } else {
      narrow(*elements, first, first + 1, index);
      elements->extents.erase(elements->extents.begin());
    }
    open = close + 1;
  }
  return variable;
}

std::string value_text(const SourceVariable& variable, const Memory& memory) {
  if (const auto* elements = std::get_if<Symbol>(&variable.value)) {
    std::size_t room = most_elements_shown;
    return nested_text(as_declared(values_of(*elements, memory), variable), elements->extents,
                       elements->type, room);
  }
  if (const double* value = std::get_if<double>(&variable.value)) {
    return variable.type ? values_text(as_declared({*value}, variable), *variable.type)
                         : fmt::to_string(*value);
  }
  return "<optimised out>";
}

std::vector<std::string> change_lines(const std::string& name, const SourceVariable& watched,
                                      std::span<const double> old_values, const Memory& memory) {
  const auto& elements = std::get<Symbol>(watched.value);
  const std::vector<double> before = as_declared({old_values.begin(), old_values.end()}, watched);
  const std::vector<double> now = as_declared(values_of(elements, memory), watched);
  std::vector<std::string> lines;
  std::size_t changes = 0;
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (std::bit_cast<std::uint64_t>(now[i]) == std::bit_cast<std::uint64_t>(before[i]) ||
        ++changes > most_changes_shown) {
      continue;
    }
    std::string indices;
    std::size_t rest = i;
    for (auto extent = elements.extents.rbegin(); extent != elements.extents.rend(); ++extent) {
      indices.insert(0, fmt::format("[{}]", rest % *extent));
      rest /= *extent;
    }
    lines.push_back(fmt::format("{}{}: {} -> {}", name, indices,
                                values_text({&before[i], 1}, elements.type),
                                values_text({&now[i], 1}, elements.type)));
  }
  if (changes > lines.size()) {
    lines.push_back("and " + quantity(changes - lines.size(), "more element"));
  }
  return lines;
}

}  // namespace wse::debugger
