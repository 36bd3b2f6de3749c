#include "toolchain/assembler/descriptors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "models/image/elements.hpp"
#include "models/isa/instruction.hpp"
#include "models/support/spelling.hpp"
#include "toolchain/assembler/operators.hpp"

namespace wse::assembly {
namespace {

constexpr std::int64_t most_elements = std::numeric_limits<std::uint16_t>::max();
constexpr std::int64_t longest_stride_bytes = std::numeric_limits<std::int16_t>::max();

Options::Allowed options_of(DescriptorKind kind) {
  using enum Options::Takes;
  switch (kind) {
    case DescriptorKind::walk:
      return {{"length", value}, {"endless", nothing}, {"count", list},
              {"stride", list},  {"keep", nothing},    {"type", value}};
    case DescriptorKind::fifo:
      return {{"length", value},
              {"endless", nothing},
              {"on_push", value},
              {"on_pop", value},
              {"on_demand", nothing}};
    case DescriptorKind::fabric_out:
      return {{"length", value}, {"endless", nothing}, {"advance", nothing},
              {"index", value},  {"control", nothing}, {"packed", nothing}};
    case DescriptorKind::fabric_in:
      return {{"length", value},    {"endless", nothing},    {"packed", nothing},
              {"control", nothing}, {"on_control", nothing}, {"activate", value},
              {"unblock", value}};
    case DescriptorKind::none:
      break;
  }
  throw std::logic_error("not a kind of descriptor");
}

Definition::Kind definition_kind_of(DescriptorKind kind) {
  switch (kind) {
    case DescriptorKind::fabric_in:
      return Definition::Kind::receive_descriptor;
    case DescriptorKind::fabric_out:
      return Definition::Kind::send_descriptor;
    case DescriptorKind::walk:
    case DescriptorKind::fifo:
      return Definition::Kind::memory_descriptor;
    case DescriptorKind::none:
      break;
  }
  throw std::logic_error("not a kind of descriptor");
}

std::uint8_t dimensions_of(const DescriptorDeclaration& declaration) {
  const bool in_memory = declaration.definition->kind == Definition::Kind::memory_descriptor;
  return in_memory ? std::max<std::size_t>(1, declaration.options.list("count").size()) : 0;
}

void check_dimensions(const DescriptorDeclaration& declaration) {
  const std::span<const Expression> counts = declaration.options.list("count");
  const std::span<const Expression> strides = declaration.options.list("stride");
  if (counts.size() > max_walk_dimensions) {
    refuse(counts[max_walk_dimensions].start(),
           fmt::format("a walk has at most {} dimensions", max_walk_dimensions));
  }
  if (!strides.empty() && strides.size() != dimensions_of(declaration)) {
    refuse(strides[0].start(), "a walk needs as many strides as counts");
  }
}

/// Fills in a descriptor from its declaration.
class DescriptorResolver {
 public:
  DescriptorResolver(const DescriptorDeclaration& declaration, Names& names)
      : subject_(declaration.subject),
        options_(declaration.options),
        names_(names),
        descriptor_{.kind = declaration.kind, .dimension_count = dimensions_of(declaration)} {}

  Descriptor resolve() && {
    resolve_length();
    if (descriptor_.kind == DescriptorKind::walk) {
      resolve_walk();
    } else if (descriptor_.kind == DescriptorKind::fifo) {
      resolve_fifo();
    } else {
      resolve_fabric();
    }
    return descriptor_;
  }

 private:
  std::optional<std::int64_t> option(std::string_view name, Range<std::int64_t> range) {
    const Expression* value = options_.value(name);
    return value != nullptr ? std::optional(names_.integer(*value, range, name)) : std::nullopt;
  }

  const Definition& subject_of_kind(Definition::Kind kind, std::string_view what) {
    if (subject_.form != Expression::Form::name || names_.lookup(subject_.token).kind != kind) {
      refuse(subject_.start(), fmt::format("expected the name of {}", what));
    }
    return names_.lookup(subject_.token);
  }

  void resolve_length() {
    descriptor_.allows_endless = options_.has("endless");
    if (descriptor_.allows_endless && options_.has("length")) {
      refuse(options_.value("length")->start(), "an endless descriptor has no length");
    }
    descriptor_.length = descriptor_.allows_endless
                             ? endless_length
                             : option("length", {0, most_elements}).value_or(1);
  }

