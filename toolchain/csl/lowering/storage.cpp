#include "toolchain/csl/lowering/storage.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace wse::csl {
namespace {

/// What is larger starts a row of the memory's banks, and what is smaller is packed.
constexpr int largest_packed_bytes = 15;
/// A longer array is filled or copied by a loop.
constexpr int longest_unrolled_copy = 4;

/// The type that a scalar has in memory. A byte is a part of a half word.
ElementType stored_type(const Type* scalar) {
  return scalar->is_real() || scalar->size >= word_bytes ? slots_of(scalar)[0] : ElementType::i16;
}

/// That of the first scalar. Others are reached through a pointer.
ElementType array_type_for(const Type* type) {
  while ((type->has_fields() && !type->fields.empty()) || type->is(Type::Kind::array)) {
    type = type->part_type(0);
  }
  return type->has_fields() ? ElementType::i16 : stored_type(type);
}

bool is_stored_array(const Value& value) {
  return value.type->is(Type::Kind::array) && value.as<Pointer>() != nullptr;
}

}  // namespace

bool Storage::is_in_registers(const Pointer& at) const {
  const Object* object = at.object.get();
  return object != nullptr && object->kind == Object::Kind::variable && !object->is_global &&
         !object->type->holds_array && !code_.facts().addressed.contains(object->declaration);
}

bool Storage::keeps_first_value(const Place& place, int field) const {
  const Object* object = place.at.object.get();
  const Facts& facts = code_.facts();
  return object != nullptr && object->type->is_dsd() && object->type == place.type &&
         object->declaration != nullptr && !facts.addressed.contains(object->declaration) &&
         !facts.varying_fields.contains({object->declaration, field}) &&
         object->value.part(field).is_known();
}

Place Storage::temporary(const Type* type, bool is_shared) {
  return place_of(std::make_shared<Object>(
      Object{.kind = Object::Kind::variable, .type = type, .is_global = is_shared}));
}

int Storage::variable_at(const Pointer& at, ElementType type) {
  const auto [place, is_new] = variables_.try_emplace({at.object, at.offset});
  if (is_new) {
    place->second = code_.builder().add_variable({at.object->name, type});
  }
  return place->second;
}

int Storage::add_array(const std::string& name, ElementType type, int count, int alignment,
                       int origin) {
  const bool is_new = names_.insert(name).second;
  return code_.module().add(
      {.name = is_new ? name : fmt::format("{}.{}", name, code_.module().arrays.size()),
       .type = type,
       .count = count,
       .origin = origin,
       .alignment = alignment});
}

int Storage::array_of(const std::shared_ptr<Object>& object) {
  if (const auto known = arrays_.find(object); known != arrays_.end()) {
    return known->second;
  }
  const Type* type = object->type;
  if (type->is_comptime_only) {
    throw Refusal(fmt::format("a value of type '{}' exists only at compile time", to_string(type)));
  }
  const ElementType element = array_type_for(type);
  const int size = size_of(element);
  const bool is_placed = object->alignment != 0 || type->size <= largest_packed_bytes;
  // Programs move arrays of half words with 32-bit operations.
  const int least_alignment = type->holds_array ? word_bytes : size;
  const int array =
      add_array(object->name.empty() ? "unnamed.value" : object->name, element,
                std::max((type->size + size - 1) / size, 1),
                is_placed || type->alignment > size
                    ? std::max({object->alignment, type->alignment, least_alignment})
                    : 0,
                object->declaration != nullptr ? code_.origin_of(object->declaration->location)
                                               : code_.origin());
  arrays_[object] = array;
  code_.module().arrays[array].rank = object->rank;
  if (object->kind == Object::Kind::variable && !object->is_global) {
    locals_in_memory_.push_back(object->name);
  }
  note_contents(object->value);
  return array;
}

int Storage::escaping_array_of(const std::shared_ptr<Object>& object) {
  const int array = array_of(object);
  code_.module().arrays[array].escapes = true;
  return array;
}

void Storage::note_contents(const Value& value) {
  if (const auto* aggregate = value.as<Aggregate>()) {
    for (const Value& part : *aggregate->parts) {
      note_contents(part);
    }
  } else if (value.type->is_data_pointer() && value.pointer().object) {
    escaping_array_of(value.pointer().object);
  } else if (value.type->is_function_pointer() || value.type->is(Type::Kind::handle)) {
    nodes_of(code_, value);
  }
}

