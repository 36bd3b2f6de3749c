#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "toolchain/csl/evaluation/merge.hpp"
#include "toolchain/csl/evaluation/session.hpp"
#include "toolchain/csl/values/module.hpp"

namespace wse::csl {

class Evaluator;

/// Evaluates a call of a builtin.
using BuiltinHandler = Value (*)(Evaluator&, const syntax::BuiltinCall&);

/// Checks types, evaluates what is known and emits code for the rest, in one walk over the tree.
///
/// The same walk serves compile time and run time. In a `comptime` context every value is known, so
/// nothing is emitted. Elsewhere a value that is not known is a node of the IR. A branch whose
/// condition is known is dropped unchecked, and a global or a function is looked at only when it is
/// first needed.
///
/// A `Refusal` need not say where it arose. The evaluator stays as it was when one is thrown, and
/// `explain` adds the place, the calls and the imports.
class Evaluator {
 public:
  /// What the outermost evaluation is for. Each builtin is allowed in some of these.
  enum class Purpose : std::uint8_t { initializer, layout, setup, function };

  /// `start` is blamed for what no expression is.
  Evaluator(Session& session, BuiltinHandler builtins, const Location& start);

  Session& session() { return session_; }
  TypeTable& types() { return session_.types; }
  TileSetup& setup() { return setup_; }
  Facts& facts() { return facts_; }
  Lowering& lowering() { return *lowering_; }
  Emitter& code() { return lowering_->code; }

  const Location& location() const { return location_; }
  /// Blames this place from now on, and gives the code that follows its line.
  void locate(const Location& location);
  bool is_comptime() const { return frames_.back().is_comptime; }
  /// Whether a known value differs between PEs, and is used in code that they can then still share.
  bool is_best_read_at_run_time(const Value& value) const {
    return value.as<Derived>() != nullptr && !is_comptime();
  }
  Purpose purpose() const { return frames_.back().purpose; }
  /// Whether all this has been evaluated before, in an earlier round.
  bool is_repeating() const { return rounds_ > 1 && purpose() == Purpose::function; }
  /// Starts the count of steps again, at something that a program can do only so often.
  void note_progress() { steps_ = 0; }
  Refusal explain(const Refusal& refusal) const;

  // Modules
  ModuleInstance& instantiate_root(const SourceFile& file, const Value& arguments);
  ModuleInstance& import_module(const std::string& path, const Value& arguments);
  /// The one instance of a library that all its users in this program share.
  ModuleInstance& shared_module(const std::string& name);
  Place global(ModuleInstance& module, std::string_view name);
  /// The module that the present expression is in.
  ModuleInstance& module() { return *frames_.back().module; }
  /// Those of a module's imports come before it.
  const std::vector<ModuleInstance*>& modules() const { return modules_; }
  void run_block(ModuleInstance& module, const Expression& block, Purpose purpose);
  void run_comptime_blocks();
  /// The name by which an `export` or `extern` global is known outside its module.
  std::string link_name_of(ModuleInstance& module, const SourceFile::Global& global);

  /// Throws away the IR, and starts it again with the facts that are known by now.
  void start_round(const std::string& program_name);
  /// Marks the recursive functions, once the round has added all.
  void finish_round();
  /// Adds a function at which the core starts. `body` gets the wavelet, if it takes one.
  int add_task(const std::string& name, bool takes_wavelet,
               const std::function<void(std::optional<NodeId>)>& body);

  // Expressions. The `expected` type is only a hint, for values that have no type of their own.
  Value evaluate(const Expression& expression, const Type* expected = nullptr);
  Value evaluate_as(const Expression& expression, const Type* type);
  Value evaluate_known(const Expression& expression, const Type* expected = nullptr);
  const Type* evaluate_type(const Expression& expression);
  /// What has no place of its own gets a nameless constant.
  Place evaluate_place(const Expression& expression);
  /// The expression has no effect.
  const Type* type_of(const Expression& expression);

  Value load(const Place& place);
  void store(const Place& place, const Value& value);
  Place member(const Place& base, std::string_view name);
  Value address_of(const Place& place);
  Value coerce(const Value& value, const Type* to);
  /// `@as`
  Value convert(const Value& value, const Type* to);
  Value apply(BinaryOp op, const Value& a, const Value& b, const Type* expected = nullptr);

