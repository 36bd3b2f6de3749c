#include "toolchain/ir/hoist.hpp"

#include <algorithm>
#include <iterator>
#include <set>

namespace wse::compiler {
namespace {

/// Tells which statements of one loop give the same in every round.
class LoopInvariants {
  using enum Statement::Kind;

 public:
  LoopInvariants(const Module& module, const Aliases& aliases, const Statement& loop)
      : graph_(module.graph),
        variables_(module.variables),
        aliases_(aliases),
        surely_runs_(loop.kind == counted_loop &&
                     graph_.constant_value(*loop.value).value_or(0) > 0) {
    const auto note = [&](const Statement& statement) {
      has_barrier_ = has_barrier_ || is_barrier(statement.kind);
      if (statement.result) {
        varies_[*statement.result] = true;
      } else if (statement.kind == store) {
        stored_.insert(*statement.buffer);
      } else if (statement.kind == write) {
        written_.insert(statement.target);
      }
    };
    note(loop);
    for_each_statement(loop.other, note);
    for_each_statement(loop.body, note);
  }

  void expect_stores_from_outside() { has_barrier_ = true; }

  void move_out(Statements& inside, Statements& before) {
    Statements staying;
    for (Statement& statement : inside) {
      const bool leaves = is_invariant(statement);
      if (leaves) {
        varies_[*statement.result] = false;
      }
      surely_runs_ = surely_runs_ && !can_exit(statement);
      (leaves ? before : staying).push_back(std::move(statement));
    }
    inside = std::move(staying);
  }

 private:
  bool is_invariant(const Statement& statement) {
    if (statement.kind == read) {
      return !written_.contains(statement.target) &&
             !(has_barrier_ && variables_[statement.target].is_global);
    }
    if (statement.kind != load && statement.kind != address) {
      return false;
    }
    // Where the statement would not have run, a computed address may fault.
    const bool cannot_fault = !statement.buffer->pointer && graph_.constant_value(*statement.index);
    return (surely_runs_ || cannot_fault) &&
           (statement.kind == address || !may_change(*statement.buffer)) &&
           std::ranges::none_of(operands_of(statement), [this](NodeId id) { return varies(id); });
  }

  bool may_change(const Buffer& buffer) const {
    return has_barrier_ || std::ranges::any_of(stored_, [&](const Buffer& stored) {
             return aliases_.may_alias(buffer, stored);
           });
  }

  bool varies(NodeId id) {
    if (!varies_.contains(id)) {
      varies_[id] =
          std::ranges::any_of(graph_[id].operands, [this](NodeId x) { return varies(x); });
    }
    return varies_[id];
  }

  const Graph& graph_;
  const std::vector<Variable>& variables_;
  const Aliases& aliases_;
  /// Whether the statement at hand runs at least once.
  bool surely_runs_;
  bool has_barrier_ = false;
  std::map<NodeId, bool> varies_;
  std::set<Buffer> stored_;
  std::set<int> written_;
};

/// An exit at the very end of its block goes where control would have gone anyway.
void drop_last_exits(Statements& statements, int label) {
  using enum Statement::Kind;
  if (statements.empty()) {
    return;
  }
  Statement& last = statements.back();
  if (last.kind == branch || last.kind == block) {
    drop_last_exits(last.body, label);
    drop_last_exits(last.other, label);
    if (last.body.empty() && last.other.empty()) {
      statements.pop_back();
    }
  } else if (last.kind == exit && last.target == label) {
    statements.pop_back();
  }
}

bool has_exit_from(int label, const Statement& statement) {
  const auto has_exit = [label](const Statement& inner) { return has_exit_from(label, inner); };
  return (statement.kind == Statement::Kind::exit && statement.target == label) ||
         std::ranges::any_of(statement.other, has_exit) ||
         std::ranges::any_of(statement.body, has_exit);
}

/// Moves what no exit of the block can skip in front of it.
void shrink(Statement& block, Statements& before) {
  drop_last_exits(block.body, block.target);
  const auto first_exit = std::ranges::find_if(
      block.body, [&](const Statement& inner) { return has_exit_from(block.target, inner); });
  std::move(block.body.begin(), first_exit, std::back_inserter(before));
  block.body.erase(block.body.begin(), first_exit);
}

void hoist(const Module& module, const Aliases& aliases, bool may_poll, Statements& statements) {
  using enum Statement::Kind;
  Statements result;
  for (Statement& statement : statements) {
    hoist(module, aliases, may_poll, statement.other);
    hoist(module, aliases, may_poll, statement.body);
    if (statement.kind == counted_loop || statement.kind == while_loop) {
      LoopInvariants invariants(module, aliases, statement);
      if (may_poll && statement.kind == while_loop) {
        invariants.expect_stores_from_outside();
      }
      invariants.move_out(statement.other, result);
      invariants.move_out(statement.body, result);
    } else if (statement.kind == block) {
      shrink(statement, result);
    }
    if (statement.kind != block || !statement.body.empty()) {
      result.push_back(std::move(statement));
    }
  }
  statements = std::move(result);
}

}  // namespace

void hoist_statements(Module& module, const Aliases& aliases) {
  // A `while` may wait for what a microthread of the front end's stores.
  bool may_poll = false;
  for (const Function& function : module.functions) {
    for_each_statement(function.body, [&](const Statement& statement) {
      may_poll = may_poll || statement.intrinsic.launch.has_value();
    });
  }
  for (Function& function : module.functions) {
    hoist(module, aliases, may_poll, function.body);
  }
}

}  // namespace wse::compiler
