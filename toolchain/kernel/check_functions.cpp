#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "models/image/elements.hpp"
#include "toolchain/kernel/checker.hpp"
#include "toolchain/kernel/limits.hpp"

namespace wse::compiler::kernel {

Checker::Meaning Checker::call_function(const Syntax& syntax, const FunctionName& function) {
  const std::vector<Syntax>& parameters = function.syntax->parts[0].parts;
  check_argument_count(syntax, parameters.size());
  std::vector<Meaning> arguments;
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const Syntax& type = parameters[i].parts[0];
    const Syntax& argument = syntax.parts[i];
    arguments.push_back(type.is_absent() ? fetch(meaning(argument))
                                         : annotated(type, compound(argument), argument.token));
  }
  std::optional<Value> result;
  if (function.is_of_library) {
    result = call_library(syntax.token, *function.syntax, arguments);
  } else if (function.syntax->form == Syntax::Form::noinline_function) {
    result = call_out_of_line(syntax.token, function, arguments);
  } else {
    result = function_body(syntax.token, function, arguments);
  }
  locate(syntax.token);
  return result ? *result : Meaning{};
}

std::optional<Value> Checker::call_library(const Token& call, const Syntax& function,
                                           const std::vector<Meaning>& arguments) {
  const FunctionName with_callers_permissions{&function, graph_.fast_math()};
  if (library_call_) {
    return function_body(call, with_callers_permissions, arguments);
  }
  library_call_ = call;
  try {
    std::optional<Value> result = function_body(call, with_callers_permissions, arguments);
    library_call_.reset();
    return result;
  } catch (const Refusal& refusal) {
    refuse(call, fmt::format("in '{}': {}", call.text, refusal.cause()));
  }
}

std::optional<Value> Checker::function_body(const Token& call, const FunctionName& function,
                                            const std::vector<Meaning>& arguments) {
  const Syntax& declaration = *function.syntax;
  enter_call(call);
  Activation caller = std::exchange(activation_, {.function = &declaration});
  const std::optional<SourceNames::Nesting> outer =
      library_call_ ? std::nullopt : std::optional(module_.names.enter_call());
  if (!library_call_) {
    module_.names.define_function(declaration.token.text, declaration.token.where());
  }
  const std::size_t scope = open_scope({});
  const FastMath fast_math = graph_.fast_math();
  graph_.set_fast_math(function.fast_math);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Token& name = declaration.parts[0].parts[i].token;
    const auto* value = std::get_if<Value>(&arguments[i]);
    define(name, value != nullptr ? with_name(std::string(name.text), *value, /*is_printed=*/false)
                                  : arguments[i]);
  }
  bool reaches_end = false;
  builder_.block([&](int label) {
    activation_.label = label;
    statements(declaration.parts[2]);
    reaches_end = builder_.is_reachable() && !activation_.has_returned;
  });
  graph_.set_fast_math(fast_math);
  close_scope(scope);
  if (outer) {
    module_.names.leave(*outer);
  }
  const Activation callee = std::exchange(activation_, std::move(caller));
  --call_depth_;

  const Syntax& result_type = declaration.parts[1];
  if (reaches_end && callee.gives_value.value_or(!result_type.is_absent())) {
    refuse(declaration.token, "this function ends without a 'return'");
  }
  if (callee.returns_early) {
    places_.forget_variables();
  }
  if (callee.result_variables) {
    locate(declaration.token);
    return std::get<Value>(fetch(*callee.result_variables));
  }
  if (callee.result) {
    return annotated(result_type, *callee.result, declaration.token);
  }
  return std::nullopt;
}

void Checker::give_result(const Syntax& syntax) {
  const Token& keyword = syntax.token;
  if (activation_.function == nullptr) {
    refuse(keyword, "'return' belongs in a function");
  }
  const Syntax& result_type = activation_.function->parts[1];
  const bool gives_value = !syntax.parts[0].is_absent();
  if (!gives_value && !result_type.is_absent()) {
    refuse(keyword, fmt::format("this function must return an {}", result_type.token.text));
  }
  if (activation_.gives_value.value_or(gives_value) != gives_value) {
    refuse(keyword, "either every 'return' of a function has a value, or none has");
  }
  activation_.gives_value = gives_value;
  const std::optional<Value> result =
      gives_value ? std::optional(compound(syntax.parts[0])) : std::nullopt;
  if (activation_.control_depth == 0 && !activation_.returns_early) {
    activation_.has_returned = true;
    activation_.result = result;
    return;
  }

  activation_.returns_early = true;
  locate(keyword);
  if (result) {
    const Value typed = annotated(result_type, *result, keyword);
    if (!activation_.result_variables) {
      activation_.result_variables = add_variables("result", typed, /*is_global=*/false);
    }
    write(*activation_.result_variables, typed, keyword);
  }
  builder_.exit(activation_.label);
}

