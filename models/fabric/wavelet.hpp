#pragma once

#include <cstdint>

#include "models/chip/types.hpp"

namespace wse {

/// What the fabric carries. Its color is that of the buffer that holds it.
struct Wavelet {
  Word payload = 0;
  bool is_control = false;
  /// Moves the switch of the sender's own router as it leaves, and no other.
  bool advances_sender = false;

  bool operator==(const Wavelet&) const = default;
};

enum class SwitchCommand : std::uint8_t { none, advance, reset, teardown };

/// The payload of a control wavelet has one of two forms. The short one:
///
///     bit 31       30   29..22                  21..16   15..0
///     starts task  0    four commands, the      task     data
///                       first in the low bits
///
/// The long one is the vendor's, and has bit 30 set. Bits 29..22 and then 15..0 hold eight slots of
/// three bits, the first in the low bits: a command, and above it a flag that keeps the wavelet
/// from the core. Only this form has a teardown, and task 31 stands for none.
namespace control_word {

inline constexpr int no_task = 31;
inline constexpr int task_shift = 16;
inline constexpr int command_shift = 22;
inline constexpr int command_bits = 2;
inline constexpr int command_slots = 4;
inline constexpr Word commands_mask = Word{0xff} << command_shift;
inline constexpr Word starts_task_flag = Word{1} << 31;
inline constexpr Word long_form_flag = Word{1} << 30;

constexpr Word with_command(SwitchCommand command, int slot = 0) {
  return static_cast<Word>(command) << (command_shift + command_bits * slot);
}
constexpr Word with_task(Word task, Word data = 0) {
  return starts_task_flag | (task & 0x3f) << task_shift | (data & 0xffff);
}

constexpr bool is_long(Word payload) {
  return (payload & long_form_flag) != 0;
}
constexpr int task(Word payload) {
  return static_cast<int>((payload >> task_shift) & 0x3f);
}
constexpr Word data(Word payload) {
  return payload & 0xffff;
}

constexpr SwitchCommand first_command(Word payload) {
  const auto command = static_cast<SwitchCommand>((payload >> command_shift) & 3);
  return command == SwitchCommand::teardown && !is_long(payload) ? SwitchCommand::none : command;
}

constexpr Word without_first_command(Word payload) {
  if (!is_long(payload)) {
    return (payload & ~commands_mask) | ((payload & commands_mask) >> command_bits & commands_mask);
  }
  // The slot that comes free has no command, and keeps the wavelet from the core.
  constexpr int slot_bits = 3;
  constexpr Word last_flag = Word{1} << 23;
  const Word slots = (payload & commands_mask) >> command_shift | data(payload) << 8;
  const Word rest = slots >> slot_bits | last_flag;
  return (payload & ~(commands_mask | 0xffff)) | (rest & 0xff) << command_shift | rest >> 8;
}

/// Whether it can reach the core of any router that it may yet come to.
constexpr bool may_start_task(Word payload) {
  return is_long(payload) || (payload & starts_task_flag) != 0;
}
/// Whether it is for the core of the router that it is at.
constexpr bool is_for_core(Word payload, bool delivers_taskless) {
  if (!is_long(payload)) {
    return (payload & starts_task_flag) != 0;
  }
  constexpr Word first_flag = Word{1} << (command_shift + command_bits);
  return (payload & first_flag) == 0 && (delivers_taskless || task(payload) != no_task);
}

}  // namespace control_word

}  // namespace wse