  ElementType walk_type() {
    if (const Expression* type = options_.value("type")) {
      return parse_element_type(type->token);
    }
    const Definition* array = names_.first_named(subject_, Definition::Kind::array);
    if (array == nullptr) {
      refuse(subject_.start(), "this address names no array, so the walk needs a 'type='");
    }
    return array->array.type;
  }

  void resolve_walk() {
    descriptor_.base = names_.integer(subject_, {0, max_memory_bytes}, "an address");
    descriptor_.keeps_place = options_.has("keep");
    const int element_bytes = size_of(walk_type());
    const std::int64_t longest = longest_stride_bytes / element_bytes;
    const std::span<const Expression> counts = options_.list("count");
    const std::span<const Expression> strides = options_.list("stride");
    std::int64_t packed_stride = 1;
    for (std::size_t i = 0; i < descriptor_.dimension_count; ++i) {
      const std::int64_t count = counts.empty()
                                     ? std::max<std::int64_t>(1, descriptor_.length)
                                     : names_.integer(counts[i], {1, most_elements}, "count");
      const std::int64_t stride =
          strides.empty() ? as_integer(packed_stride, {1, longest}, "stride", subject_.start())
                          : names_.integer(strides[i], {-longest, longest}, "stride");
      descriptor_.dimensions[i] = {static_cast<std::uint16_t>(count),
                                   static_cast<std::int16_t>(stride * element_bytes)};
      packed_stride *= count;
    }
  }

  void resolve_fifo() {
    const Symbol& array = subject_of_kind(Definition::Kind::array, "an array").array;
    const std::int64_t capacity = as_integer(std::int64_t{array.count}, {1, most_elements},
                                             "a FIFO's capacity", subject_.token);
    descriptor_.base = array.address;
    descriptor_.dimensions[0] = {static_cast<std::uint16_t>(capacity),
                                 static_cast<std::int16_t>(size_of(array.type))};
    descriptor_.push_task = option("on_push", {0, task_count - 1});
    descriptor_.pop_task = option("on_pop", {0, task_count - 1});
    descriptor_.notifies_on_demand = options_.has("on_demand");
  }

  void resolve_fabric() {
    if (descriptor_.kind == DescriptorKind::fabric_in) {
      subject_of_kind(Definition::Kind::input, "an '.input'");
    } else {
      subject_of_kind(Definition::Kind::output, "an '.output'");
    }
    descriptor_.queue = names_.integer(subject_, {0, max_queues - 1}, "a queue");
    descriptor_.advances_switch = options_.has("advance");
    descriptor_.moves_control = options_.has("control");
    descriptor_.is_packed = options_.has("packed");
    descriptor_.push_task = option("activate", {0, task_count - 1});
    descriptor_.pop_task = option("unblock", {0, task_count - 1});
    descriptor_.ends_on_control =
        options_.has("on_control") || descriptor_.push_task || descriptor_.pop_task;
    descriptor_.index = option("index", {0, most_elements}).value_or(0);
  }

  const Expression& subject_;
  const Options& options_;
  Names& names_;
  Descriptor descriptor_;
};

}  // namespace

Address DescriptorDeclaration::bytes() const {
  return encode(Descriptor{.kind = kind, .dimension_count = dimensions_of(*this)}).size() *
         word_bytes;
}

DescriptorDeclaration declare_descriptor(DescriptorKind kind, TokenReader& reader, Names& names) {
  Definition& definition =
      names.define(reader.expect_name("the descriptor's name"), definition_kind_of(kind));
  reader.expect(",");
  DescriptorDeclaration declaration{kind, &definition, parse_expression(reader)};
  declaration.options.parse(reader, options_of(kind));
  check_dimensions(declaration);
  return declaration;
}

Descriptor resolve(const DescriptorDeclaration& declaration, Names& names) {
  return DescriptorResolver(declaration, names).resolve();
}

ElementType parse_element_type(const Token& name) {
  for (const ElementType type : all_element_types) {
    if (lower_case(name.text) == name_of(type)) {
      return type;
    }
  }
  refuse(name, fmt::format("expected the type f32, f16, i32 or i16, found '{}'", name.text));
}

}  // namespace wse::assembly
