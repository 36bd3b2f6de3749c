// The DSD operations, and `@map`.

#include <fmt/core.h>

#include <array>

#include "toolchain/csl/builtins/call.hpp"
#include "toolchain/csl/builtins/options.hpp"
#include "toolchain/csl/lowering/operation.hpp"
#include "toolchain/csl/values/folding.hpp"
#include "toolchain/ir/row.hpp"

namespace wse::csl {
namespace {

using compiler::row;

struct Operation {
  std::string_view name;
  const InstructionSpec* spec = nullptr;
  /// Whether its scalar sources are reals.
  bool takes_reals = false;
};

constexpr auto operations = std::to_array<Operation>({
    {"@mov16", row("mov16")},           {"@mov32", row("mov")},
    {"@add16", row("add16")},           {"@sub16", row("sub16")},
    {"@and16", row("and16")},           {"@or16", row("or16")},
    {"@xor16", row("xor16")},           {"@sll16", row("shl16")},
    {"@slr16", row("shr16")},           {"@sar16", row("sar16")},
    {"@xp162fh", row("f16.i16")},       {"@xp162fs", row("f32.i16")},
    {"@fmovh", row("mov16"), true},     {"@fmovs", row("mov"), true},
    {"@faddh", row("hadd"), true},      {"@fadds", row("fadd"), true},
    {"@faddhs", row("faddh"), true},    {"@fsubh", row("hsub"), true},
    {"@fsubs", row("fsub"), true},      {"@fmulh", row("hmul"), true},
    {"@fmuls", row("fmul"), true},      {"@fmach", row("hmac"), true},
    {"@fmacs", row("fmac"), true},      {"@fmachs", row("fmach"), true},
    {"@fmaxh", row("hmax"), true},      {"@fmaxs", row("fmax"), true},
    {"@fnegh", row("hneg"), true},      {"@fnegs", row("fneg"), true},
    {"@fabsh", row("habs"), true},      {"@fabss", row("fabs"), true},
    {"@fh2s", row("f32.f16"), true},    {"@fs2h", row("f16.f32"), true},
    {"@fh2xp16", row("i16.f16"), true}, {"@fs2xp16", row("i16.f32"), true},
});

/// These have no instruction. Each is a `@map` of the function of its name in the run-time library.
constexpr auto mapped_operations = std::to_array<std::pair<std::string_view, std::size_t>>(
    {{"@clz", 2}, {"@ctz", 2}, {"@popcnt", 2}, {"@fscaleh", 3}, {"@fscales", 3}});

const Type* scalar_type(bool is_real, int bytes) {
  return is_real ? types::tagged(bytes == word_bytes ? Tag::f32 : Tag::f16)
                 : types::integer(bytes * 8, false);
}

/// An integer may be signed or not, and a move takes any number of its size.
Value scalar_source(Evaluator& evaluator, const Value& value, const Type* type, bool is_move) {
  const Type* given = value.type;
  if (given->bits == type->bits && !given->is(Type::Kind::pointer) &&
      (is_move || given->is_real() == type->is_real())) {
    return value;
  }
  if (is_move && given->is(Type::Kind::comptime_float)) {
    return evaluator.coerce(value, scalar_type(true, type->size));
  }
  const bool is_signed = given->is_integer() && !type->is_real() &&
                         (value.is_known() ? value.integer() < 0 : given->is_signed);
  return evaluator.coerce(value, is_signed ? types::integer(type->bits, true) : type);
}

void check_result(const Call& call, std::size_t i, const Type* type, int bytes) {
  const bool suits =
      type->is_data_pointer()
          ? !type->is_const && type->element->bits == bytes * 8 && type->element->is_number()
          : is_vector(type) && !type->is(Tag::fabin_dsd) && !type->is(Tag::dsr_src1);
  if (!suits) {
    call.refuse_type(
        i, fmt::format("a vector to write, or a pointer to a {}-bit number", bytes * 8), type);
  }
}

void check_source(const Call& call, std::size_t i, const Type* type) {
  if (type->is(Tag::fabout_dsd) || type->is(Tag::dsr_dest) || type->is(Tag::dsr_fifo_dest)) {
    call.refuse_type(i, "something to read", type);
  }
}

Value operate(const Call& call, const Operation& operation) {
  const InstructionSpec* spec = operation.spec;
  const std::size_t count = spec->operand_count();
  std::vector<Value> operands{call.value(0)};
  check_result(call, 0, operands[0].type, spec->element_bytes[0]);
  for (std::size_t i = 1; i < count; ++i) {
    operands.push_back(call.value(i, scalar_type(operation.takes_reals, spec->element_bytes[i])));
    check_source(call, i, operands[i].type);
  }
  // The instruction takes the narrow operand last.
  if (spec == row("faddh") && !is_vector(operands[1].type) &&
      !operands[0].type->is_data_pointer()) {
    std::swap(operands[1], operands[2]);
  }
  for (std::size_t i = 1; i < count; ++i) {
    if (!is_vector(operands[i].type)) {
      operands[i] = scalar_source(call.evaluator(), operands[i],
                                  scalar_type(operation.takes_reals, spec->element_bytes[i]),
                                  count == 2 && spec->latency == Latency::integer);
    }
  }
  OperationOptions options = read_operation_options(call.options(count), false);
  if (options.index) {
    options.index = call.evaluator().convert(*options.index, types::u16());
  }
  return emit_operation(call.evaluator().lowering(), spec, std::move(operands), options);
}

/// One element after another of the vectors of a `@map`.
class ElementAccess {
 public:
  ElementAccess(Evaluator& evaluator, NodeId counter) : evaluator_(evaluator), counter_(counter) {}

