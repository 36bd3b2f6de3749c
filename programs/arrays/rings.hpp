#pragma once

#include <cstdint>
#include <string>

#include "toolchain/layout/layout.hpp"

namespace wse {

/// The PEs of a row or column as a ring, in which the last member is next to the first.
struct Ring {
  enum class Form : std::uint8_t {
    wrapped,  ///< in order, and closed by the wrap of a torus
    in_line,  ///< in order, and closed by a route back through all routers
    folded,   ///< out on the even places and back on the odd ones, so no step is over two hops
  };

  int size = 1;
  Form form{};

  /// The member's coordinate on the grid.
  int place_of(int member) const;
};

/// Joins each PE's output to the input of the next member of its row or column, if `side` is east
/// or north, and otherwise to that of the one before. The grid starts at (0, 0), and the ring has
/// at least two members.
void connect_rings(Layout& layout, Area grid, Ring ring, Port side, const std::string& output,
                   const std::string& input);

}  // namespace wse
