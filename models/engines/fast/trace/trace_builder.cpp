#include "models/engines/fast/trace/trace_builder.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace wse::fast {
namespace {

constexpr Operand temporary{};
/// A core that is stopped inside an operation is stepped through it from its start.
constexpr int max_vector_beats = 128;
/// Fewer are not worth finding their places first.
constexpr int least_vector_elements = 4;

Operand in_memory(Address address, std::uint8_t bytes) {
  return {.at = address, .space = Space::memory, .bytes = bytes};
}

std::string_view move_of(Operand memory) {
  return memory.bytes == word_bytes ? "mov" : "mov16";
}

/// Adds `next` to a vector as its last element, if every operand keeps to a stride.
bool lengthen(Op& vector, const Op& next) {
  Op longer = vector;
  for (int index = 0; index < max_operands; ++index) {
    Operand& operand = longer.operands[index];
    const Operand& element = next.operands[index];
    if (vector.count == 1) {
      operand.stride = static_cast<std::int16_t>(element.at - operand.at);
    }
    if (element.space != operand.space ||
        element.at != operand.at + vector.count * operand.stride) {
      return false;
    }
    // It is quicker to compute within a page, but not at the price of many short vectors.
    if (element.space == Space::memory && std::abs(operand.stride) <= word_bytes &&
        element.at / Memory::page_bytes != operand.at / Memory::page_bytes) {
      return false;
    }
  }
  if (++longer.count == 0) {
    return false;
  }
  vector = longer;
  return true;
}

/// The host does not foresee reads of vectors that are only some cache lines long.
bool is_worth_prefetching(const Footprint& footprint) {
  constexpr Address least_bytes = 256;
  constexpr Address most_bytes = 8192;
  Address bytes = 0;
  for (const ByteRange range : footprint.touched) {
    bytes += range.end - range.first;
  }
  return bytes >= least_bytes && bytes <= most_bytes;
}

Form form_of(const Op& op) {
  const auto is_at_hand = [](const Operand& operand) {
    return operand.space == Space::registers || operand.space == Space::constants;
  };
  const Operand& result = op.operands[0];
  const auto sources = std::span(op.operands).subspan(1, source_count(instruction_table()[op.row]));
  if (op.count >= least_vector_elements) {
    return elements_in_pages(op) == op.count ? Form::vector : Form::long_vector;
  }
  if (op.count > 1 || !std::ranges::all_of(sources.first(sources.size() - 1), is_at_hand)) {
    return Form::any;
  }
  const Operand& last = sources.back();
  if (is_at_hand(last)) {
    constexpr EnumArray<Space, Form, space_count> by_result{
        {Form::any, Form::plain, Form::any, Form::storing, Form::any, Form::sending}};
    return by_result[result.space];
  }
  if (result.space != Space::registers) {
    return Form::any;
  }
  if (last.space == Space::memory) {
    return Form::loading;
  }
  return last.space == Space::received && last.queue() < clock_input ? Form::receiving : Form::any;
}

}  // namespace

TraceBuilder::TraceBuilder(Trace& trace, const NodeState& from)
    : trace_(trace),
      sync_points_(trace),
      code_(*from.program->setup.code),
      policy_(from.program->known_registers),
      known_(from.known),
      foreseen_(from.foreseen),
      values_(from.values),
      words_(from.words) {
  trace.known_registers.push_back({0, known_});
}

void TraceBuilder::before_cycle(const Core& core) {
  core_ = &core;
  has_received_ = false;
  const std::optional<Operation>& operation = core.control().operation;
  starts_instruction_ = !operation || !operation->has_issued;
}

bool TraceBuilder::is_full() const {
  return sync_points_.is_full() ||
         trace_.constants.size() + max_operands + register_count > max_constants;
}

void TraceBuilder::finish() {
  trace_.ops.shrink_to_fit();
  trace_.spans.shrink_to_fit();
  sync_points_.finish();
  for (Op& op : trace_.ops) {
    op.form = form_of(op);
    trace_.host_cost += op.count * host_cost_of_element(op.row, op.has_halves);
  }
  trace_.index();
  trace_.is_worth_prefetching = is_worth_prefetching(trace_.footprint);
  if (!trace_.footprint.written.empty()) {
    trace_.lowest_written = trace_.footprint.written.front().first;
  }
}

