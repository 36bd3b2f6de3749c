#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/image/executable.hpp"
#include "models/pe/core_state.hpp"

namespace wse {

/// A name of the source, and what it stands for at some instruction.
struct SourceVariable {
  /// The core does not hold the value, nor anything that it follows from.
  struct OptimisedOut {};

  std::string name;
  /// Nothing for a real constant, which takes the type of what it meets.
  std::optional<ElementType> type;
  /// A number, or elements in memory.
  std::variant<OptimisedOut, double, Symbol> value;
  /// Whether the bits of an integer stand for a number without a sign.
  bool is_unsigned = false;
};

/// What a compiler tells a debugger about the code that it has made.
class DebugInfo {
 public:
  virtual ~DebugInfo() = default;

  /// Whether this instruction is the first of its statement and line. A statement's instructions
  /// lie scattered, and only one of them is, each time that it runs.
  virtual bool starts_statement(Address pc) const = 0;
  /// The lines of inlined calls that start here, and have no instruction of their own.
  virtual std::vector<SourceLocation> calls_starting(Address pc) const = 0;
  /// The lines of the inlined calls around the instruction, innermost first.
  virtual std::vector<SourceLocation> inlined_at(Address pc) const = 0;
  /// Of the functions with this name that the code was made from, inlined or not.
  virtual std::vector<SourceLocation> definitions_of(const std::string& function) const = 0;
  /// The names that the source can use where the core's next instruction comes from, oldest first.
  /// Each has the value that it has at that place in the source, in that round of its loops.
  virtual std::vector<SourceVariable> variables(const CoreState& core) const = 0;
};

}  // namespace wse