  Value call(const Value& function, const std::vector<Value>& arguments);
  Value call_library(const std::string& library, std::string_view function,
                     const std::vector<Value>& arguments);
  /// Puts a function's or a task's body in the present function.
  Value expand(const Value& function, const std::vector<Value>& arguments);
  /// A run-time loop, whose body gets the counter.
  void counted_loop(NodeId count, const std::function<void(NodeId)>& body);

 private:
  /// What a `break`, a `continue` or a `return` goes to the end of.
  struct Target {
    enum class Kind : std::uint8_t { block, loop, round, function };

    Kind kind{};
    std::string_view label;
    const Type* expected = nullptr;
    int control_depth = 0;
    int ir_label = 0;
    /// Once a jump to it has depended on a run-time condition.
    std::optional<Merge> exits;
    /// What a jump that is sure to be taken has brought.
    Value value;
  };

  /// A call, or the evaluation of a global or of a top-level block.
  struct Frame {
    ModuleInstance* module = nullptr;
    Purpose purpose{};
    bool is_comptime = false;
    /// For a call.
    std::optional<Closure> function;
    Location entered_from;
    std::vector<std::shared_ptr<Object>> locals;
    std::vector<Target*> targets;
  };

  /// A function of the IR: one for each combination of types and `comptime` arguments.
  struct Instance {
    /// `none` while its body is being evaluated.
    int number = compiler::none;
    /// The builder's, until then.
    int depth = 0;
    /// Where it leaves a result that is more than one node.
    std::optional<Place> result;
    Closure function;
    /// The name of one, if it has any.
    std::optional<std::string> local_in_memory;
  };

  /// Counts a level of nesting, and blames the expression while it is evaluated.
  template <class Evaluate>
  auto nested(const Expression& expression, const Evaluate& evaluate_it) {
    const Location outer = std::exchange(location_, expression.location);
    descend();
    auto result = evaluate_it();
    --depth_;
    location_ = outer;
    return result;
  }
  /// Only a refusal leaves the mode changed.
  template <class Evaluate>
  auto in_mode(bool is_comptime, const Evaluate& evaluate_it) {
    const bool before = std::exchange(frames_.back().is_comptime, is_comptime);
    auto result = evaluate_it();
    frames_.back().is_comptime = before;
    return result;
  }
  /// The locals that are declared inside end with it.
  template <class Evaluate>
  auto in_scope(const Evaluate& evaluate_it) {
    const std::size_t outer = frame().locals.size();
    const std::size_t outer_names = code().module().names.open_scope();
    auto result = evaluate_it();
    code().module().names.close_scope(outer_names);
    frame().locals.resize(outer);
    return result;
  }
  std::unique_ptr<Lowering> make_lowering(const std::string& program_name);
  void descend();
  void count_step();
  Frame& frame() { return frames_.back(); }

  // modules.cpp
  std::unique_ptr<ModuleInstance> instantiate(const SourceFile& file, const Value& arguments,
                                              std::string prefix, const ModuleInstance* importer);
  void take_effect(ModuleInstance& module);
  std::shared_ptr<Object> define_global(ModuleInstance& module, ModuleInstance::Global& global);
  Object define(const Expression& definition, const std::optional<Value>& argument);

  // linkage.cpp
  std::shared_ptr<Object> resolve_extern(ModuleInstance& module, const SourceFile::Global& global);

  // places.cpp
  Place find(std::string_view name);
  Place index(const syntax::Index& node);
  static Place dereference(const Value& pointer);
  Place indexed(const Place& array, const std::vector<Value>& indices);