void TraceBuilder::forget(RegisterSet registers) {
  beat_ = trace_.beats - 1;
  for (const RegisterId id : registers) {
    const Operand value = read_register(number(id));
    emit("mov", write_register(number(id)), value);
    if (trace_.launched != nullptr) {
      mark_foreseen(trace_.ops.back());
    }
  }
  note_known();
}

void TraceBuilder::learn(RegisterId id, Word value) {
  known_.insert(id);
  foreseen_.erase(id);
  values_[number(id)] = value;
}

void TraceBuilder::on_send(Coord /*at*/, Cycle /*now*/, Color /*color*/, Wavelet wavelet) {
  sent_ = wavelet;
}

void TraceBuilder::on_issue(Coord /*at*/, Cycle now, const Issue& issue) {
  has_raced_ = races(issue.step);
  if (has_raced_) {
    return;
  }
  beat_ = static_cast<std::int32_t>(number(now));
  // A PE may stop after any step's operations, so two that share a step must end with it.
  has_open_vector_ = has_open_vector_ && !starts_instruction_ && !split_step_ &&
                     beat_ - trace_.op_beats.back().first < max_vector_beats;
  split_step_ = false;
  trace_.spans.add(issue.pc, std::nullopt, 1);
  words_.forget(issue.step.written);
  guarded_words_.forget(issue.step.written);
  const DecodedInstruction& instruction = code_.fetch(issue.pc);
  const std::size_t ops_before = trace_.ops.size();
  const bool reads_no_data = (instruction.registers_read - known_ - foreseen_).empty();
  if (instruction.is_data_instruction()) {
    build_data(instruction, issue.step);
  } else {
    build_control(instruction, issue.step);
  }
  if (reads_no_data && instruction.descriptors_used.empty() &&
      trace_.ops.size() == ops_before + 1 && policy_.result_steers(issue.pc)) {
    mark_foreseen(trace_.ops.back());
  }
  if (const ByteRange written = issue.step.written; !written.empty()) {
    stored_ = {std::min(stored_.first, written.first), std::max(stored_.end, written.end)};
  }
  note_known();
}

bool TraceBuilder::races(const Step& step) const {
  const Outstanding& outstanding = trace_.from->state.outstanding;
  const auto read_races = [&](ByteRange read) { return outstanding.races_with(read, false); };
  return outstanding.races_with(step.written, true) ||
         std::ranges::any_of(std::span(step.reads).first(step.read_count), read_races);
}

void TraceBuilder::on_task_start(Coord /*at*/, Cycle now, int task, bool /*is_control*/) {
  beat_ = static_cast<std::int32_t>(number(now));
  if (has_received_) {
    emit("mov", write_register(0), sync_points_.start_task(beat_, task));
    note_known();
  } else if (beat_ == 0 && trace_.choice) {
    sync_points_.mark(beat_);
  }
}

void TraceBuilder::note_known() {
  if (known_ != trace_.known_registers.back().known) {
    trace_.known_registers.push_back({beat_ + 1, known_});
  }
}

/// For an operation whose registers are all foreseen.
void TraceBuilder::mark_foreseen(Op& op) {
  op.is_foreseen = form_of(op) == Form::plain;
  if (op.is_foreseen) {
    foreseen_.insert(static_cast<RegisterId>(op.operands[0].index()));
  }
}

void TraceBuilder::on_stall(Coord /*at*/, Cycle /*from*/, Cycles length, Stall cause, Address pc) {
  trace_.spans.add(pc, cause, static_cast<std::int32_t>(length));
}

