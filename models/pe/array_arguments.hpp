#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "models/chip/types.hpp"

namespace wse {

/// What `.pass` asks for: that a parameter stands for an array until the `call` at `pc` returns.
/// An array is known by its first address.
struct ArrayPass {
  Address pc = 0;
  int parameter = 0;
  /// The caller's own parameter, if that is what it passes on. Otherwise `array` counts.
  std::optional<int> source;
  Address array = 0;

  bool operator==(const ArrayPass&) const = default;
};

/// The arrays that parameters stand for, in the calls that are under way. Only the simulator knows
/// them, for its check of indices. In a program without `.pass` it stays empty.
class ArrayArguments {
 public:
  std::optional<Address> array_of(int parameter) const {
    const auto found = std::ranges::find(arguments_, parameter, &Argument::parameter);
    return found != arguments_.end() ? std::optional(found->array) : std::nullopt;
  }

  void call(std::span<const ArrayPass> passes, Address return_address) {
    for (const ArrayPass& pass : passes) {
      const std::optional<Address> array = pass.source ? array_of(*pass.source) : pass.array;
      // An earlier call may never have returned.
      std::erase_if(arguments_,
                    [&](const Argument& old) { return old.parameter == pass.parameter; });
      if (array) {
        arguments_.push_back({pass.parameter, *array, return_address});
      }
    }
  }

  /// Forgets that call, so that cores which have passed different arrays are in one state again.
  void return_to(Address address) {
    std::erase_if(arguments_, [&](const Argument& each) { return each.return_address == address; });
  }

  bool operator==(const ArrayArguments&) const = default;

 private:
  template <class>
  friend struct StoredFields;

  struct Argument {
    int parameter = 0;
    Address array = 0;
    Address return_address = 0;

    bool operator==(const Argument&) const = default;
  };

  std::vector<Argument> arguments_;
};

}  // namespace wse
