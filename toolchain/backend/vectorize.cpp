#include "toolchain/backend/vectorize.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <map>
#include <stdexcept>

#include "toolchain/ir/affine.hpp"

namespace wse::compiler {
namespace {

/// A temporary vector may take this share of memory. A longer loop is pipelined instead.
constexpr int temporaries_to_a_memory = 32;
/// Comparing all pairs of accesses must stay quick.
constexpr std::size_t most_statements = 200;
/// So many operations on so few elements take longer to set up than a pipelined loop takes to run.
constexpr int many_operations = 24;
constexpr int few_elements = 8;

bool has_vector_form(Statement::Kind kind) {
  using enum Statement::Kind;
  switch (kind) {
    case load:
    case store:
    case read:
    case write:
    case receive:
    case send:
      return true;
    case address:
    case advance:
    case clock:
    case transfer:
    case wait:
    case call:
    case intrinsic:
    case counted_loop:
    case while_loop:
    case branch:
    case block:
    case exit:
      return false;
  }
  throw std::logic_error("not a kind of statement");
}

class Vectorizer {
  using enum Statement::Kind;

 public:
  Vectorizer(const Context& context, const Statement& statement, int length, bool is_constant)
      : graph_(context.module.graph),
        aliases_(context.aliases),
        body_(statement.body),
        plan_{*statement.result, length, {*statement.result}, !is_constant} {}

  std::optional<VectorLoop> run(const Chip& chip) && {
    for (const Statement& statement : body_) {
      if (!has_vector_form(statement.kind)) {
        return std::nullopt;
      }
      if (statement.result) {
        plan_.varying.insert(*statement.result);
      }
      if (statement.value) {
        count_use(*statement.value);
      }
    }
    const bool temporaries_fit =
        (!needs_temporaries() && !repeats_a_wavelet()) ||
        plan_.length * word_bytes <= chip.memory_bytes / temporaries_to_a_memory;
    const auto is_fine = [this](const Statement& statement) { return allows(statement); };
    const bool is_worthwhile = plan_.length > few_elements || operations() < many_operations;
    if (uses_.contains(plan_.counter) || !is_worthwhile || !temporaries_fit ||
        !keeps_fabric_order() || resizes() || !std::ranges::all_of(body_, is_fine)) {
      return std::nullopt;
    }
    // What does not vary is computed before the instruction, even if that has no elements.
    const auto may_fault = [this](NodeId id) { return graph_.may_fault(graph_[id]); };
    if (plan_.has_run_time_length && std::ranges::any_of(classified_, may_fault)) {
      return std::nullopt;
    }
    return std::move(plan_);
  }

 private:
  struct Access {
    Affine index;
    std::int64_t stride = 0;
  };

  bool varies(NodeId id) {
    if (classified_.insert(id).second) {
      for (const NodeId operand : graph_[id].operands) {
        if (varies(operand)) {
          plan_.varying.insert(id);
        }
      }
    }
    return plan_.varying.contains(id);
  }

  void count_use(NodeId id) {
    if (varies(id) && ++uses_[id] == 1) {
      for (const NodeId operand : graph_[id].operands) {
        count_use(operand);
      }
    }
  }

  std::ptrdiff_t operations() const {
    return std::ranges::count_if(
        uses_, [&](const auto& use) { return graph_[use.first].op != Op::input; });
  }

  bool needs_temporaries() const {
    const auto values = std::ranges::count_if(
        body_, [](const Statement& statement) { return statement.value.has_value(); });
    return values > 1 || operations() > 1;
  }

  bool repeats_a_wavelet() {
    return std::ranges::any_of(all_of_kind(receive), [&](const Statement* statement) {
      return uses_[*statement->result] != 1;
    });
  }

  /// A move cannot make a vector of words from one of half words.
  bool resizes() const {
    return std::ranges::any_of(uses_, [&](const auto& use) {
      const Node& node = graph_[use.first];
      return node.op == Op::reinterpret &&
             size_of(node.type) != size_of(graph_[node.operands[0]].type);
    });
  }

  std::vector<const Statement*> all_of_kind(Statement::Kind kind) const {
    std::vector<const Statement*> found;
    for (const Statement& statement : body_) {
      if (statement.kind == kind) {
        found.push_back(&statement);
      }
    }
    return found;
  }

  /// Whether one instruction makes `value` from `input`, and nothing else needs either.
  bool feeds_only(NodeId input, NodeId value) {
    return uses_[input] == 1 && uses_[value] == 1 &&
           (input == value || std::ranges::count(graph_[value].operands, input) == 1);
  }