  // expressions.cpp and aggregates.cpp
  Value evaluate(const syntax::Literal& node, const Type* expected);
  Value evaluate(const syntax::Unary& node, const Type* expected);
  Value evaluate(const syntax::Binary& node, const Type* expected);
  Value evaluate(const syntax::Logical& node, const Type* expected);
  Value evaluate(const syntax::Assignment& node, const Type* expected);
  Value evaluate(const syntax::Initializer& node, const Type* expected);
  Value evaluate(const syntax::TensorAccess& node, const Type* expected);
  Value evaluate(const syntax::Comptime& node, const Type* expected);
  Value evaluate(const syntax::ArrayType& node, const Type* expected);
  Value evaluate(const syntax::PointerType& node, const Type* expected);
  Value evaluate(const syntax::Function& node, const Type* expected);
  Value struct_type(const Expression& expression);
  Value enum_type(const Expression& expression);
  Value apply_shift(BinaryOp op, Value a, const Value& count, const Type* expected);
  Value fill(const Type* type, const syntax::Initializer& node);

  // statements.cpp and loops.cpp
  Value evaluate(const syntax::Block& node, const Type* expected);
  Value evaluate(const syntax::If& node, const Type* expected);
  Value evaluate(const syntax::Switch& node, const Type* expected);
  Value evaluate(const syntax::Jump& node, const Type* expected);
  Value evaluate(const syntax::While& node, const Type* expected);
  Value evaluate(const syntax::For& node, const Type* expected);
  Value declare(const Expression& definition);
  void bind(std::string_view name, Value value);
  /// Shows the debugger the newest locals.
  void publish(std::size_t count);
  void publish_globals();
  Value execute(const Expression& statement);
  /// Nothing if only the PE can tell.
  std::optional<bool> truth_of(const Value& condition);
  /// Takes one path if the condition is known, and else emits both.
  Value branch(const Value& condition, const std::function<Value()>& then,
               const std::function<Value()>& otherwise, const Type* expected);
  Value choose(const syntax::Switch& node, const Value& subject, std::size_t first,
               const Type* expected);
  Value with_target(Target::Kind kind, std::string_view label, const Type* expected,
                    const std::function<Value()>& body);
  Target& target_of(const syntax::Jump& node);
  Value run_round(std::string_view label, const Expression& body);
  Value unroll(const syntax::While& node);
  Value emit_loop(const syntax::While& node);
  bool emit_counting_loop(const syntax::While& node);
  bool is_invariant(const Expression& expression);
  Value run_round(const syntax::For& node, Value element, Value index);
  Value unroll(const syntax::For& node, const Place& sequence);
  void emit_loop(const syntax::For& node, const Place& sequence);
  void count_unrolled(std::int64_t round);

  // calls.cpp
  Value evaluate(const syntax::Call& node, const Type* expected);
  Value function_value(const Closure& closure);
  /// Opens the callee's frame with its parameters, and gives the type of its result.
  const Type* enter(const Closure& callee, const std::vector<Value>& arguments);
  Value run_body(const Type* result);
  Value call_instance(const Type* result);
  void build_instance(Instance& instance, const Type* result,
                      const std::vector<ElementType>& slots);
  Value call_through_pointer(const Value& pointer, const std::vector<Value>& arguments);
  int calls_under_way(const Closure& callee) const;
  /// A run-time value that stands for any of its type.
  Value placeholder(const Type* type);

  Session& session_;
  BuiltinHandler builtins_;
  TileSetup setup_;
  Facts facts_;
  std::unique_ptr<Lowering> lowering_;
  int rounds_ = 0;
  std::map<std::string, Instance> instances_;
  bool has_recursion_by_pointer_ = false;

  std::unique_ptr<ModuleInstance> root_;
  std::map<std::string, std::unique_ptr<ModuleInstance>> shared_modules_;
  std::vector<ModuleInstance*> modules_;
  /// How many globals the modules so far have.
  int global_count_ = 0;
  /// The global whose initializer is being evaluated, which gives an import its name.
  std::string defining_;

  std::deque<Frame> frames_;
  Location location_;
  int depth_ = 0;
  std::int64_t steps_ = 0;
  /// The run-time branches and loops around the present expression.
  int control_depth_ = 0;
  /// Where a jump that is sure to be taken is going. Expressions give `noreturn` until it is there.
  Target* jumping_to_ = nullptr;
  /// Inside `@type_of`, calls are not made.
  bool needs_only_type_ = false;
};

}  // namespace wse::csl
