#include "toolchain/csl/lowering/operands.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace wse::csl {
namespace {

/// A walk of this count never starts again, so any length suits it.
constexpr int endless = std::numeric_limits<std::uint16_t>::max();

Mode mode_with(std::optional<Priority> priority) {
  return {.has_priority = priority ? 1U : 0U,
          .priority = static_cast<Word>(priority.value_or(Priority::low))};
}

}  // namespace

void Mode::complete_from(Mode other) {
  is_async |= other.is_async;
  if (static_cast<Completion>(completion) == Completion::none) {
    completion = other.completion;
    task = other.task;
  }
  microthread = has_microthread ? microthread : other.microthread;
  has_microthread |= other.has_microthread;
  priority = has_priority ? priority : other.priority;
  has_priority |= other.has_priority;
  queue = sends || (receives && !other.sends) ? queue : other.queue;
  sends |= other.sends;
  receives |= other.receives;
}

int Operands::variable(State state, int owner) {
  const auto [place, is_new] = variables_.try_emplace({state, owner});
  if (is_new) {
    place->second = code_.builder().add_variable({"descriptor", ElementType::i32, true});
  }
  return place->second;
}

Choice Operands::choice_of(const Value& operand) {
  if (operand.type->is_dsr()) {
    const std::set<Word>& modes = code_.facts().dsrs[key_of_dsr(operand)].modes;
    if (modes.size() <= 1) {
      return {code_.integer(modes.empty() ? 0 : *modes.begin())};
    }
    return {code_.builder().read(variable(State::dsr_mode, key_of_dsr(operand))),
            {modes.begin(), modes.end()},
            true};
  }
  if (!operand.type->is_fabric_dsd()) {
    return {code_.integer(0)};
  }
  const Value& endpoint = operand[FabricField::endpoint];
  if (endpoint.is_known()) {
    return {code_.integer(endpoint.small())};
  }
  Choice choice{node_of(code_, endpoint), {}, true};
  for (const Word word : code_.facts().stored_handles[Tag::endpoint]) {
    const auto stored = std::bit_cast<Endpoint>(word);
    if ((stored.is_output != 0) == operand.type->is(Tag::fabout_dsd) &&
        (stored.has_color || stored.has_queue)) {
      choice.candidates.push_back(word);
    }
  }
  return choice;
}

Mode Operands::mode_of(Endpoint endpoint) {
  Mode mode{
      .has_priority = endpoint.has_priority,
      .priority = endpoint.priority,
      .sends = endpoint.is_output,
      .receives = endpoint.is_output ^ 1U,
      .queue = endpoint.has_queue ? endpoint.queue : static_cast<Word>(queues_.queue_of(endpoint))};
  if (!endpoint.is_output) {
    mode.complete_from(mode_with(setup_.input_queues[mode.queue].priority));
  }
  return mode;
}

void Operands::for_each_mode(const std::vector<Value>& operands, const OperationOptions& options,
                             const Body& body) {
  if (!options.on_control || !options.on_control->task) {
    return for_each_settled_mode(operands, options, body);
  }
  const Value task = tasks_.identifier_of(*options.on_control->task);
  code_.dispatch(tasks_.choice_of(task), [&](Word chosen) {
    OperationOptions settled = options;
    settled.on_control->task = Value{task.type, BigInteger(chosen)};
    for_each_settled_mode(operands, settled, body);
  });
}

