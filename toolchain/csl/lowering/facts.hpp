#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "toolchain/csl/values/value.hpp"

namespace wse::csl {

enum class FifoEnd : std::uint8_t { read, write };

/// What the code in one place depends on, but only the whole program can tell.
///
/// The program is lowered on the assumption that these are all, and lowering adds what it comes
/// across. If it has added anything, the IR is thrown away and the program is lowered again. The
/// facts only grow, so this ends, usually after two or three rounds.
struct Facts {
  struct DsrUse {
    /// The sizes of the elements of the operations on it.
    std::set<int> element_bytes;
    /// The `Mode`s that it is loaded with.
    std::set<Word> modes;
    /// Nothing stands for a length that is known only at run time.
    std::set<std::optional<std::int64_t>> lengths;
    /// Whether it is the first descriptor of an operation whose length may not be its own.
    bool is_resized = false;
    bool may_be_indexed = false;

    bool operator==(const DsrUse&) const = default;
  };

  struct FifoUse {
    /// The sizes of the elements of the operations on it.
    std::set<int> element_bytes;
    std::set<FifoEnd> with_length;

    bool operator==(const FifoUse&) const = default;
  };

  /// The declarations of the variables whose address is taken.
  std::set<const Expression*> addressed;
  /// The fields of DSD variables that do not keep their first value.
  std::set<std::pair<const Expression*, int>> varying_fields;
  /// The `Endpoint`s that operations use.
  std::set<Word> used_endpoints;
  /// The colors of the receives that have `on_control`.
  ColorSet colors_with_on_control;
  /// For each microthread, the `Endpoint`s of each operation that it is given.
  std::map<int, std::set<std::set<Word>>> launches;
  /// The endpoints, colors and so on that a run-time value could be.
  std::map<Tag, std::set<Word>> stored_handles;
  /// The known colors whose numbers are taken, as `<tile_config>` does to give them routes.
  std::set<Word> numbered_colors;
  /// The types of handles that are made from run-time numbers, and so could be any.
  std::set<Tag> computed_handles;
  /// The functions that a pointer could point to, with their types. A pointer holds a function's
  /// place here, plus one.
  std::vector<std::pair<Closure, const Type*>> pointed_functions;
  /// A call through a pointer has made a function recursive that cannot be.
  bool forbids_recursion_by_pointer = false;
  std::map<int, DsrUse> dsrs;
  std::map<int, FifoUse> fifos;

  bool operator==(const Facts&) const = default;
};

}  // namespace wse::csl
