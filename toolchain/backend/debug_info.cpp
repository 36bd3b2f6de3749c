#include "toolchain/backend/debug_info.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <numeric>
#include <stdexcept>

#include "models/image/elements.hpp"
#include "toolchain/backend/statement_starts.hpp"
#include "toolchain/backend/value_locations.hpp"

namespace wse::compiler {
namespace {

struct FunctionInfo {
  explicit FunctionInfo(const Code& code)
      : locations(code), loops(code.loops), is_entry(code.is_entry()) {}

  ValueLocations locations;
  std::vector<Loop> loops;
  bool is_entry = false;
  Address spill_slots = 0;
};

struct InstructionInfo {
  const FunctionInfo* function = nullptr;
  std::size_t line = 0;
  int origin = 0;
  std::optional<Iteration> iteration;
  /// The hardware loop that it lies in.
  int hardware_loop = none;
  Starts starts;
  /// It writes its result bit by bit, so the pc alone does not tell what that register holds.
  bool may_have_begun = false;
  bool is_for_microthread = false;
};

/// Works out values from what a core holds as it stands at one instruction.
class ValueReader {
 public:
  ValueReader(const Graph& graph, const SourceNames& names, const InstructionInfo& instruction,
              const CoreState& core)
      : graph_(graph), names_(names), instruction_(instruction), core_(core) {
    // A core that has halted keeps no registers. After a microthread's fault, the pc is not that of
    // the thread that they belong to.
    has_registers_ = core.is_running() || (core.run_state == CoreStatus::State::faulted &&
                                           !instruction.is_for_microthread);
    if (has_registers_) {
      facts_ = instruction.function->locations.facts_before(instruction.line,
                                                            instruction.may_have_begun);
    }
  }

  std::optional<Word> read(ValueId value, int depth = 0) {
    constexpr int deepest = 4000;
    value = names_.canonical(value);
    if (const auto known = known_.find(value); known != known_.end()) {
      return known->second;
    }
    std::optional<Word> bits = held(value);
    if (const std::optional<NodeId> node = node_of(value); !bits && node && depth < deepest) {
      bits = graph_[*node].op == Op::input ? counter(*node) : compute(*node, depth);
    }
    return known_[value] = bits;
  }

 private:
  std::optional<Word> held(ValueId value) const {
    for (const auto& [location, what, iteration] : facts_) {
      if (what == value && (!iteration || iteration == instruction_.iteration)) {
        const Address slot =
            instruction_.function->spill_slots + (location - register_count) * word_bytes;
        return location < register_count ? core_.registers[location]
                                         : core_.memory.load(slot, word_bytes);
      }
    }
    return std::nullopt;
  }

  std::optional<Word> compute(NodeId id, int depth) {
    const Node& node = graph_[id];
    std::map<NodeId, Word> operands;
    for (const NodeId operand : node.operands) {
      const std::optional<Word> bits = read(value_of(operand), depth + 1);
      if (!bits) {
        return std::nullopt;
      }
      operands[operand] = *bits;
    }
    if (graph_.may_fault(node) && element_value(node.type, operands[node.operands[1]]) == 0) {
      return std::nullopt;
    }
    return graph_.evaluate(id, operands);
  }

  /// Most counters live on only in walks, but the rounds that are left tell their values.
  std::optional<Word> counter(NodeId id) {
    const std::vector<Loop>& loops = instruction_.function->loops;
    const auto loop = std::ranges::find(loops, id, &Loop::counter);
    if (loop == loops.end() || !has_registers_) {
      return std::nullopt;
    }
    const auto index = static_cast<int>(loop - loops.begin());
    std::optional<Iteration> iteration = instruction_.iteration;
    if (!iteration && instruction_.hardware_loop == index) {
      iteration = {index, Iteration::From::present_round};
    }
    if (iteration && iteration->loop == index && iteration->from == Iteration::From::start) {
      return iteration->offset;
    }

    const std::optional<Word> count = read(value_of(loop->iterations));
    if (!count) {
      return std::nullopt;
    }
    if (iteration && iteration->loop == index) {
      const Word rounds_left =
          iteration->from == Iteration::From::end ? 0 : core_.control.loop_rounds;
      return (*count / loop->copies - rounds_left) * loop->copies + iteration->offset;
    }
    const std::optional<Word> rounds_left =
        loop->rounds_left ? held(*loop->rounds_left) : std::nullopt;
    return rounds_left ? std::optional(*count - *rounds_left) : std::nullopt;
  }

  const Graph& graph_;
  const SourceNames& names_;
  const InstructionInfo& instruction_;
  const CoreState& core_;
  bool has_registers_ = false;
  ValueLocations::Facts facts_;
  std::map<ValueId, std::optional<Word>> known_;
};

class ModuleDebugInfo : public DebugInfo {
 public:
  ModuleDebugInfo(std::span<const Code> functions, const Listing& listing,
                  const Executable& executable) {
    Module& module = functions.front().module();
    for (const Array& array : module.arrays) {
      const auto& symbols =
          array.name.starts_with('.') ? executable.local_symbols : executable.symbols;
      addresses_.push_back(symbols.at(array.name).address);
    }
    std::map<const Line*, InstructionInfo> lines;
    for (const Code& code : functions) {
      describe(code, lines);
    }
    const Line* previous = nullptr;
    for (const Line* line : listing.instructions) {
      InstructionInfo& instruction = instructions_.emplace_back(lines.at(line));
      if (std::exchange(previous, line) == line) {
        instruction.starts = {};
        instruction.may_have_begun = true;
      }
    }
    if (instructions_.size() != executable.lines.size()) {
      throw std::logic_error("the assembler made other instructions than were listed");
    }
    graph_ = std::move(module.graph);
    names_ = std::move(module.names);
    origins_ = module.origins;
    variables_ = module.variables;
  }