Place Storage::addressable(const Place& place) {
  const Object* object = place.at.object.get();
  if (object == nullptr || (object->kind != Object::Kind::variable && object->value.is_known())) {
    return place;
  }
  if (object->kind == Object::Kind::variable) {
    if (is_in_registers(place.at) || object->type->is_dsd()) {
      code_.facts().addressed.insert(object->declaration);
    }
    return place;
  }
  const Value value = load(place);
  if (is_stored_array(value)) {
    return {place.type, value.pointer(), true};
  }
  const Place copy = temporary(place.type, true);
  locals_in_memory_.push_back(object->name);
  store(copy, value);
  return {place.type, copy.at, true};
}

std::optional<NodeId> Storage::offset_in(const Pointer& at, int unit) {
  const auto divides = [unit](const Pointer::Term& term) { return term.bytes % unit == 0; };
  if (at.offset % unit != 0 || !std::ranges::all_of(at.terms, divides)) {
    return std::nullopt;
  }
  NodeId sum = code_.integer(0);
  for (const Pointer::Term& term : at.terms) {
    sum = code_.apply(Op::add, sum, code_.apply(Op::multiply, term.index, term.bytes / unit));
  }
  return code_.apply(Op::add, sum, at.offset / unit);
}

NodeId Storage::address_of(const Pointer& pointer) {
  NodeId start = pointer.base.value_or(code_.integer(0));
  if (pointer.object) {
    const compiler::Buffer buffer = code_.module().buffer_of(array_of(pointer.object));
    if (const std::optional<NodeId> index = offset_in(pointer, size_of(buffer.type))) {
      return code_.builder().address(buffer, *index);
    }
    start = code_.builder().address(buffer, code_.integer(0));
  }
  return code_.apply(Op::add, start, offset_in(pointer, 1).value());
}

Storage::Element Storage::element_at(const Pointer& at, ElementType type) {
  const std::optional<NodeId> index = offset_in(at, size_of(type));
  if (!index) {
    return {{type, compiler::none, address_of(at)}, code_.integer(0)};
  }
  if (at.object && array_type_for(at.object->type) == type) {
    return {code_.module().buffer_of(array_of(at.object)), *index};
  }
  return {{type, compiler::none, address_of({at.object, at.base})}, *index};
}

std::pair<Storage::Element, NodeId> Storage::half_word_around(const Pointer& at) {
  const NodeId address = address_of(at);
  return {
      {{ElementType::i16, compiler::none, code_.apply(Op::bit_and, address, -2)}, code_.integer(0)},
      code_.apply(Op::shift_left, code_.apply(Op::bit_and, address, 1), 3)};
}

NodeId Storage::load_slot(const Pointer& at, ElementType slot, const Type* type) {
  compiler::Builder& builder = code_.builder();
  if (is_in_registers(at)) {
    return builder.read(variable_at(at, slot));
  }
  if (type->size == 1) {
    const auto [half, shift] = half_word_around(at);
    const NodeId both = from_half_word(code_, builder.load(half.buffer, half.index), types::u16());
    return wrap(code_, code_.apply(Op::shift_right, both, shift), type);
  }
  const Element element = element_at(at, stored_type(type));
  const NodeId loaded = builder.load(element.buffer, element.index);
  return element.buffer.type == ElementType::i16 ? from_half_word(code_, loaded, type) : loaded;
}

void Storage::store_slot(const Pointer& at, NodeId node, const Type* type) {
  compiler::Builder& builder = code_.builder();
  if (is_in_registers(at)) {
    return builder.write(variable_at(at, code_.graph()[node].type), node);
  }
  if (type->size == 1) {
    const auto [half, shift] = half_word_around(at);
    const NodeId old = from_half_word(code_, builder.load(half.buffer, half.index), types::u16());
    const NodeId differing = code_.apply(
        Op::bit_and, code_.apply(Op::bit_xor, old, code_.apply(Op::shift_left, node, shift)),
        code_.apply(Op::shift_left, code_.integer(0xff), shift));
    return builder.store(
        half.buffer, half.index,
        to_half_word(code_, code_.apply(Op::bit_xor, old, differing), types::u16()));
  }
  const Element element = element_at(at, stored_type(type));
  builder.store(element.buffer, element.index,
                element.buffer.type == ElementType::i16 ? to_half_word(code_, node, type) : node);
}