// NOLINTNEXTLINE(readability-function-size): one flat case for each action.
void TraceBuilder::build_control(const DecodedInstruction& instruction, const Step& step) {
  const auto [a, b, c, unused] = instruction.operands;
  const Action action = instruction.spec->action;
  const Operand memory = in_memory(step.addresses[0][0], instruction.spec->element_bytes[0]);

  switch (action) {
    case Action::load_immediate:
    case Action::call:
    case Action::fifo_level:
    case Action::load_upper:
    case Action::add_immediate:
    case Action::count_down:
      if ((instruction.registers_read - known_).empty()) {
        write_known(a);
      } else if (action == Action::load_upper) {
        emit("mov16", temporary, read_register(a));
        emit("or", write_register(a), temporary, constant(static_cast<Word>(b) << half_word_bits));
      } else {
        const bool counts_down = action == Action::count_down;
        const Operand source = read_register(counts_down ? a : b);
        emit("add", write_register(a), source, constant(counts_down ? -1 : c));
      }
      break;
    case Action::load:
    case Action::load_indexed:
      build_load(a, memory);
      break;
    case Action::store:
    case Action::store_indexed:
      build_store(a, memory);
      break;
    case Action::read_clock:
    case Action::read_clock_upper:
      emit("mov", write_register(a), sync_points_.read_clock(beat_, action));
      break;
    case Action::send_advance:
    case Action::send_control: {
      const DescriptorRegister& output = core_->descriptors()[static_cast<DescriptorId>(a)];
      sync_points_.send_token(beat_, output.descriptor.queue, sent_);
      break;
    }
    // These change only the state of control and tasks.
    case Action::branch:
    case Action::jump:
    case Action::jump_register:
    case Action::repeat:
    case Action::end_repeat:
    case Action::load_descriptor:
    case Action::set_base:
    case Action::set_length:
    case Action::rewind:
    case Action::bind_task:
    case Action::bind_control_task:
    case Action::activate:
    case Action::block:
    case Action::unblock:
    case Action::end_task:
    case Action::set_priority:
    case Action::start_round_robin:
    case Action::async:
    case Action::async_activate:
    case Action::async_unblock:
    case Action::join:
    case Action::halt:
    case Action::trap:
      break;
    case Action::compute:
    case Action::dot:
    case Action::write_route:
    case Action::write_setting:
      throw std::logic_error("a trace cannot hold this as a control instruction");
  }
}

void TraceBuilder::build_load(std::int32_t id, Operand memory) {
  if (memory.bytes == word_bytes && knows(memory.at)) {
    has_loaded_guarded_word_ = has_loaded_guarded_word_ || !words_.contains(memory.at);
    write_known(id);
  } else {
    emit(move_of(memory), write_register(id), memory);
  }
}

void TraceBuilder::build_store(std::int32_t id, Operand memory) {
  emit(move_of(memory), memory, read_register(id));
  if (memory.bytes == word_bytes && known_.contains(static_cast<RegisterId>(id)) &&
      policy_.steers(memory.at)) {
    words_.learn({memory.at, values_[id]});
  }
}

void TraceBuilder::build_data(const DecodedInstruction& instruction, const Step& step) {
  const std::int32_t result = instruction.operands[0];
  const bool is_dot = instruction.spec->action == Action::dot;
  if (is_dot && starts_instruction_) {
    emit("mov", write_register(result), constant(0));
  }
  if (!is_dot && instruction.descriptors_used.empty() &&
      (instruction.registers_read - known_).empty()) {
    write_known(result);
    return;
  }
  for (int element = 0; element < step.elements; ++element) {
    build_element(instruction, step, element);
  }
  if (const auto [inputs, outputs] = queues_named(instruction, core_->descriptors());
      step.elements > 1 && !(inputs | outputs).empty()) {
    sync_points_.widen(beat_, step.elements);
  }
}