  bool starts_statement(Address pc) const override { return at(pc).starts.own_statement; }
  std::vector<SourceLocation> calls_starting(Address pc) const override {
    return lines_of(at(pc).starts.calls);
  }
  std::vector<SourceLocation> inlined_at(Address pc) const override {
    return lines_of(names_.callers_of(at(pc).origin));
  }
  std::vector<SourceLocation> definitions_of(const std::string& function) const override {
    return names_.definitions_of(function);
  }

  std::vector<SourceVariable> variables(const CoreState& core) const override {
    const InstructionInfo& instruction = at(core.control.pc);
    ValueReader reader(graph_, names_, instruction, core);
    std::vector<SourceVariable> variables;
    for (const SourceNames::Name* name : names_.visible_at(names_.place_of(instruction.origin))) {
      const auto read = [&](const auto& binding) { return evaluate(binding, instruction, reader); };
      variables.push_back(std::visit(read, name->binding));
      variables.back().name = name->text;
      variables.back().is_unsigned = name->is_unsigned;
    }
    return variables;
  }

 private:
  const InstructionInfo& at(Address pc) const { return instructions_.at(pc / instruction_bytes); }

  std::vector<SourceLocation> lines_of(const std::vector<int>& origins) const {
    std::vector<SourceLocation> lines;
    lines.reserve(origins.size());
    for (const int origin : origins) {
      lines.push_back(origins_[origin].where);
    }
    return lines;
  }

  void describe(const Code& code, std::map<const Line*, InstructionInfo>& lines) {
    FunctionInfo& function = functions_.emplace_back(code);
    function.spill_slots = code.spill_array != none ? addresses_[code.spill_array] : 0;

    const std::vector<Starts> starts = find_statement_starts(code);
    int hardware_loop = none;
    for (std::size_t index = code.lines.size(); index-- > 0;) {
      const Line& line = code.lines[index];
      if (line.is(Action::end_repeat) || line.is(Action::repeat)) {
        hardware_loop = line.is(Action::repeat) ? none : line.loop;
      }
      lines[&line] = {.function = &function,
                      .line = index,
                      .origin = line.origin,
                      .iteration = line.tags.iteration,
                      .hardware_loop = hardware_loop,
                      .starts = starts[index],
                      .may_have_begun = line.length > 1,
                      .is_for_microthread = line.launch.has_value()};
    }
  }

  static SourceVariable number_from(ElementType type, std::optional<Word> bits) {
    SourceVariable variable{.type = type};
    if (bits) {
      variable.value = element_value(type, *bits);
    }
    return variable;
  }

  static SourceVariable evaluate(std::int32_t constant, const InstructionInfo& /*instruction*/,
                                 ValueReader& /*reader*/) {
    return {.type = ElementType::i32, .value = static_cast<double>(constant)};
  }

  static SourceVariable evaluate(double constant, const InstructionInfo& /*instruction*/,
                                 ValueReader& /*reader*/) {
    return {.value = constant};
  }

  SourceVariable evaluate(NodeId node, const InstructionInfo& /*instruction*/,
                          ValueReader& reader) const {
    return number_from(graph_[node].type, reader.read(value_of(node)));
  }

  SourceVariable evaluate(SourceNames::OfVariable name, const InstructionInfo& instruction,
                          ValueReader& reader) const {
    const Variable& variable = variables_[name.id];
    if (variable.array != none) {
      return {.type = variable.type, .value = Symbol{addresses_[variable.array], variable.type, 1}};
    }
    // A function's place in the history is that of its first call only.
    const bool is_callers = variable.is_global && !instruction.function->is_entry;
    const std::optional<ValueId> value =
        names_.value_at(name.id, names_.place_of(instruction.origin).moment);
    return number_from(variable.type, value && !is_callers ? reader.read(*value) : std::nullopt);
  }

  SourceVariable evaluate(const SourceNames::OfElements& elements,
                          const InstructionInfo& /*instruction*/, ValueReader& reader) const {
    const int* array = std::get_if<int>(&elements.start);
    const std::optional<Word> start = array != nullptr
                                          ? addresses_[*array]
                                          : reader.read(value_of(std::get<NodeId>(elements.start)));
    const std::optional<Word> offset = reader.read(value_of(elements.offset));
    SourceVariable variable{.type = elements.type};
    if (start && offset) {
      const std::vector<int>& extents = elements.extents;
      variable.value =
          Symbol{.address = *start + *offset * size_of(elements.type),
                 .type = elements.type,
                 .count = std::reduce(extents.begin(), extents.end(), 1U, std::multiplies()),
                 .extents = {extents.begin(), extents.end()}};
    }
    return variable;
  }

  Graph graph_;
  SourceNames names_;
  SourceMap origins_;
  std::vector<Variable> variables_;
  /// Of the module's arrays.
  std::vector<Address> addresses_;
  std::deque<FunctionInfo> functions_;
  std::vector<InstructionInfo> instructions_;
};

}  // namespace

void forget_shared_variables(Module& module) {
  const auto visit = [&](const Statement& statement) {
    const bool uses_variable =
        statement.kind == Statement::Kind::read || statement.kind == Statement::Kind::write;
    if (uses_variable && module.variables[statement.target].is_global) {
      module.names.forget_history(statement.target);
    }
  };
  for (int function = 0; function < module.entry(); ++function) {
    for_each_statement(module.functions[function].body, visit);
  }
}

std::shared_ptr<const DebugInfo> make_debug_info(std::span<const Code> functions,
                                                 const Listing& listing,
                                                 const Executable& executable) {
  return std::make_shared<const ModuleDebugInfo>(functions, listing, executable);
}

}  // namespace wse::compiler