std::optional<Value> Checker::call_out_of_line(const Token& call, const FunctionName& function,
                                               const std::vector<Meaning>& arguments) {
  // A socket or a function is not passed, but is a part of the signature.
  locate(call);
  std::vector<NodeId> passed;
  std::vector<Formula> sources;
  for (const Meaning& argument : arguments) {
    if (const auto* value = std::get_if<Value>(&argument)) {
      for (const Formula part : value->leaves()) {
        passed.push_back(arithmetic_.typed(part->value, call));
        sources.push_back(part);
      }
    } else if (const auto* slice = std::get_if<Slice>(&argument)) {
      passed.push_back(builder_.address(slice->buffer, slice->offset));
    }
  }
  if (std::max(arguments.size(), passed.size()) > max_parameters) {
    refuse(function.syntax->token,
           fmt::format("a noinline function has at most {} parameters", max_parameters));
  }
  const std::pair key{function.syntax, signature_of(arguments)};
  if (!out_of_line_.contains(key)) {
    std::vector<ElementType> types(passed.size());
    std::ranges::transform(passed, types.begin(), [this](NodeId id) { return graph_[id].type; });
    out_of_line_.emplace(key, add_function(call, function, arguments, types));
  }
  const OutOfLine& callee = out_of_line_.at(key);
  locate(call);
  const std::optional<NodeId> returned = builder_.call(callee.function, std::move(passed));
  const Formula inputs = places_.note_call(std::move(sources));
  if (!callee.result) {
    return std::nullopt;
  }
  const std::vector<int> variables =
      callee.result_variables ? callee.result_variables->leaves() : std::vector<int>{};
  auto variable = variables.begin();
  return callee.result->map_labelled(std::string(call.text), [&](Formula part, std::string label) {
    return formulas_.opaque(returned ? *returned : builder_.read(*variable++), std::move(label),
                            {inputs, part});
  });
}

std::string Checker::signature_of(const std::vector<Meaning>& arguments) const {
  std::string signature;
  for (const Meaning& argument : arguments) {
    if (const auto* value = std::get_if<Value>(&argument)) {
      value->map_labelled({}, [&](Formula part, const std::string& label) {
        signature += fmt::format("{} {} ", label, name_of(formulas_.type_of(part)));
        return part;
      });
    } else if (const auto* slice = std::get_if<Slice>(&argument)) {
      signature +=
          fmt::format("{}[{}]", name_of(slice->buffer.type), fmt::join(slice->extents, "]["));
    } else if (const auto* channel = std::get_if<ChannelName>(&argument)) {
      signature += "socket " + module_.channels[channel->id].name;
    } else if (const auto* function = std::get_if<FunctionName>(&argument)) {
      signature += fmt::format("function {}", function->syntax->token.text);
    }
    signature += ',';
  }
  return signature;
}

Checker::OutOfLine Checker::add_function(const Token& call, const FunctionName& function,
                                         std::vector<Meaning> arguments,
                                         const std::vector<ElementType>& types) {
  const Token& name = function.syntax->token;
  OutOfLine added;
  const auto body = [&](const std::vector<NodeId>& parameters) -> std::optional<NodeId> {
    auto parameter = parameters.begin();
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (auto* value = std::get_if<Value>(&arguments[i])) {
        *value = value->map([&](Formula /*passed*/) { return formulas_.opaque(*parameter++); });
      } else if (auto* slice = std::get_if<Slice>(&arguments[i])) {
        slice->buffer = {slice->buffer.type, none, *parameter++};
        slice->offset = graph_.integer(0);
        slice->name = function.syntax->parts[0].parts[i].token.text;
        slice->indices.clear();
      }
    }
    const bool was_out_of_line = std::exchange(is_out_of_line_, true);
    places_.enter_function();
    added.result = function_body(call, function, arguments);
    places_.leave_function();
    is_out_of_line_ = was_out_of_line;
    if (added.result && added.result->shape == Shape::scalar) {
      return arithmetic_.typed(added.result->leaf->value, name);
    }
    if (added.result) {
      added.result_variables = add_variables("result", *added.result, /*is_global=*/true);
      write(*added.result_variables, *added.result, name);
    }
    return std::nullopt;
  };
  const SourceNames::Nesting outer = module_.names.enter_out_of_line();
  locate(name);
  added.function = builder_.function(std::string(name.text), types, body);
  module_.names.leave(outer);
  return added;
}

}  // namespace wse::compiler::kernel
