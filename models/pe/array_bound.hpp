#pragma once

#include <cstdint>
#include <optional>

#include "models/chip/fault.hpp"
#include "models/pe/array_arguments.hpp"

namespace wse {

/// The array that one memory operand of an instruction must stay in. The real machine has no such
/// check: the simulator makes it, so it takes no cycle and no memory.
struct ArrayBound {
  Address pc = 0;
  /// The operand's descriptor register; nothing for the address of a load or store.
  std::optional<std::uint8_t> descriptor;
  Address first = 0;
  Address bytes = 0;
  int element_bytes = word_bytes;
  /// Its place among the bounds of its program, by which a fault names it.
  int number = 0;
  /// If set, the bound counts only while this parameter stands for its array.
  std::optional<int> parameter;

  bool applies(const ArrayArguments& arguments) const {
    return !parameter || arguments.array_of(*parameter) == first;
  }
  bool holds(Address address) const { return address - first < bytes; }
  /// For an address that it does not hold.
  Fault fault_at(Address address) const {
    const std::int32_t index = static_cast<std::int32_t>(address - first) / element_bytes;
    return {FaultKind::index_out_of_range, static_cast<Word>(index), number};
  }

  bool operator==(const ArrayBound&) const = default;
};

}  // namespace wse
