#pragma once

#include <vector>

#include "models/chip/chip.hpp"
#include "programs/arrays/rings.hpp"
#include "programs/qcd/problem/lattice.hpp"
#include "programs/workload/keys.hpp"

namespace wse::qcd {

inline constexpr int spread_axes = 2;
inline constexpr int longest_ring = 1024;

/// A PE's place in the rings of the two spread axes.
using Member = std::array<int, spread_axes>;

/// How the lattice is cut into a block for each PE. Axes count as in sites.kernel: the first two
/// are spread over the grid's x and y, and the others stay whole.
struct Decomposition {
  Lattice lattice;
  /// Which of x, y, z and t each axis is.
  std::array<int, axes> mu{};
  std::array<Ring, spread_axes> rings;

  Area grid() const { return {0, 0, rings[0].size, rings[1].size}; }
  Coord pe_of(Member member) const;
  std::vector<Member> members() const;
  /// A block's extents, by these axes.
  Lattice block() const;
  /// In the order of the kernel's arrays.
  std::vector<Site> sites_of(Member member, int parity) const;
};

/// The sizes that the ring of an axis can have, in rising order.
std::vector<int> ring_sizes(int extent);

/// Spreads the two longest axes. Unless `grid` says otherwise, it takes as many PEs as still leaves
/// them vectors of a useful length.
Decomposition read_decomposition(const Lattice& lattice, const Chip& chip, Keys& platform);

}  // namespace wse::qcd
