#include "programs/qcd/mapping/decomposition.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wse::qcd {
namespace {

/// With fewer, setting up each vector costs more than its elements.
constexpr std::size_t least_sites_in_a_block = 16;
constexpr std::array<std::string_view, spread_axes> grid_keys{"width", "height"};

/// The two longest first, and each pair in its own order. Of equal ones, the later is spread.
std::array<int, axes> axes_in_order(const Lattice& lattice) {
  std::array<int, axes> mu{3, 2, 1, 0};
  std::ranges::stable_sort(mu, std::greater{}, [&](int axis) { return lattice.extents[axis]; });
  std::sort(mu.begin(), mu.begin() + spread_axes);
  std::sort(mu.begin() + spread_axes, mu.end());
  return mu;
}

/// Takes PEs away from the longer of the rings that may change, until a block is large enough.
void grow_blocks(Decomposition& cut, std::array<bool, spread_axes> may_change) {
  while (cut.block().sites() < least_sites_in_a_block) {
    const auto size_of = [&](int axis) { return may_change[axis] ? cut.rings[axis].size : 1; };
    const int axis = size_of(1) > size_of(0) ? 1 : 0;
    if (size_of(axis) == 1) {
      return;
    }
    const std::vector<int> sizes = ring_sizes(cut.lattice.extents[cut.mu[axis]]);
    cut.rings[axis].size = *std::prev(std::ranges::find(sizes, cut.rings[axis].size));
  }
}

}  // namespace

std::vector<int> ring_sizes(int extent) {
  std::vector<int> sizes;
  for (int size = 1; size <= std::min(extent, longest_ring); ++size) {
    if (extent % size == 0) {
      sizes.push_back(size);
    }
  }
  return sizes;
}

Coord Decomposition::pe_of(Member member) const {
  return {rings[0].place_of(member[0]), rings[1].place_of(member[1])};
}

std::vector<Member> Decomposition::members() const {
  std::vector<Member> all;
  Region(grid()).for_each([&](Coord at) { all.push_back({at.x, at.y}); });
  return all;
}

Lattice Decomposition::block() const {
  Lattice block;
  for (int axis = 0; axis < axes; ++axis) {
    block.extents[axis] = lattice.extents[mu[axis]] / (axis < spread_axes ? rings[axis].size : 1);
  }
  return block;
}

std::vector<Site> Decomposition::sites_of(Member member, int parity) const {
  constexpr int halved_axis = axes - 1;
  Lattice halved = block();
  halved.extents[halved_axis] /= 2;
  std::vector<Site> sites(halved.sites());
  for (std::size_t index = 0; index < sites.size(); ++index) {
    const Site within = halved.site_at(index);
    Site& site = sites[index];
    for (int axis = 0; axis < halved_axis; ++axis) {
      site[mu[axis]] =
          within[axis] + (axis < spread_axes ? member[axis] * halved.extents[axis] : 0);
    }
    site[mu[halved_axis]] = 2 * within[halved_axis] + (parity_of(site) ^ parity);
  }
  return sites;
}

Decomposition read_decomposition(const Lattice& lattice, const Chip& chip, Keys& platform) {
  Decomposition cut{lattice, axes_in_order(lattice)};
  Keys& grid = platform.mapping("grid");
  platform.choice("tile", {"1x1"}, 0);
  std::array<bool, spread_axes> may_change{};
  for (int axis = 0; axis < spread_axes; ++axis) {
    const std::string_view key = grid_keys[axis];
    const int extent = lattice.extents[cut.mu[axis]];
    const std::vector<int> sizes = ring_sizes(extent);
    may_change[axis] = !grid.has(key);
    const int size = may_change[axis] ? sizes.back() : grid.integer(key, {1, longest_ring}, {});
    if (extent % size != 0) {
      throw Refusal(grid.where(key),
                    fmt::format("the grid's {} must divide the {} sites along {}: it can be {}",
                                key, extent, "xyzt"[cut.mu[axis]], fmt::join(sizes, ", ")));
    }
    const bool wraps = chip.floorplan.wrap.joins(axis == 0 ? Port::east : Port::north);
    cut.rings[axis] = {size, wraps ? Ring::Form::wrapped : Ring::Form::folded};
  }
  grow_blocks(cut, may_change);
  // The report states the grid that was chosen.
  for (int axis = 0; axis < spread_axes; ++axis) {
    grid.integer(grid_keys[axis], {1, longest_ring}, cut.rings[axis].size);
  }
  return cut;
}

}  // namespace wse::qcd
