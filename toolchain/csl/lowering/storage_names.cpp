// The part of `Storage` that tells a debugger what the names of the source stand for.

#include "toolchain/csl/lowering/storage.hpp"

namespace wse::csl {
namespace {

using compiler::SourceNames;

/// The type itself, or that of an array's elements. Null if a debugger cannot show it.
const Type* shown_scalar(const Type* type) {
  const Type* scalar = type->is(Type::Kind::array) ? type->element : type;
  const bool is_shown = !scalar->is_comptime_only && (scalar->bits == 16 || scalar->bits == 32) &&
                        !scalar->is(Type::Kind::pointer);
  return is_shown ? scalar : nullptr;
}

bool is_unsigned(const Type* scalar) {
  return scalar->is(Type::Kind::integer) && !scalar->is_signed;
}

}  // namespace

void Storage::publish(const std::shared_ptr<Object>& local) {
  const Type* type = local->type;
  const Type* scalar = shown_scalar(type);
  if (scalar == nullptr) {
    return;
  }
  const auto define = [&](SourceNames::Binding binding) {
    code_.module().names.define(local->name, std::move(binding), false, is_unsigned(scalar));
  };
  if (is_in_registers({local})) {
    define(SourceNames::OfVariable{variable_at({local}, slots_of(type)[0])});
  } else if (local->kind == Object::Kind::variable) {
    define(SourceNames::OfElements{stored_type(scalar), array_of(local), code_.integer(0),
                                   type->extents});
  } else if (local->kind == Object::Kind::constant && type == scalar &&
             !type->is(Type::Kind::handle)) {
    define(node_of(code_, local->value));
  }
}

void Storage::publish_global(const std::shared_ptr<Object>& global) {
  SourceNames& names = code_.module().names;
  const Value& value = global->value;
  const Type* scalar = shown_scalar(global->type);
  if (const auto array = arrays_.find(global); array != arrays_.end() && scalar != nullptr) {
    names.define_throughout(global->name,
                            SourceNames::OfElements{stored_type(scalar), array->second,
                                                    code_.integer(0), global->type->extents},
                            is_unsigned(scalar));
  } else if (global->kind == Object::Kind::constant) {
    if (const auto* integer = value.as<BigInteger>()) {
      names.define_throughout(global->name, integer->convert_to<double>(), false);
    } else if (value.as<double>() != nullptr || value.as<RealBits>() != nullptr) {
      names.define_throughout(global->name, value.real(), false);
    }
  }
}

}  // namespace wse::csl