Value Storage::load(const Place& place) {
  const Type* type = place.type;
  const Pointer& at = place.at;
  if (at.object && at.object->kind != Object::Kind::variable && at.terms.empty()) {
    if (std::optional<Value> held = read_part(place)) {
      return std::move(*held);
    }
  }
  if (type->is(Type::Kind::array)) {
    return {type, at};
  }
  if (type->has_fields()) {
    std::vector<Value> parts;
    parts.reserve(type->fields.size());
    for (int field = 0; field < type->part_count(); ++field) {
      parts.push_back(keeps_first_value(place, field) ? at.object->value.part(field)
                                                      : load(place.part(field)));
    }
    return make_aggregate(type, std::move(parts));
  }
  const std::vector<ElementType> slots = slots_of(type);
  const NodeId low = load_slot(at, slots[0], type);
  return make_runtime(code_, type, low,
                      slots.size() > 1 ? load_slot(at.plus(word_bytes), slots[1], type) : low);
}

void Storage::store(const Place& place, const Value& value) {
  const Type* type = place.type;
  if (type->is(Type::Kind::array)) {
    return store_array(place, value);
  }
  if (type->has_fields()) {
    for (int field = 0; field < type->part_count(); ++field) {
      if (!keeps_first_value(place, field)) {
        store(place.part(field), value.part(field));
      } else if (!is_same(value.part(field), place.at.object->value.part(field))) {
        code_.facts().varying_fields.emplace(place.at.object->declaration, field);
      }
    }
    return;
  }
  std::vector<NodeId> nodes;
  append_nodes(value, nodes);
  for (std::size_t slot = 0; slot < nodes.size(); ++slot) {
    store_slot(place.at.plus(static_cast<std::int64_t>(slot) * word_bytes), nodes[slot], type);
  }
}

void Storage::store_array(const Place& place, const Value& value) {
  const Type* type = place.type;
  const int count = type->part_count();
  const auto* aggregate = value.as<Aggregate>();
  const bool is_uniform = aggregate != nullptr && aggregate->parts->size() == 1;
  if (aggregate != nullptr &&
      (count <= longest_unrolled_copy || (!is_uniform && !value.is_known()))) {
    for (int i = 0; i < count; ++i) {
      store(place.part(i), value.part(i));
    }
    return;
  }
  const Pointer source = aggregate != nullptr ? place_holding(value).at : value.pointer();
  code_.builder().counted_loop(code_.integer(count), [&](NodeId counter) {
    const auto element_of = [&](Pointer array) {
      array.terms.push_back({counter, type->element->size});
      return Place{type->element, std::move(array)};
    };
    store(element_of(place.at), is_uniform ? value.part(0) : load(element_of(source)));
  });
}

Value Storage::snapshot(const Value& value) {
  if (!value.type->holds_array || value.is_known()) {
    return value;
  }
  const Place copy = temporary(value.type);
  store(copy, value);
  return load(copy);
}

void Storage::append_slots(const Type* type, std::vector<ElementType>& slots) {
  if (type->has_fields()) {
    for (const Type::Field& field : type->fields) {
      append_slots(field.type, slots);
    }
  } else {
    const std::vector<ElementType> own =
        slots_of(type->is(Type::Kind::array) ? types::i32() : type);
    slots.insert(slots.end(), own.begin(), own.end());
  }
}

void Storage::append_nodes(const Value& value, std::vector<NodeId>& nodes) {
  if (value.type->has_fields()) {
    for (int field = 0; field < value.type->part_count(); ++field) {
      append_nodes(value.part(field), nodes);
    }
  } else if (value.type->is(Type::Kind::array)) {
    nodes.push_back(address_of(addressable(place_holding(value)).at));
  } else if (value.type->is_data_pointer()) {
    nodes.push_back(address_of(value.pointer()));
  } else {
    const Runtime own = nodes_of(code_, value);
    nodes.push_back(own.low);
    if (slots_of(value.type).size() > 1) {
      nodes.push_back(own.high);
    }
  }
}

Value Storage::take_value(const Type* type, std::span<const NodeId>& nodes) {
  if (type->has_fields()) {
    std::vector<Value> parts;
    for (const Type::Field& field : type->fields) {
      parts.push_back(take_value(field.type, nodes));
    }
    return make_aggregate(type, std::move(parts));
  }
  const bool is_array = type->is(Type::Kind::array);
  const std::span own = nodes.first(is_array ? 1 : slots_of(type).size());
  nodes = nodes.subspan(own.size());
  return is_array ? Value{type, Pointer{.base = own[0]}}
                  : make_runtime(code_, type, own.front(), own.back());
}

}  // namespace wse::csl
