// Imports, and the declarations of globals and locals.

#include <fmt/core.h>

#include <bit>

#include "models/support/spelling.hpp"
#include "toolchain/csl/evaluation/evaluator.hpp"
#include "toolchain/csl/values/fields.hpp"

namespace wse::csl {
namespace {

using DeclarationKind = syntax::Declaration::Kind;

bool is_param(const ModuleInstance::Global& global) {
  const auto* declaration = global.source->definition->as<syntax::Declaration>();
  return declaration != nullptr && declaration->kind == DeclarationKind::param;
}

Object::Kind kind_of_object(DeclarationKind kind) {
  switch (kind) {
    case DeclarationKind::variable:
      return Object::Kind::variable;
    case DeclarationKind::comptime_variable:
      return Object::Kind::comptime_variable;
    case DeclarationKind::constant:
    case DeclarationKind::param:
      break;
  }
  return Object::Kind::constant;
}

}  // namespace

std::unique_ptr<ModuleInstance> Evaluator::instantiate(const SourceFile& file,
                                                       const Value& arguments, std::string prefix,
                                                       const ModuleInstance* importer) {
  if (rounds_ > 0 && !file.comptime_blocks.empty()) {
    throw Refusal("a module with a comptime block must be imported by a global constant");
  }
  if (!arguments.type->is(Type::Kind::structure) ||
      (arguments.type->is_tuple() && arguments.type->part_count() > 0)) {
    throw Refusal(fmt::format("a module's parameters must be a struct with named fields, not '{}'",
                              to_string(arguments.type)));
  }
  count_step();
  auto module = std::make_unique<ModuleInstance>(
      ModuleInstance{&file, std::move(prefix), location_, importer});
  for (const SourceFile::Global& global : file.globals) {
    module->globals[global.name] = {.source = &global, .rank = ++global_count_};
  }
  for (const Type::Field& field : arguments.type->fields) {
    const auto global = module->globals.find(field.name);
    if (global != module->globals.end() && is_param(global->second)) {
      global->second.argument = *arguments.field(field.name);
    } else if (!file.input.name.starts_with('<')) {
      session_.warn(location_, fmt::format("{} has no param '{}'", file.input.name, field.name));
    }
  }
  return module;
}

void Evaluator::take_effect(ModuleInstance& module) {
  for (const SourceFile::Global& source : module.file->globals) {
    if (source.has_effects) {
      global(module, source.name);
    }
  }
  modules_.push_back(&module);
}

ModuleInstance& Evaluator::instantiate_root(const SourceFile& file, const Value& arguments) {
  root_ = instantiate(file, arguments, "", nullptr);
  frames_.front().module = root_.get();
  take_effect(*root_);
  return *root_;
}

ModuleInstance& Evaluator::import_module(const std::string& path, const Value& arguments) {
  ModuleInstance& importer = module();
  std::unique_ptr<ModuleInstance>& imported =
      importer.imports[{location_.line, location_.column, defining_ + path + key_of(arguments)}];
  if (!imported) {
    imported = instantiate(session_.load(path, location_), arguments,
                           defining_.empty() ? "" : defining_ + ".", &importer);
    take_effect(*imported);
  }
  return *imported;
}

ModuleInstance& Evaluator::shared_module(const std::string& name) {
  std::unique_ptr<ModuleInstance>& shared = shared_modules_[name];
  if (!shared) {
    std::string prefix = name.substr(1, name.size() - 2) + ".";
    std::ranges::replace(prefix, '/', '.');
    shared = instantiate(session_.load(name), make_struct(types(), {}), prefix, root_.get());
    take_effect(*shared);
  }
  return *shared;
}

void Evaluator::run_block(ModuleInstance& module, const Expression& block, Purpose purpose) {
  frames_.push_back({&module, purpose, true});
  execute(block);
  frames_.pop_back();
}

void Evaluator::run_comptime_blocks() {
  // A block may import more modules.
  for (std::size_t next = 0; next < modules_.size();) {
    ModuleInstance& module = *modules_[next++];
    for (const Expression* block : module.file->comptime_blocks) {
      run_block(module, *block, Purpose::setup);
    }
  }
}

Place Evaluator::global(ModuleInstance& module, std::string_view name) {
  const auto found = module.globals.find(name);
  if (found == module.globals.end()) {
    const bool is_library = module.file->input.name.starts_with('<');
    throw Refusal(fmt::format("{} has no '{}'{}{}", module.file->input.name, name,
                              is_library ? ", or it is not supported" : "",
                              did_you_mean_key(name, module.globals)));
  }
  ModuleInstance::Global& global = found->second;
  if (!global.object) {
    if (std::exchange(global.is_being_evaluated, true)) {
      throw Refusal(fmt::format("'{}' depends on itself", name));
    }
    global.object = global.source->is_extern ? resolve_extern(module, *global.source)
                                             : define_global(module, global);
  }
  return place_of(global.object);
}

std::shared_ptr<Object> Evaluator::define_global(ModuleInstance& module,
                                                 ModuleInstance::Global& global) {
  const Expression& definition = *global.source->definition;
  const std::string name = module.prefix + std::string(global.source->name);
  const std::string outer_name = std::exchange(defining_, name);
  const bool needed_only_type = std::exchange(needs_only_type_, false);
  frames_.push_back({&module, Purpose::initializer, true});
  Object object = nested(definition, [&] {
    if (definition.as<syntax::Function>() == nullptr) {
      return define(definition, global.argument);
    }
    Value function = function_value({&definition, &module});
    return Object{Object::Kind::constant, "", function.type, function, &definition};
  });
  frames_.pop_back();
  needs_only_type_ = needed_only_type;
  defining_ = outer_name;
  object.name = name;
  object.is_global = true;
  // A program that runs a little past the end of an array then meets only its own data.
  object.rank = definition.location.is_in_library() ? 0 : global.rank;
  return std::make_shared<Object>(std::move(object));
}

Object Evaluator::define(const Expression& definition, const std::optional<Value>& argument) {
  const syntax::Declaration& node = *definition.as<syntax::Declaration>();
  Object object{.kind = kind_of_object(node.kind),
                .name = std::string(node.name),
                .type = node.type != nullptr ? evaluate_type(*node.type) : nullptr,
                .declaration = &definition,
                .control_depth = control_depth_};
  if (node.alignment != nullptr) {
    object.alignment = static_cast<int>(
        integer_in(evaluate_known(*node.alignment), 1, max_memory_bytes, "an alignment"));
    if (!std::has_single_bit<unsigned>(object.alignment)) {
      refuse_at(node.alignment->location, "an alignment must be a power of two");
    }
  }
  if (argument) {
    // The command line has only numbers, also for a bool or an enum.
    const bool is_from_command_line =
        module().file == session_.layout.file && object.type != nullptr;
    object.value = is_from_command_line && !object.type->is_integer()
                       ? convert(*argument, object.type)
                       : *argument;
  } else if (node.value != nullptr) {
    const bool must_be_known = is_comptime() || object.kind == Object::Kind::comptime_variable;
    object.value = in_mode(must_be_known, [&] { return evaluate(*node.value, object.type); });
  } else if (node.kind == DeclarationKind::param) {
    throw Refusal(fmt::format("the param '{}' has been given no value", node.name));
  } else {
    object.value = zero_of(object.type);
    return object;
  }
  if (object.type != nullptr && !object.value.is_noreturn()) {
    object.value = nested(argument ? definition : *node.value,
                          [&] { return coerce(object.value, object.type); });
  }
  if (object.type == nullptr || object.kind == Object::Kind::constant) {
    object.type = object.value.type;
  }
  return object;
}

Value Evaluator::declare(const Expression& definition) {
  const auto object = std::make_shared<Object>(define(definition, std::nullopt));
  if (object->value.is_noreturn()) {
    return object->value;
  }
  if (object->kind == Object::Kind::constant) {
    object->value = lowering_->storage.snapshot(object->value);
  } else if (is_comptime()) {
    object->kind = Object::Kind::comptime_variable;
  } else if (object->kind == Object::Kind::variable) {
    if (object->type->is_comptime_only) {
      throw Refusal(fmt::format("a variable of type '{}' must be 'const' or 'comptime var'",
                                to_string(object->type)));
    }
    if (definition.as<syntax::Declaration>()->value != nullptr || !object->type->holds_array) {
      // Memory is given no first value, since this code runs each time that the declaration does.
      const Value first = object->type->is_dsd() ? object->value : std::exchange(object->value, {});
      store(place_of(object), first);
    }
  }
  frame().locals.push_back(object);
  publish(1);
  return {};
}

void Evaluator::publish(std::size_t count) {
  for (std::size_t i = count; i > 0 && !is_comptime(); --i) {
    lowering_->storage.publish(*(frame().locals.end() - i));
  }
}

void Evaluator::publish_globals() {
  for (const ModuleInstance* each : modules_) {
    for (const auto& [name, global] : each->globals) {
      if (global.object && !each->file->input.name.starts_with('<')) {
        lowering_->storage.publish_global(global.object);
      }
    }
  }
}

void Evaluator::bind(std::string_view name, Value value) {
  const Place place = place_holding(std::move(value));
  place.at.object->name = name;
  frame().locals.push_back(place.at.object);
}

}  // namespace wse::csl
