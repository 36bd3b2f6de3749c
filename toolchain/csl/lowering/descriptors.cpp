#include "toolchain/csl/lowering/descriptors.hpp"

#include <fmt/core.h>

#include <utility>

#include "toolchain/ir/row.hpp"

namespace wse::csl {
namespace {

using IntrinsicKind = Intrinsic::Operand::Kind;

/// A field of a descriptor, where a record must hold a constant.
template <class Field>
Field checked_field(std::int64_t value, std::string_view what) {
  if (!std::in_range<Field>(value)) {
    throw Refusal(fmt::format("a DSD cannot have {} {}", what, value));
  }
  return static_cast<Field>(value);
}

}  // namespace

int key_of_dsr(const Value& dsr) {
  constexpr int files = 3;
  const int first = static_cast<int>(dsr.small()) * files;
  if (dsr.type->is(Tag::dsr_dest) || dsr.type->is(Tag::dsr_fifo_dest)) {
    return first;
  }
  return first + (dsr.type->is(Tag::dsr_src0) ? 1 : 2);
}

Intrinsic::Operand Descriptors::register_of(const DescriptorOwner& owner) {
  const auto [place, is_new] = registers_.try_emplace(owner, registers_.size());
  // The back end needs one for each operand of an instruction.
  if (const int available = chip_.descriptor_registers - max_operands; place->second >= available) {
    throw Refusal(fmt::format(
        "the program's DSRs, FIFOs and microthreads need more than {} descriptor registers",
        std::max(available, 0)));
  }
  code_.module().own_descriptors = static_cast<int>(registers_.size());
  return {IntrinsicKind::descriptor, place->second};
}

bool Descriptors::fill_in(Descriptor& descriptor, const DescriptorPlan& plan) {
  bool is_constant = true;
  const auto constant = [&](NodeId node) {
    is_constant = is_constant && code_.constant(node);
    return code_.constant(node).value_or(0);
  };
  descriptor.dimension_count = plan.loops.size();
  for (std::size_t i = 0; i < plan.loops.size(); ++i) {
    descriptor.dimensions[i] = {
        checked_field<std::uint16_t>(constant(plan.loops[i].count), "the extent"),
        checked_field<std::int16_t>(constant(plan.loops[i].stride_bytes),
                                    "a stride, in bytes, of")};
  }
  descriptor.index = plan.index ? constant(*plan.index) : 0;
  descriptor.length =
      checked_field<std::uint16_t>(code_.constant(plan.length).value_or(0), "the length");
  return is_constant;
}

Intrinsic::Operand Descriptors::constant_record(const Descriptor& descriptor, int array) {
  if (record_array_ == compiler::none) {
    record_array_ =
        storage_.add_array("dsd.records", ElementType::i32, 0, word_bytes, code_.origin());
  }
  int& words = code_.module().arrays[record_array_].count;
  const auto [place, is_new] = records_.try_emplace({encode(descriptor), array}, words);
  words += is_new ? static_cast<int>(place->first.first.size()) : 0;
  return {IntrinsicKind::element, record_array_, place->second};
}

Intrinsic::Operand Descriptors::written_record(const Descriptor& descriptor,
                                               const DescriptorPlan& plan) {
  const std::vector<Word> fixed = encode(descriptor);
  std::vector<NodeId> words;
  words.reserve(fixed.size());
  for (const Word word : fixed) {
    words.push_back(code_.integer(word));
  }
  // The encoding of a 1 in a field, which is 0 so far, shows where the field lies.
  const auto add_field = [&](NodeId value, const auto& set_to_one) {
    Descriptor probe = descriptor;
    set_to_one(probe);
    const std::vector<Word> probed = encode(probe);
    for (std::size_t i = 0; i < words.size() && !code_.constant(value); ++i) {
      words[i] =
          code_.apply(Op::add, words[i], code_.apply(Op::multiply, value, probed[i] - fixed[i]));
    }
  };
  for (std::size_t i = 0; i < plan.loops.size(); ++i) {
    add_field(plan.loops[i].count, [i](Descriptor& probe) { probe.dimensions[i].count = 1; });
    add_field(plan.loops[i].stride_bytes,
              [i](Descriptor& probe) { probe.dimensions[i].stride_bytes = 1; });
  }
  if (plan.index) {
    add_field(*plan.index, [](Descriptor& probe) { probe.index = 1; });
  }

  if (scratch_array_ == compiler::none) {
    scratch_array_ = storage_.add_array("dsd.scratch", ElementType::i32, max_descriptor_words,
                                        word_bytes, code_.origin());
  }
  for (int i = 0; i < std::ssize(words); ++i) {
    code_.builder().store(code_.module().buffer_of(scratch_array_), code_.integer(i), words[i]);
  }
  return {IntrinsicKind::element, scratch_array_};
}

void Descriptors::load(const DescriptorOwner& owner, const DescriptorPlan& plan) {
  Descriptor descriptor = plan.fixed;
  descriptor.allows_endless = true;
  const bool is_constant = fill_in(descriptor, plan);
  const std::optional<Pointer>& base = plan.base;
  const bool holds_base = is_constant && base && base->object && base->is_known() &&
                          base->offset >= 0 && base->offset < max_memory_bytes;
  descriptor.base = holds_base ? base->offset : 0;
  const Intrinsic::Operand record =
      is_constant ? constant_record(descriptor,
                                    holds_base ? storage_.array_of(base->object) : compiler::none)
                  : written_record(descriptor, plan);
  code_.builder().intrinsic({compiler::row("dload"), {register_of(owner), record}});
  if (base && !holds_base) {
    set_base(owner, *base);
  }
  if (!code_.constant(plan.length)) {
    set_length(owner, plan.length);
  }
}

void Descriptors::set_base(const DescriptorOwner& owner, const Pointer& base) {
  code_.builder().intrinsic(
      {compiler::row("dbase"), {register_of(owner), {IntrinsicKind::argument}}},
      {storage_.address_of(base)});
}

void Descriptors::set_length(const DescriptorOwner& owner, NodeId length) {
  code_.builder().intrinsic(
      {compiler::row("dlength"), {register_of(owner), {IntrinsicKind::argument}}}, {length});
}

}  // namespace wse::csl
