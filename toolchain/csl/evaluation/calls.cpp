// Calls. A function's body is evaluated in place at compile time and where it is inlined. Otherwise
// it becomes a function of the IR, once for each combination of types, `comptime` arguments and
// shapes of DSDs.

#include <fmt/core.h>

#include <algorithm>

#include "models/support/quantity.hpp"
#include "toolchain/csl/evaluation/evaluator.hpp"
#include "toolchain/ir/recursion.hpp"

namespace wse::csl {
namespace {

/// A body of at most so many tokens takes little more room than its call would.
constexpr int largest_inlined_body = 48;

bool is_void(const Type* type) {
  return type == types::nothing();
}

std::vector<ElementType> slots_for(const Type* type) {
  std::vector<ElementType> slots;
  Storage::append_slots(type, slots);
  return slots;
}

/// An operation on a DSD is far cheaper if these fields are known.
bool is_part_of_shape(const Type* dsd, int field) {
  if (dsd->is_fabric_dsd()) {
    return field == number(FabricField::endpoint);
  }
  return field != number(MemoryField::base) &&
         (field != number(MemoryField::extent) || dsd->is(Tag::mem4d_dsd));
}

/// The argument, with `pass(part)` for each part of it that the function gets at run time.
template <class Pass>
Value map_passed(const syntax::Parameter& parameter, Value argument, const Pass& pass) {
  const Type* type = argument.type;
  if (parameter.is_comptime || type->is_comptime_only) {
    return argument;
  }
  if (!type->is_dsd()) {
    return pass(argument);
  }
  for (int field = 0; field < type->part_count(); ++field) {
    if (!is_part_of_shape(type, field) || !argument.part(field).is_known()) {
      argument = argument.with_part(field, pass(argument.part(field)));
    }
  }
  return argument;
}

}  // namespace

Value Evaluator::placeholder(const Type* type) {
  if (type->is_comptime_only) {
    return zero_of(type);
  }
  std::vector<NodeId> nodes;
  for (const ElementType slot : slots_for(type)) {
    nodes.push_back(code().graph().input(slot));
  }
  std::span<const NodeId> rest = nodes;
  return lowering_->storage.take_value(type, rest);
}

/// A function is generic if the type of a parameter, or of its result, may depend on an argument.
Value Evaluator::function_value(const Closure& closure) {
  const syntax::Function& node = closure.syntax();
  std::vector<const Type*> parameters;
  for (const syntax::Parameter& parameter : node.parameters) {
    const Type* type = parameter.type != nullptr && !parameter.is_comptime
                           ? evaluate_type(*parameter.type)
                           : nullptr;
    if (type == nullptr || type->is(Type::Kind::type)) {
      return {types().function({}, nullptr, false), closure};
    }
    parameters.push_back(type);
    bind(parameter.name, placeholder(type));
  }
  // Such a function can only be evaluated at compile time, where its arguments are known.
  const bool may_use_arguments = node.result->as<syntax::Name>() == nullptr &&
                                 std::ranges::any_of(parameters, &Type::is_comptime_only);
  return {may_use_arguments
              ? types().function({}, nullptr, false)
              : types().function(parameters, evaluate_type(*node.result), node.is_task),
          closure};
}

Value Evaluator::evaluate(const syntax::Call& node, const Type* /*expected*/) {
  const Value callee = evaluate(*node.callee);
  const Type* type = callee.type->is_function_pointer() ? callee.type->element : callee.type;
  if (!type->is(Type::Kind::function)) {
    throw Refusal(fmt::format("cannot call a value of type '{}'", to_string(type)));
  }
  const auto* closure = callee.as<Closure>();
  std::vector<Value> arguments;
  for (std::size_t i = 0; i < node.arguments.size(); ++i) {
    const Expression& argument = *node.arguments[i];
    const bool is_comptime_parameter = closure != nullptr &&
                                       i < closure->syntax().parameters.size() &&
                                       closure->syntax().parameters[i].is_comptime;
    if (i < type->fields.size()) {
      arguments.push_back(evaluate_as(argument, type->fields[i].type));
    } else {
      arguments.push_back(is_comptime_parameter ? evaluate_known(argument) : evaluate(argument));
    }
    if (arguments.back().is_noreturn()) {
      return arguments.back();
    }
  }
  return call(callee, arguments);
}

const Type* Evaluator::enter(const Closure& callee, const std::vector<Value>& arguments) {
  const syntax::Function& node = callee.syntax();
  if (arguments.size() != node.parameters.size()) {
    throw Refusal(fmt::format("'{}' takes {}, not {}", node.name,
                              quantity(std::ssize(node.parameters), "argument"), arguments.size()));
  }
  count_step();
  frames_.push_back({callee.module, purpose(), is_comptime(), callee, location_});
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const syntax::Parameter& parameter = node.parameters[i];
    bind(parameter.name, parameter.type != nullptr
                             ? coerce(arguments[i], evaluate_type(*parameter.type))
                             : arguments[i]);
    if (parameter.is_comptime && !arguments[i].is_known()) {
      throw Refusal(
          fmt::format("the argument for '{}' must be known at compile time", parameter.name));
    }
  }
  return evaluate_type(*node.result);
}