  Value read(const Value& vector, const Type* type) {
    if (vector.type->is_memory_dsd()) {
      return evaluator_.load(place_in(vector, type));
    }
    const Place element = Storage::temporary(type);
    move(type, {evaluator_.types().pointer(type, false, false), element.at}, vector);
    return evaluator_.load(element);
  }

  void write(const Value& output, const Value& element) {
    if (output.type->is_data_pointer()) {
      evaluator_.store({output.type->element, output.pointer()},
                       evaluator_.coerce(element, output.type->element));
    } else if (output.type->is_memory_dsd()) {
      evaluator_.store(place_in(output, element.type), element);
    } else {
      move(element.type, output, element);
    }
  }

 private:
  void move(const Type* type, const Value& to, const Value& from) {
    emit_operation(evaluator_.lowering(), type->size == word_bytes ? row("mov") : row("mov16"),
                   {to, from}, {.is_single_step = true});
  }

  Place place_in(const Value& dsd, const Type* type) {
    Emitter& code = evaluator_.code();
    Place place{type, dsd[MemoryField::base].pointer()};
    Value rest = make_runtime(code, types::i32(), counter_);
    for (int field = number(MemoryField::extent); field < dsd.type->part_count(); field += 2) {
      const bool is_outermost = field + 2 == dsd.type->part_count();
      const Value index =
          is_outermost ? rest : evaluator_.apply(BinaryOp::remainder, rest, dsd.part(field));
      rest = is_outermost ? rest : evaluator_.apply(BinaryOp::divide, rest, dsd.part(field));
      place.at.terms.push_back(
          {node_of(code, evaluator_.apply(BinaryOp::multiply, index, dsd.part(field + 1))),
           type->size});
    }
    return place;
  }

