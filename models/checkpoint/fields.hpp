#pragma once

#include <string_view>
#include <tuple>

#include "models/checkpoint/identity.hpp"
#include "models/wafer/state.hpp"

/// The names under which a checkpoint stores the fields of each type.
///
/// A list names all fields, in the order of their declaration, or it does not compile. To add one,
/// name it here and raise `format_version`. An older file leaves it at its default, which must
/// therefore mean what the machine did before. A name that has been released stays, even if its
/// field is renamed, and so does the number of an enumerator.
namespace wse {

template <class Type>
struct StoredFields;

#define WSE_STORE(Type, ...)                                \
  template <>                                               \
  struct StoredFields<Type> {                               \
    static constexpr std::string_view names = #__VA_ARGS__; \
    static auto of(auto& whole) {                           \
      auto& [__VA_ARGS__] = whole;                          \
      return std::tie(__VA_ARGS__);                         \
    }                                                       \
  }

WSE_STORE(Area, x, y, width, height);
WSE_STORE(ChipSetting, name, values);
WSE_STORE(checkpoint::Identity, timing_revision, area, chip, hardware, memories, fabric);

WSE_STORE(WaferState, now, quiet_since, watch, tiles);
WSE_STORE(WatchState, next_look, last_look, is_foreground_stuck);
WSE_STORE(CoreProgress, is_running, is_waiting, busy, pc);
WSE_STORE(TileState, core, router, buffers);

// The fabric
WSE_STORE(TileBuffer, leads_in, port, color, state);
WSE_STORE(BufferState, wavelets, credits);
WSE_STORE(BufferState::Entry, wavelet, arrival);
WSE_STORE(Wavelet, payload, is_control, advances_sender);
WSE_STORE(RouterState, colors, last_granted, route_writes, forwarded, ramp);
WSE_STORE(RampServices, streams, input_bindings, output_bindings, flushing);
WSE_STORE(HostStream, color, to_core, fed, wanted, from_core);
WSE_STORE(QueueBinding, own, serves);
WSE_STORE(RouterState::RoutedColor, color, color_switch, transit);
WSE_STORE(Transit, input, arrived_as, remaining);
WSE_STORE(ColorSwitch, routing, position, filter_count, is_stopped);
WSE_STORE(ColorRouting, positions, position_count, start_position, ring, pop, swap_x, swap_y,
          filter, teardown, other_inputs, delivers_taskless);
WSE_STORE(Filter, kind, first, last, period, counts_control, start);
WSE_STORE(Route, input, outputs);
WSE_STORE(RouteWrite, color, position, route, effective, setting, value);

// A core
WSE_STORE(CoreState, memory, registers, control, scheduler, counters, wait, run_state, stopped_at,
          fault);
WSE_STORE(Counters, busy, stalled, instructions, flops, wavelets_sent, wavelets_received,
          fifo_elements_lost, memory_bytes_read, memory_bytes_written, moves, integer_adds,
          integer_multiplies, fp16_adds, fp16_multiplies, fp32_adds, fp32_multiplies, comparisons,
          divisions);
WSE_STORE(Fault, kind, detail, bound);

// Its main thread
WSE_STORE(ControlState, pc, loop_start, loop_rounds, slot_held_for, slot_hold, operation, pipeline,
          descriptors, arguments);
WSE_STORE(Operation, row, pc, operand_count, operands, claims, is_packed, width, remaining,
          has_issued);
WSE_STORE(Operation::Operand, kind, number, first_mention);
WSE_STORE(Claims, descriptors, fifos, inputs, outputs);
WSE_STORE(Pipeline, beat, refilled, drained, refill_cause, newest_store, registers, stores,
          descriptors);
WSE_STORE(Pipeline::Store, bytes, readable);
WSE_STORE(ByteRange, first, end);
WSE_STORE(DescriptorRegister, descriptor, place, level, is_awaited);
WSE_STORE(Descriptor, kind, length, base, dimension_count, dimensions, keeps_place, push_task,
          pop_task, queue, advances_switch, index, sends_control, is_packed, ends_on_control,
          notifies_on_demand, allows_endless);
WSE_STORE(Descriptor::Dimension, count, stride_bytes);
WSE_STORE(Place, index, offset);
WSE_STORE(ArrayArguments, arguments);
WSE_STORE(ArrayArguments::Argument, parameter, array, return_address);

// Its tasks and microthreads
WSE_STORE(TaskState, is_in_task, priority, pending_launch, tasks);
WSE_STORE(Tasks, bound, activated, blocked, handlers, bound_controls, control_handlers,
          is_round_robin, turn);
WSE_STORE(Microthreads, running, last, claims, threads);
WSE_STORE(Microthread, launch, operation, registers);
WSE_STORE(Launch, id, priority, completion, task, arguments);
WSE_STORE(Throttle, spent, updated);

#undef WSE_STORE

/// A structured binding cannot take apart a type that has fields and a base.
template <>
struct StoredFields<SchedulerState> {
  static constexpr std::string_view names = "task_state, microthreads, throttle";

  template <class Whole>
  static auto of(Whole& whole) {
    static_assert(
        !requires {
          Whole{{}, {}, {}, {}};
        },
        "a field is not stored");
    std::conditional_t<std::is_const_v<Whole>, const TaskState, TaskState>& task_state = whole;
    return std::tie(task_state, whole.microthreads, whole.throttle);
  }
};

}  // namespace wse