Value Evaluator::run_body(const Type* result) {
  const syntax::Function& node = frame().function->syntax();
  const auto run = [&] {
    publish(frame().locals.size());
    Value end = execute(*node.body);
    if (!end.is_noreturn() && !is_void(result)) {
      refuse_at(frame().function->definition->location,
                fmt::format("'{}' can reach its end without returning a value", node.name));
    }
    return end;
  };
  if (!is_comptime()) {
    code().module().names.define_function(node.name,
                                          frame().function->definition->location.where());
  }
  const auto caller = code().module().names.enter_call();
  Value value = in_scope([&] { return with_target(Target::Kind::function, {}, result, run); });
  code().module().names.leave(caller);
  return value;
}

Value Evaluator::expand(const Value& function, const std::vector<Value>& arguments) {
  Value value = run_body(enter(*function.as<Closure>(), arguments));
  frames_.pop_back();
  return value;
}

int Evaluator::calls_under_way(const Closure& callee) const {
  return static_cast<int>(std::ranges::count_if(
      frames_, [&](const Frame& outer) { return outer.function == callee && !outer.is_comptime; }));
}

Value Evaluator::call(const Value& function, const std::vector<Value>& arguments) {
  const auto* callee = function.as<Closure>();
  if (callee == nullptr) {
    return call_through_pointer(function, arguments);
  }
  const syntax::Function& node = callee->syntax();

  const Type* result = enter(*callee, arguments);
  const std::vector<std::shared_ptr<Object>>& parameters = frame().locals;
  const bool must_be_known = result->is_comptime_only && !is_void(result);
  const auto is_partly_known = [](const std::shared_ptr<Object>& parameter) {
    return parameter->type->is_comptime_only && !parameter->value.is_known();
  };
  Value value;
  if (is_comptime() || (must_be_known && std::ranges::all_of(arguments, &Value::is_known))) {
    value = in_mode(true, [&] { return run_body(result); });
  } else if (needs_only_type_ && !must_be_known && !node.is_inline) {
    value = placeholder(result);
  } else if (node.is_inline || must_be_known || std::ranges::any_of(parameters, is_partly_known)) {
    value = run_body(result);
  } else if (node.size <= largest_inlined_body && !node.is_noinline &&
             calls_under_way(*callee) == 1) {
    // The program did not ask for this, so its numbers must not become known to the checks.
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      Value& argument = parameters[i]->value;
      if (argument.type->is_number() && !argument.type->is_comptime_only &&
          !node.parameters[i].is_comptime) {
        argument.data = nodes_of(code(), argument);
      }
    }
    value = run_body(result);
  } else {
    value = call_instance(result);
  }
  frames_.pop_back();
  locate(location_);
  return value;
}

Value Evaluator::call_instance(const Type* result) {
  const Closure callee = *frame().function;
  Storage& storage = lowering_->storage;
  std::string key = key_of({types::nothing(), callee});
  std::vector<ElementType> slots;
  std::vector<NodeId> nodes;
  const auto pass = [&](const Value& part) {
    Storage::append_slots(part.type, slots);
    storage.append_nodes(part, nodes);
    return make_type(part.type);
  };
  for (std::size_t i = 0; i < frame().locals.size(); ++i) {
    key += key_of(map_passed(callee.syntax().parameters[i], frame().locals[i]->value, pass));
  }
  const auto [place, is_new] = instances_.try_emplace(key, Instance{.function = callee});
  Instance& instance = place->second;
  if (is_new) {
    build_instance(instance, result, slots);
  }
  const bool returns_node = !is_void(result) && !instance.result;
  const std::optional<NodeId> returned =
      instance.number != compiler::none
          ? code().builder().call(instance.number, std::move(nodes))
          : code().builder().call_unfinished(
                instance.depth, std::move(nodes),
                returns_node ? std::optional(slots_for(result)[0]) : std::nullopt);
  if (!returned) {
    return instance.result ? storage.snapshot(storage.load(*instance.result)) : Value{};
  }
  std::span<const NodeId> only(&*returned, 1);
  return storage.take_value(result, only);
}