void TraceBuilder::build_element(const DecodedInstruction& instruction, const Step& step,
                                 int element) {
  const InstructionSpec& spec = *instruction.spec;
  const std::int32_t result = instruction.operands[0];
  Op op{row_of(spec)};
  auto* const sources = op.operands.begin() + (spec.action == Action::dot ? 2 : 1);
  if (spec.action == Action::dot) {
    op.operands[1] = read_register(result);
  }
  for (int index = 1; index < spec.operand_count(); ++index) {
    const auto* const named = instruction.operands.begin() + 1;
    const auto first_mention = std::find(named, named + index, named[index - 1]) - named;
    Operand& source = sources[index - 1];
    if (first_mention == index - 1) {
      source = source_of(instruction, index, step.addresses[index][element]);
      continue;
    }
    // A wavelet can be taken only once.
    if (sources[first_mention].space == Space::received) {
      emit("mov", temporary, std::exchange(sources[first_mention], temporary));
    }
    source = sources[first_mention];
  }

  const Descriptor* target = descriptor_of(instruction, 0);
  if (target != nullptr && target->kind == DescriptorKind::fabric_out) {
    send_result(instruction, op);
    return;
  }
  op.operands[0] = target == nullptr ? write_register(result)
                                     : in_memory(step.addresses[0][element], spec.element_bytes[0]);
  if (queues_named(instruction, core_->descriptors()).inputs.empty()) {
    join_or_emit(op, element);
  } else {
    emit(op);
  }
}

Operand TraceBuilder::source_of(const DecodedInstruction& instruction, int index, Address address) {
  const Descriptor* descriptor = descriptor_of(instruction, index);
  if (descriptor == nullptr) {
    return read_register(instruction.operands[index]);
  }
  return descriptor->kind == DescriptorKind::fabric_in
             ? sync_points_.receive(beat_, descriptor->queue)
             : in_memory(address, instruction.spec->element_bytes[index]);
}

void TraceBuilder::send_result(const DecodedInstruction& instruction, Op op) {
  const Descriptor& output = *descriptor_of(instruction, 0);
  const Operand wavelet = sync_points_.send(beat_, output.queue);
  const bool has_index = instruction.spec->element_bytes[0] != word_bytes && output.index != 0;
  op.operands[0] = has_index ? temporary : wavelet;
  emit(op);
  if (has_index) {
    emit("or", wavelet, temporary, constant(Word{output.index} << half_word_bits));
  }
  if (sent_.advances_sender) {
    sync_points_.send_token(beat_, output.queue, sent_);
  }
}

void TraceBuilder::join_or_emit(const Op& op, int element) {
  if (has_open_vector_ && lengthen(trace_.ops.back(), op)) {
    trace_.op_beats.back().end = beat_ + 1;
  } else {
    emit(op);
    split_step_ = split_step_ || element > 0;
  }
  has_open_vector_ = true;
}

void TraceBuilder::emit(std::string_view mnemonic, Operand result, Operand first, Operand second) {
  emit({.row = row_of(*find_instruction(mnemonic)), .operands = {result, first, second}});
}

void TraceBuilder::emit(Op op) {
  for (const Operand& operand : op.operands) {
    op.has_halves = op.has_halves || operand.bytes != word_bytes;
  }
  trace_.ops.push_back(op);
  trace_.op_beats.push_back({beat_, beat_ + 1});
}

void TraceBuilder::write_known(std::int32_t id) {
  trace_.registers_written.insert(static_cast<RegisterId>(id));
  learn(static_cast<RegisterId>(id), core_->registers()[id]);
}

Operand TraceBuilder::constant(Word value) {
  std::vector<Word>& constants = trace_.constants;
  auto found = std::ranges::find(constants, value);
  if (found == constants.end()) {
    found = constants.insert(found, value);
  }
  return Operand::word(Space::constants, found - constants.begin());
}

Operand TraceBuilder::read_register(std::int32_t id) {
  return known_.contains(static_cast<RegisterId>(id)) ? constant(values_[id])
                                                      : Operand::word(Space::registers, id);
}

Operand TraceBuilder::write_register(std::int32_t id) {
  trace_.registers_written.insert(static_cast<RegisterId>(id));
  known_.erase(static_cast<RegisterId>(id));
  foreseen_.erase(static_cast<RegisterId>(id));
  return Operand::word(Space::registers, id);
}

const Descriptor* TraceBuilder::descriptor_of(const DecodedInstruction& instruction,
                                              int index) const {
  const std::int32_t operand = instruction.operands[index];
  if (!names_descriptor(operand)) {
    return nullptr;
  }
  return &core_->descriptors()[static_cast<DescriptorId>(descriptor_named(operand))].descriptor;
}

}  // namespace wse::fast
