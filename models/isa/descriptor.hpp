#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "models/chip/types.hpp"

namespace wse {

inline constexpr int max_walk_dimensions = 4;
inline constexpr int max_descriptor_words = 2 + max_walk_dimensions;
/// The vendor's mark of a vector without an end.
inline constexpr std::uint16_t endless_length = 0x7fff;

enum class DescriptorKind : std::uint8_t { none, walk, fifo, fabric_in, fabric_out };

/// A stream of elements that stands in for a register as an operand.
struct Descriptor {
  struct Dimension {
    std::uint16_t count = 1;
    std::int16_t stride_bytes = 0;

    bool operator==(const Dimension&) const = default;
  };

  DescriptorKind kind = DescriptorKind::none;
  /// An instruction has as many elements as the length of its first descriptor operand.
  std::uint16_t length = 0;

  /// Walk and FIFO: the first address.
  Address base = 0;
  /// Walk: nested loops, innermost first. After its last element a walk starts again.
  /// FIFO: one dimension, which gives the capacity and the size of a slot.
  std::uint8_t dimension_count = 0;
  std::array<Dimension, max_walk_dimensions> dimensions{};
  /// Walk: an instruction goes on where the last one stopped, not from the start.
  bool keeps_place = false;

  /// FIFO: the tasks that a push into an empty FIFO, and a pop from a full one, activate.
  std::optional<std::uint8_t> push_task;
  std::optional<std::uint8_t> pop_task;

  /// Fabric: the input or output queue.
  std::uint8_t queue = 0;
  /// Fabric out: an instruction's last wavelet advances the sender's own switch.
  bool advances_switch = false;
  /// Fabric out: the upper half of each wavelet that carries a 16-bit element.
  std::uint16_t index = 0;
  /// Fabric out: its wavelets are control wavelets of the long form. Fabric in: a control wavelet
  /// is an element like any other.
  bool moves_control = false;
  /// Fabric: a wavelet carries two 16-bit elements, the first in its lower half.
  bool is_packed = false;
  /// Fabric in: an instruction takes the control wavelet that ends it, which then starts no task.
  /// That activates `push_task` and unblocks `pop_task`, in place of what its microthread would do.
  bool ends_on_control = false;
  /// FIFO: its tasks are activated only after the main thread has found it empty, or full.
  bool notifies_on_demand = false;
  /// Whether `endless_length` has that meaning.
  bool allows_endless = false;

  bool is_endless() const { return allows_endless && length == endless_length; }
  bool sends_control() const { return moves_control && kind == DescriptorKind::fabric_out; }
  bool operator==(const Descriptor&) const = default;
};

/// The record that `dload` reads from memory.
std::vector<Word> encode(const Descriptor& descriptor);

/// The size of the record that starts with `first_word`, in words.
int descriptor_words(Word first_word);

/// Nothing if the record is not valid.
std::optional<Descriptor> decode_descriptor(std::span<const Word> record);

}  // namespace wse
