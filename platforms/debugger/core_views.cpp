#include "platforms/debugger/core_views.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "models/debug/values.hpp"
#include "models/image/elements.hpp"
#include "models/support/quantity.hpp"
#include "models/wafer/tile_parts.hpp"
#include "platforms/debugger/expressions.hpp"
#include "platforms/debugger/sources.hpp"
#include "toolchain/assembler/disassembler.hpp"

namespace wse::debugger {
namespace {

Text or_else(Text text, std::string if_empty) {
  return text.empty() ? Text{std::move(if_empty)} : std::move(text);
}

std::string place_in_code(const Executable& program, Address pc) {
  const std::optional<Line> line = line_at(program, pc);
  return line ? to_string(*line) : fmt::format("address {:#x}", pc);
}

std::string_view activity_of(const CoreState& core) {
  if (!core.is_running()) {
    return core.run_state == CoreStatus::State::halted ? "has halted" : "has faulted";
  }
  if (!core.scheduler.is_in_task) {
    return "waits for a task";
  }
  if (core.wait == Stall::input_empty) {
    return "waits for a wavelet";
  }
  if (core.wait == Stall::output_full) {
    return "waits for room to send";
  }
  return core.wait == Stall::microthread ? "waits for a microthread" : "is";
}

std::string_view priority_text(Priority priority) {
  constexpr std::array<std::string_view, 3> names{"low", "medium", "high"};
  return names.at(number(priority));
}

/// "input queue 0 (west), color 3"
std::string queue_name(const Pe& pe, bool is_input, int queue) {
  std::string text = fmt::format("{} queue {}", is_input ? "input" : "output", queue);
  for (const auto& [name, socket] : pe.program().sockets) {
    if (socket.is_input == is_input && socket.queue == queue) {
      text += fmt::format(" ({})", name);
    }
  }
  const FabricSetup& fabric = *pe.image.tiles[pe.at].fabric;
  const std::optional<Color> color =
      (is_input ? fabric.input_queue_colors : fabric.output_queue_colors).at(queue);
  return color ? text + ", " + pe.image.describe(*color) : text;
}

std::string length_text(const Descriptor& descriptor) {
  return descriptor.is_endless() ? "endless" : fmt::format("length {}", descriptor.length);
}

std::string walk_text(const Pe& pe, const DescriptorRegister& held) {
  const Descriptor& walk = held.descriptor;
  std::vector<int> counts;
  std::vector<int> strides;
  for (const Descriptor::Dimension& dimension :
       std::span(walk.dimensions).first(walk.dimension_count)) {
    counts.push_back(dimension.count);
    strides.push_back(dimension.stride_bytes);
  }
  return fmt::format("walk from {}, {}, counts [{}], strides [{}] bytes{}, now at {}",
                     place_in_memory(pe.program(), walk.base), length_text(walk),
                     fmt::join(counts, ", "), fmt::join(strides, ", "),
                     walk.keeps_place ? ", keeps its place" : "",
                     place_in_memory(pe.program(), walk.base + held.place.offset));
}

std::string descriptor_text(const Pe& pe, const DescriptorRegister& held) {
  const Descriptor& descriptor = held.descriptor;
  switch (descriptor.kind) {
    case DescriptorKind::walk:
      return walk_text(pe, held);
    case DescriptorKind::fifo:
      return fmt::format("FIFO with {} of {}, the oldest at {}", held.level,
                         quantity(descriptor.dimensions[0].count, "element"),
                         place_in_memory(pe.program(), descriptor.base + held.place.offset));
    case DescriptorKind::fabric_in:
      return fmt::format("receives from {}, {}", queue_name(pe, true, descriptor.queue),
                         length_text(descriptor));
    case DescriptorKind::fabric_out:
      return fmt::format("sends to {}, {}", queue_name(pe, false, descriptor.queue),
                         length_text(descriptor));
    case DescriptorKind::none:
      break;
  }
  return "";
}

std::string operation_text(const Pe& pe, const Operation& operation) {
  return fmt::format("{}, {} left", place_in_code(pe.program(), operation.pc),
                     quantity(operation.remaining, "element"));
}

void add_tasks(const Pe& pe, const Tasks& tasks, Text& text) {
  for (int index = 0; index < task_count; ++index) {
    const auto task = static_cast<TaskId>(index);
    const std::optional<Address> handler = tasks.handler(task);
    if (handler || tasks.is_activated(task) || tasks.is_blocked(task)) {
      text.push_back(
          fmt::format("task {}: {}{}{}", index,
                      handler ? "starts at " + place_in_code(pe.program(), *handler) : "no handler",
                      tasks.is_activated(task) ? ", activated" : "",
                      tasks.is_blocked(task) ? ", blocked" : ""));
    }
  }
  for (int task = 0; task < control_task_count; ++task) {
    if (const std::optional<Address> handler = tasks.control_handler(task)) {
      text.push_back(fmt::format("control task {}: starts at {}", task,
                                 place_in_code(pe.program(), *handler)));
    }
  }
}

}  // namespace

const Executable& Pe::program() const {
  if (!image.tiles[at].executable) {
    throw Refusal(fmt::format("PE {} has no program; only its router works", to_string(at)));
  }
  return *image.tiles[at].executable;
}

const CoreState& Pe::core() const {
  program();
  return *wafer.tiles[at].core;
}

const CoreState& Pe::live_core() const {
  if (core().run_state == CoreStatus::State::halted) {
    throw Refusal(fmt::format(
        "PE {} has halted, and keeps only its memory and counters; 'goto {}' goes to just before",
        to_string(at), number(core().stopped_at)));
  }
  return core();
}

std::string situation_of(const Pe& pe) {
  if (!pe.image.tiles[pe.at].executable) {
    return "has no program";
  }
  if (const Cycle launch = pe.image.launch_cycle(pe.at); pe.wafer.now < launch) {
    return fmt::format("starts in cycle {}", number(launch));
  }
  const CoreState& core = pe.core();
  if (core.is_running() && !core.scheduler.is_in_task) {
    return std::string(activity_of(core));
  }
  return fmt::format("{} at {}", activity_of(core), place_in_code(pe.program(), core.control.pc));
}

std::string instruction_text(const Executable& program, Address pc) {
  const std::optional<Instruction> instruction =
      pc < program.code_bytes ? decode(program.memory.load(pc, instruction_bytes)) : std::nullopt;
  return fmt::format("{:#06x}  {}", pc, instruction ? disassemble(*instruction) : "no instruction");
}

std::string wavelets_text(const BufferState& buffer) {
  std::vector<std::string> texts;
  for (const auto& [wavelet, arrival] : buffer.wavelets) {
    texts.push_back(
        fmt::format("{}{:#010x}{}", wavelet.is_control ? "control " : "", wavelet.payload,
                    arrival ? fmt::format(" (arrives in cycle {})", number(*arrival)) : ""));
  }
  return fmt::format("{}", fmt::join(texts, ", "));
}

const BufferState* find_buffer(const TileState& tile, bool leads_in, Port port, Color color) {
  const auto found = std::ranges::find_if(tile.buffers, [&](const TileBuffer& buffer) {
    return buffer.leads_in == leads_in && buffer.port == port && buffer.color == color;
  });
  return found != tile.buffers.end() && !found->state.wavelets.empty() ? &found->state : nullptr;
}

Text show_registers(const Pe& pe) {
  const CoreState& core = pe.live_core();
  Text text;
  for (int index = 0; index < register_count; ++index) {
    text.push_back(register_text(core.registers, index));
  }
  text.push_back("pc   " + instruction_text(pe.program(), core.control.pc));
  if (core.control.loop_rounds > 0) {
    text.push_back(
        fmt::format("The hardware loop has {} left", quantity(core.control.loop_rounds, "round")));
  }
  return text;
}

Text show_descriptors(const Pe& pe) {
  Text text;
  int index = 0;
  for (const DescriptorRegister& held : pe.live_core().control.descriptors) {
    if (held.kind() != DescriptorKind::none) {
      text.push_back(fmt::format("d{:<2}  {}", index, descriptor_text(pe, held)));
    }
    ++index;
  }
  return or_else(text, "No descriptor register is loaded");
}

Text show_queues(const Pe& pe) {
  const FabricSetup& fabric = *pe.image.tiles[pe.at].fabric;
  Text text;
  for (const bool is_input : {true, false}) {
    const LinkShape shape = link_shape(pe.image, pe.at, !is_input, Port::ramp);
    for (int queue = 0; queue < max_queues; ++queue) {
      const std::optional<Color> color =
          (is_input ? fabric.input_queue_colors : fabric.output_queue_colors)[queue];
      if (!color) {
        continue;
      }
      const BufferState* buffer = find_buffer(pe.wafer.tiles[pe.at], !is_input, Port::ramp, *color);
      text.push_back(fmt::format("{}: {} of {}{}", queue_name(pe, is_input, queue),
                                 buffer != nullptr ? buffer->wavelets.size() : 0,
                                 quantity(shape.capacity[*color], "wavelet"),
                                 buffer != nullptr ? ": " + wavelets_text(*buffer) : ""));
    }
  }
  return or_else(text, "No queue is bound to a color");
}

Text show_tasks(const Pe& pe) {
  const CoreState& core = pe.live_core();
  const SchedulerState& scheduler = core.scheduler;
  Text text{fmt::format("main thread: {}, priority {}", situation_of(pe),
                        priority_text(scheduler.priority))};
  if (const std::optional<Operation>& operation = core.control.operation;
      operation && operation->has_issued) {
    text.back() += fmt::format(", {} left", quantity(operation->remaining, "element"));
  }
  for (const MicrothreadId id : scheduler.microthreads.running()) {
    const Microthread& thread = scheduler.microthreads[id];
    text.push_back(fmt::format("microthread {}: at {}, priority {}", number(id),
                               operation_text(pe, thread.operation),
                               priority_text(thread.launch.priority)));
  }
  add_tasks(pe, scheduler.tasks, text);
  return text;
}

Text show_counters(const Pe& pe) {
  const Counters& counters = pe.core().counters;
  Text text{fmt::format("busy_cycles = {}", counters.busy)};
  for (const Stall cause : all_stall_causes) {
    if (counters.stalled[cause] > 0) {
      text.push_back(fmt::format("stalled_{} = {}", name_of(cause), counters.stalled[cause]));
    }
  }
  for (const auto& [name, field] : event_counters) {
    text.push_back(fmt::format("{} = {}", name, counters.*field));
  }
  return text;
}

Text show_locals(const Pe& pe) {
  Text text;
  for (const SourceVariable& variable : names_in(pe.program(), pe.core())) {
    const auto array = pe.program().symbols.find(variable.name);
    const auto* elements = std::get_if<Symbol>(&variable.value);
    if (elements == nullptr || array == pe.program().symbols.end() ||
        array->second.address != elements->address) {
      text.push_back(fmt::format("{} = {}", variable.name, value_text(variable, pe.core().memory)));
    }
  }
  return or_else(text, "There are no variables here");
}

Text show_arrays(const Pe& pe) {
  Text text;
  for (const auto& [name, array] : pe.program().symbols) {
    text.push_back(fmt::format("{}: {}[{}] at {:#x}", name, name_of(array.type),
                               fmt::join(array.extents, "]["), array.address));
  }
  return or_else(text, "The program has no arrays");
}

}  // namespace wse::debugger