void Evaluator::build_instance(Instance& instance, const Type* result,
                               const std::vector<ElementType>& slots) {
  const Location call_site = location_;
  const Closure callee = instance.function;
  Storage& storage = lowering_->storage;
  if (!is_void(result) && (result->holds_array || slots_for(result).size() != 1)) {
    instance.result = Storage::temporary(result, true);
  }
  const auto body = [&](std::span<const NodeId> nodes) -> std::optional<NodeId> {
    instance.depth = code().builder().depth();
    for (std::size_t i = 0; i < callee.syntax().parameters.size(); ++i) {
      Value& argument = frame().locals[i]->value;
      argument = map_passed(callee.syntax().parameters[i], argument, [&](const Value& part) {
        return storage.take_value(part.type, nodes);
      });
    }
    Value value = run_body(result);
    value = value.is_noreturn() ? zero_of(result) : value;
    if (instance.result) {
      storage.store(*instance.result, value);
    }
    std::vector<NodeId> returned;
    if (!is_void(result) && !instance.result) {
      storage.append_nodes(value, returned);
    }
    return returned.empty() ? std::nullopt : std::optional(returned[0]);
  };
  const auto caller = code().module().names.enter_out_of_line();
  locate(callee.definition->location);
  const std::vector<std::string> callers_locals = std::exchange(storage.locals_in_memory(), {});
  instance.number = code().builder().function(std::string(callee.syntax().name), slots, body);
  if (!storage.locals_in_memory().empty()) {
    instance.local_in_memory = storage.locals_in_memory().front();
  }
  storage.locals_in_memory() = callers_locals;
  code().module().names.leave(caller);
  locate(call_site);
}

void Evaluator::finish_round() {
  publish_globals();
  compiler::mark_recursive_functions(code().module());
  for (const auto& [key, instance] : instances_) {
    if (!instance.local_in_memory || !code().module().functions[instance.number].is_recursive) {
      continue;
    }
    // Which functions a pointer reaches is only a guess, so this one may never recur.
    if (has_recursion_by_pointer_) {
      facts_.forbids_recursion_by_pointer = true;
      return;
    }
    const std::string& local = *instance.local_in_memory;
    refuse_at(
        instance.function.definition->location,
        fmt::format(
            "recursion is not supported in '{}', since {} is an array or has its address taken",
            instance.function.syntax().name,
            local.empty() ? "one of its values" : fmt::format("'{}'", local)));
  }
}

/// The machine's `call` takes no register, and the back end must know each callee anyway. So this
/// branches over the functions of that type whose address the program takes.
Value Evaluator::call_through_pointer(const Value& pointer, const std::vector<Value>& arguments) {
  if (is_comptime()) {
    throw Refusal("this pointer points to no function");
  }
  const Type* type = pointer.type->element;
  Choice choice{node_of(code(), pointer)};
  for (std::size_t i = 0; i < facts_.pointed_functions.size(); ++i) {
    const auto& [callee, its_type] = facts_.pointed_functions[i];
    const bool recurs = calls_under_way(callee) > 0;
    if (its_type == type && !(recurs && facts_.forbids_recursion_by_pointer)) {
      choice.candidates.push_back(i + 1);
      has_recursion_by_pointer_ = has_recursion_by_pointer_ || recurs;
    }
  }
  Merge merge(*lowering_, type->element);
  ++control_depth_;
  code().dispatch(choice, [&](Word chosen) {
    if (std::ranges::count(choice.candidates, chosen) == 0) {
      return code().trap();
    }
    merge.add(call({type, facts_.pointed_functions[chosen - 1].first}, arguments));
  });
  --control_depth_;
  const Value value = merge.finish();
  return value.is_noreturn() ? zero_of(type->element) : value;
}

Value Evaluator::call_library(const std::string& library, std::string_view function,
                              const std::vector<Value>& arguments) {
  return call(load(global(shared_module(library), function)), arguments);
}

}  // namespace wse::csl