  Evaluator& evaluator_;
  NodeId counter_;
};

/// The arguments are the inputs, and then the output if the function has a result.
Value map_function(Evaluator& evaluator, const Value& function,
                   const std::vector<Value>& arguments) {
  const Type* type = function.type->is_function_pointer() ? function.type->element : function.type;
  if (!type->is(Type::Kind::function) || type->element == nullptr) {
    throw Refusal("'@map' takes a function that is not generic");
  }
  const bool has_output = type->element != types::nothing();
  if (arguments.size() != type->fields.size() + (has_output ? 1 : 0)) {
    throw Refusal(
        "'@map' takes an input for each parameter, and an output if the function has a result");
  }
  std::optional<NodeId> count;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const bool is_output = i == type->fields.size();
    const Type* element = is_output ? type->element : type->fields[i].type;
    const Type* given = arguments[i].type;
    if (!is_vector(given) && (!is_output || (given->is_data_pointer() && !given->is_const))) {
      continue;
    }
    if (!is_vector(given) || given->is(Tag::fifo_dsd) ||
        given->is(is_output ? Tag::fabin_dsd : Tag::fabout_dsd) || !element->is_number() ||
        (element->bits != 16 && element->bits != 32)) {
      throw Refusal(fmt::format("'@map' cannot use a '{}' for {} of type '{}'", to_string(given),
                                is_output ? "a result" : "a parameter", to_string(element)));
    }
    const NodeId length = evaluator.lowering().operands.length_of(arguments[i]);
    count = evaluator.code().apply(Op::minimum, count.value_or(length), length);
  }
  evaluator.counted_loop(count.value_or(evaluator.code().integer(1)), [&](NodeId counter) {
    ElementAccess access(evaluator, counter);
    std::vector<Value> inputs;
    for (std::size_t i = 0; i < type->fields.size(); ++i) {
      inputs.push_back(is_vector(arguments[i].type)
                           ? access.read(arguments[i], type->fields[i].type)
                           : arguments[i]);
    }
    if (const Value result = evaluator.call(function, inputs);
        has_output && !result.is_noreturn()) {
      access.write(arguments.back(), result);
    }
  });
  return make_bool(true);
}

std::vector<Value> arguments_from(const Call& call, std::size_t first) {
  std::vector<Value> arguments;
  for (std::size_t i = first; i < call.size(); ++i) {
    arguments.push_back(call.value(i));
  }
  return arguments;
}

Value map_builtin(const Call& call) {
  const Value function = call.value(0);
  return map_function(call.evaluator(), function, arguments_from(call, 1));
}

Value operate_by_map(const Call& call) {
  Evaluator& evaluator = call.evaluator();
  const Value function = evaluator.load(
      evaluator.global(evaluator.shared_module("<runtime/arithmetic>"), call.name().substr(1)));
  const Value output = call.value(0);
  check_result(call, 0, output.type, function.type->element->size);
  std::vector<Value> arguments = arguments_from(call, 1);
  if (arguments.size() > function.type->fields.size()) {
    const Type* options = arguments.back().type;
    if (!options->is(Type::Kind::structure) || options->part_count() > 0) {
      throw Refusal(fmt::format("options for {} are not supported", call.name()));
    }
    arguments.pop_back();
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Type* wanted = function.type->fields[i].type;
    arguments[i] =
        is_vector(arguments[i].type) ? arguments[i] : evaluator.convert(arguments[i], wanted);
  }
  // A pointer to an integer may be signed or not.
  arguments.push_back(
      is_vector(output.type)
          ? output
          : Value{evaluator.types().pointer(function.type->element, false, false), output.data});
  return map_function(evaluator, function, arguments);
}

}  // namespace

BuiltinTable operation_builtins() {
  BuiltinTable table{{"@map", {2, any_number, map_builtin, Builtin::Use::run_time}}};
  for (const Operation& operation : operations) {
    const std::size_t count = operation.spec->operand_count();
    table[operation.name] = {count, count + 1,
                             [&operation](const Call& call) { return operate(call, operation); },
                             Builtin::Use::run_time};
  }
  for (const auto& [name, count] : mapped_operations) {
    table[name] = {count, count + 1, operate_by_map, Builtin::Use::run_time};
  }
  return table;
}

}  // namespace wse::csl