void Operands::for_each_settled_mode(const std::vector<Value>& operands,
                                     const OperationOptions& options, const Body& body) {
  const std::optional<Value> task = options.at_end.task
                                        ? std::optional(tasks_.identifier_of(*options.at_end.task))
                                        : std::nullopt;
  std::vector<Choice> choices;
  choices.reserve(operands.size() + 2);
  for (const Value& operand : operands) {
    choices.push_back(choice_of(operand));
  }
  choices.push_back(task ? tasks_.choice_of(*task) : Choice{code_.integer(0)});
  choices.push_back({options.microthread ? node_of(code_, *options.microthread) : code_.integer(0),
                     std::vector<Word>(max_microthreads)});
  std::iota(choices.back().candidates.begin(), choices.back().candidates.end(), 0);

  code_.dispatch(choices, [&](const std::vector<Word>& chosen) {
    Mode mode = mode_with(options.priority);
    mode.is_async = options.is_async ? 1 : 0;
    mode.completion = number(options.at_end.completion);
    mode.task = task ? tasks_.task_of(task->type, chosen[operands.size()]) : 0;
    // The operation's microthread counts as that of its DSDs, and the first operand's is taken.
    const Mode of_dsds{.has_microthread = options.microthread ? 1U : 0U,
                       .microthread = chosen.back()};
    std::vector<Endpoint> endpoints(operands.size());
    for (std::size_t i = 0; i < operands.size(); ++i) {
      if (operands[i].type->is_fabric_dsd()) {
        endpoints[i] = std::bit_cast<Endpoint>(chosen[i]);
        mode.complete_from(of_dsds);
        mode.complete_from(mode_of(endpoints[i]));
      } else if (operands[i].type->is(Tag::fifo_dsd)) {
        mode.complete_from(mode_with(setup_.fifos[operands[i].small()].priority));
      } else {
        const auto loaded = std::bit_cast<Mode>(chosen[i]);
        endpoints[i] = {
            .is_output = loaded.sends,
            .has_color = loaded.has_color,
            .color = loaded.color,
            .has_queue = (loaded.sends || loaded.receives) && !loaded.has_color ? 1U : 0U,
            .queue = loaded.queue};
        mode.complete_from(loaded);
      }
    }
    mode.complete_from(of_dsds);
    body(mode, endpoints, options);
  });
}

NodeId Operands::length_of(const Value& operand) {
  if (operand.type->is_dsr()) {
    const auto& lengths = code_.facts().dsrs[key_of_dsr(operand)].lengths;
    if (lengths.empty() || (lengths.size() == 1 && *lengths.begin())) {
      return code_.integer(lengths.empty() ? 0 : **lengths.begin());
    }
    return code_.builder().read(variable(State::dsr_length, key_of_dsr(operand)));
  }
  if (operand.type->is_fabric_dsd()) {
    return node_of(code_, operand[FabricField::extent]);
  }
  if (operand.type->is(Tag::circbuf_dsd)) {
    return node_of(code_, operand[CircularField::extent]);
  }
  NodeId product = code_.integer(1);
  for (int field = number(MemoryField::extent); field < operand.type->part_count(); field += 2) {
    product = code_.apply(Op::multiply, product, node_of(code_, operand.part(field)));
  }
  return product;
}

DescriptorPlan Operands::plan_walk(const Value& dsd, int element_bytes,
                                   const OperationOptions& options) {
  DescriptorPlan walk{.fixed = {.kind = DescriptorKind::walk,
                                .keeps_place = options.saves_address || options.is_single_step},
                      .length = length_of(dsd)};
  if (dsd.type->is(Tag::circbuf_dsd)) {
    walk.base = dsd[CircularField::base].pointer();
    walk.loops = {{node_of(code_, dsd[CircularField::wraparound]), code_.integer(element_bytes)}};
    return walk;
  }
  walk.base = dsd[MemoryField::base].pointer();
  for (int field = number(MemoryField::extent); field < dsd.type->part_count(); field += 2) {
    walk.loops.push_back(
        {code_.apply(Op::maximum, node_of(code_, dsd.part(field)), 1),
         code_.apply(Op::multiply, node_of(code_, dsd.part(field + 1)), element_bytes)});
  }
  const auto is_unused = [this](const DescriptorPlan::Loop& loop) {
    return code_.constant(loop.count) == 1 && code_.constant(loop.stride_bytes) == 0;
  };
  while (walk.loops.size() > 1 && is_unused(walk.loops.back())) {
    walk.loops.pop_back();
  }
  walk.loops.back().count = code_.integer(endless);
  if (options.index) {
    const NodeId words = code_.apply(Op::multiply, node_of(code_, *options.index),
                                     node_of(code_, dsd[MemoryField::is_indexed]));
    if (const std::optional<std::int64_t> known = code_.constant(words)) {
      walk.base->offset += *known * 2;
    } else {
      walk.base->terms.push_back({words, 2});
    }
  }
  return walk;
}