  /// Receives and sends can only take turns within one instruction.
  bool keeps_fabric_order() {
    const std::vector<const Statement*> receives = all_of_kind(receive);
    const std::vector<const Statement*> sends = all_of_kind(send);
    if (receives.size() == 1 && sends.size() == 1) {
      return feeds_only(*receives[0]->result, *sends[0]->value);
    }
    return receives.size() + sends.size() <= 1;
  }

  /// A variable must be read once and written once, by an instruction with a vector operand.
  bool is_reduced(int variable) {
    std::vector<const Statement*> uses;
    for (const Statement& statement : body_) {
      if ((statement.kind == read || statement.kind == write) && statement.target == variable) {
        uses.push_back(&statement);
      }
    }
    if (uses.size() != 2 || uses[0]->kind != read || uses[1]->kind != write) {
      return false;
    }
    const auto operand_varies = [this](NodeId operand) { return varies(operand); };
    const std::vector<NodeId>& operands = graph_[*uses[1]->value].operands;
    const auto is_total = [&](NodeId operand) {
      return std::ranges::any_of(all_of_kind(read), [&](auto* s) { return s->result == operand; });
    };
    return feeds_only(*uses[0]->result, *uses[1]->value) &&
           std::ranges::count_if(operands, is_total) == 1 &&
           std::ranges::count_if(operands, operand_varies) > 1;
  }

  Access access_of(const Statement& statement) const {
    Access access{affine_form(graph_, *statement.index)};
    access.stride = access.index.take(plan_.counter);
    return access;
  }

  /// Whether no element that one round stores is touched by another round.
  bool stays_in_its_round(const Access& stored, const Access& other) const {
    if (stored.stride == 0 || stored.index.terms != other.index.terms) {
      return false;
    }
    const std::int64_t gap = other.index.constant - stored.index.constant;
    if (stored.stride == other.stride && (gap == 0 || gap % stored.stride != 0)) {
      return true;
    }
    const std::int64_t stored_span = stored.stride * (plan_.length - 1);
    const std::int64_t other_span = other.stride * (plan_.length - 1);
    return gap + std::min<std::int64_t>(other_span, 0) > std::max<std::int64_t>(stored_span, 0) ||
           gap + std::max<std::int64_t>(other_span, 0) < std::min<std::int64_t>(stored_span, 0);
  }

  bool allows(const Statement& statement) {
    if (statement.kind == read || statement.kind == write) {
      return is_reduced(statement.target);
    }
    if (!statement.index) {
      return true;
    }
    const Access access = access_of(statement);
    const std::optional<NodeId> pointer = statement.buffer->pointer;
    const auto term_varies = [this](const auto& term) { return varies(term.first); };
    const auto conflicts = [&](const Statement& other) {
      return other.buffer && aliases_.may_alias(*statement.buffer, *other.buffer) &&
             (other.buffer != statement.buffer || !stays_in_its_round(access, access_of(other)));
    };
    return std::abs(access.stride) * word_bytes <= std::numeric_limits<std::int16_t>::max() &&
           !(pointer && varies(*pointer)) &&
           std::ranges::none_of(access.index.terms, term_varies) &&
           (statement.kind == load || std::ranges::none_of(body_, conflicts));
  }

  const Graph& graph_;
  const Aliases& aliases_;
  const Statements& body_;
  VectorLoop plan_;
  std::set<NodeId> classified_;
  /// Of varying nodes, by statements and by other nodes.
  std::map<NodeId, int> uses_;
};

/// The least count with which the loop leaves an array wherever it starts, or 0 if there is none.
int count_that_faults(const Context& context, const Statement& loop) {
  std::optional<std::int64_t> least;
  for (const Statement& statement : loop.body) {
    const std::int64_t stride =
        statement.index
            ? std::abs(affine_form(context.module.graph, *statement.index).take(*loop.result))
            : 0;
    if (stride != 0) {
      const Buffer& buffer = *statement.buffer;
      const int extent = buffer.pointer ? context.chip.memory_bytes / size_of(buffer.type)
                                        : context.module.arrays[buffer.array].count;
      const std::int64_t count = (extent + stride - 1) / stride + 1;
      least = std::min(least.value_or(count), count);
    }
  }
  return static_cast<int>(least.value_or(0));
}

}  // namespace

std::optional<VectorLoop> vectorize(const Context& context, const Statement& loop) {
  const std::optional<double> constant = context.module.graph.constant_value(*loop.value);
  if (!constant && !context.module.vectorizes_any_count) {
    return std::nullopt;
  }
  const double count = constant ? *constant : count_that_faults(context, loop);
  if (count < 2 || count > std::numeric_limits<std::uint16_t>::max() ||
      loop.body.size() > most_statements) {
    return std::nullopt;
  }
  return Vectorizer(context, loop, static_cast<int>(count), constant.has_value()).run(context.chip);
}

}  // namespace wse::compiler
