#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "models/support/refusal.hpp"
#include "toolchain/ir/graph.hpp"

/// What the names of the source stand for at each place in it, for a debugger. No pass reads this
/// to make code.
///
/// A front end goes through the source once, so a place is a moment of that walk: the one at which
/// its origin was made. A name lasts from one moment to another, and a variable has a history of
/// values in static single assignment form. Where paths meet it gets a new value, a join (a phi).
namespace wse::compiler {

/// Something that a register can hold: a node of the graph by its number or, if negative, a value
/// that only the debugger knows of.
enum class ValueId : std::int32_t {};

constexpr ValueId value_of(NodeId node) {
  return ValueId{number(node)};
}
constexpr std::optional<NodeId> node_of(ValueId value) {
  return number(value) >= 0 ? std::optional(NodeId{number(value)}) : std::nullopt;
}

/// The value that a variable has at a label.
struct Join {
  int variable = 0;
  ValueId value{};
};

class SourceNames {
 public:
  using Moment = int;
  static constexpr Moment never = std::numeric_limits<Moment>::max();

  struct OfVariable {
    int id = 0;
  };
  /// An array or a row: from an offset into an array of the module, or from a pointer.
  struct OfElements {
    ElementType type{};
    std::variant<int, NodeId> start;
    NodeId offset{};
    std::vector<int> extents;
  };
  using Binding = std::variant<std::int32_t, double, NodeId, OfVariable, OfElements>;

  struct Name {
    std::string text;
    Binding binding;
    bool is_global = false;
    Moment from = 0;
    Moment until = never;
    /// For an integer.
    bool is_unsigned = false;
  };

  /// Where the walk stands in statements and calls.
  struct Nesting {
    /// Numbered from 1. 0 is for code between statements, such as a loop's step.
    int statement = 0;
    /// The statement whose call is being inlined, or 0.
    int caller = 0;
    /// A function sees no local name that is older than its call.
    Moment called_at = 0;
  };

  struct Place {
    Moment moment = 0;
    Nesting nesting;
    /// Around its statement, in its function.
    int loops = 0;
    /// The end of the innermost loop, branch or block around it.
    Moment until = never;
  };

  /// The start of a loop, a branch, a block or a function.
  struct Region {
    Moment moment = 0;
    std::size_t assignments = 0;
    std::size_t open_places = 0;
  };

  // For the front end.

  void define(std::string name, Binding binding, bool is_global, bool is_unsigned = false);
  /// A name that every place can use, unless another hides it.
  void define_throughout(std::string name, Binding binding, bool is_unsigned);
  void define_function(std::string_view name, const SourceLocation& where);
  /// Gives what `close_scope` takes, which ends the local names that were defined in between.
  std::size_t open_scope() const { return open_names_.size(); }
  void close_scope(std::size_t scope);
  /// Each gives what `leave` takes.
  Nesting enter_statement();
  Nesting enter_call();
  /// Before `enter_call`, for a function that is compiled once for all its callers.
  Nesting enter_out_of_line() { return std::exchange(nesting_, {.called_at = ++now_}); }
  void leave(const Nesting& outer) { nesting_ = outer; }

  // For the builder.

  void add_place(int origin, int loops, bool is_in_statement);
  void assign(int variable, NodeId value);
  void note_read(int variable, NodeId result) { aliases_[value_of(result)] = {variable, ++now_}; }
  Region open_region() { return {++now_, assigned_.size(), open_places_.size()}; }
  /// Gives the variables that a loop has assigned new values at its top.
  std::vector<Join> join_at_top(const Region& loop);
  /// Gives them the values that they had before the branch, for its other side.
  void start_other_side(const Region& branch);
  /// Gives them new values from here on.
  std::vector<Join> close_region(const Region& region);

  // For the back end.

  ValueId new_value() { return ValueId{--last_value_}; }
  Place place_of(int origin) const;
  /// The origins of the inlined calls around an origin, innermost first.
  std::vector<int> callers_of(int origin) const;
  /// Whether every path through the source to the later origin passes the earlier one.
  bool dominates(int earlier, int later) const;
  std::vector<SourceLocation> definitions_of(const std::string& function) const;
  /// Oldest first, without those that others hide.
  std::vector<const Name*> visible_at(const Place& place) const;
  std::optional<ValueId> value_at(int variable, Moment moment) const;
  /// One for all that are known to be equal: a read gives the value that its variable has.
  ValueId canonical(ValueId value) const;
  /// For a variable that calls can change, whose history therefore has gaps.
  void forget_history(int variable) { histories_.erase(variable); }

 private:
  struct Alias {
    int variable = 0;
    Moment moment = 0;
  };

  std::vector<int> assigned_in(const Region& region);
  std::vector<Join> join(const Region& region, Moment moment);
  void close_places(const Region& region);

  Moment now_ = 0;
  Nesting nesting_;
  int statements_ = 0;
  int last_value_ = 0;

  std::vector<Name> names_;
  std::vector<Name> names_throughout_;
  std::map<std::string, std::vector<SourceLocation>> functions_;
  std::vector<std::size_t> open_names_;
  /// By origin.
  std::vector<Place> places_;
  std::vector<int> open_places_;
  /// The first origin of each statement.
  std::map<int, int> starts_;
  std::map<int, std::map<Moment, ValueId>> histories_;
  /// The variables of the assignments so far, in order.
  std::vector<int> assigned_;
  /// These are looked up late, because a loop's joins are known only at its end.
  std::map<ValueId, Alias> aliases_;
};

}  // namespace wse::compiler