DescriptorPlan Operands::plan(const Value& dsd, Endpoint endpoint, int element_bytes,
                              const OperationOptions& options) {
  if (!dsd.type->is_fabric_dsd()) {
    return plan_walk(dsd, element_bytes, options);
  }
  DescriptorPlan fabric{
      .fixed = {.kind = endpoint.is_output ? DescriptorKind::fabric_out : DescriptorKind::fabric_in,
                .queue = static_cast<std::uint8_t>(queues_.queue_of(endpoint)),
                .advances_switch = endpoint.advances_switch != 0,
                .moves_control =
                    endpoint.is_output ? endpoint.is_control != 0 : !options.on_control},
      .length = length_of(dsd)};
  fabric.fixed.is_packed = endpoint.is_packed && element_bytes < word_bytes;
  if (options.on_control && !endpoint.is_output) {
    const auto& [completion, task] = *options.on_control;
    fabric.fixed.ends_on_control = true;
    if (const std::optional<Color> color = queues_.color_of(endpoint)) {
      code_.facts().colors_with_on_control.insert(*color);
    }
    if (task) {
      (completion == Completion::activate ? fabric.fixed.push_task : fabric.fixed.pop_task) =
          tasks_.task_of(*task);
    }
  }
  if (endpoint.is_indexed && options.index) {
    fabric.index = node_of(code_, *options.index);
  }
  return fabric;
}

void Operands::load_to_dsr(const Value& dsr, const Value& dsd, const OperationOptions& options) {
  const int key = key_of_dsr(dsr);
  code_.facts().dsrs[key].lengths.insert(code_.constant(length_of(dsd)));
  code_.builder().write(variable(State::dsr_length, key), length_of(dsd));
  const bool may_be_indexed_walk =
      dsd.type->is_memory_dsd() &&
      code_.constant(node_of(code_, dsd[MemoryField::is_indexed])) != 0;
  for_each_mode({dsd}, options, [&](Mode mode, const auto& endpoints, const auto& settled) {
    Facts::DsrUse& use = code_.facts().dsrs[key];
    use.may_be_indexed = use.may_be_indexed || may_be_indexed_walk || endpoints[0].is_indexed;
    if (options.saves_address && use.element_bytes.size() > 1) {
      throw Refusal(
          "'save_address' is not supported on a DSR that has both 16-bit and 32-bit operations");
    }
    for (const int bytes : use.element_bytes) {
      DescriptorPlan loaded = plan(dsd, endpoints[0], bytes, settled);
      loaded.length = options.is_single_step ? code_.integer(1) : loaded.length;
      descriptors_.load({DescriptorOwner::Kind::dsr, key, bytes}, loaded);
    }
    mode.has_color = endpoints[0].has_color;
    mode.color = endpoints[0].color;
    use.modes.insert(std::bit_cast<Word>(mode));
    code_.builder().write(variable(State::dsr_mode, key), code_.integer(std::bit_cast<Word>(mode)));
  });
}

Intrinsic::Operand Operands::use_dsr(const Value& dsr, int element_bytes,
                                     std::optional<NodeId> length) {
  const DescriptorOwner owner{DescriptorOwner::Kind::dsr, key_of_dsr(dsr), element_bytes};
  Facts::DsrUse& use = code_.facts().dsrs[owner.number];
  use.element_bytes.insert(element_bytes);
  if (length && !use.lengths.empty() && (use.is_resized || *length != length_of(dsr))) {
    use.is_resized = true;
    descriptors_.set_length(owner, *length);
  }
  return descriptors_.register_of(owner);
}

void Operands::set_dsr_base(const Value& dsr, const Pointer& base) {
  for (const int bytes : code_.facts().dsrs[key_of_dsr(dsr)].element_bytes) {
    descriptors_.set_base({DescriptorOwner::Kind::dsr, key_of_dsr(dsr), bytes}, base);
  }
}

}  // namespace wse::csl
