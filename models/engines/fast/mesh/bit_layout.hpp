#pragma once

#include <algorithm>
#include <cstddef>

#include "models/engines/fast/timing/plane.hpp"
#include "models/image/topology.hpp"

namespace wse::fast {

/// Which bit of the planes each tile has. Rows follow each other, so no link is longer than a row.
///
/// Where the columns wrap, the rows are folded: the first, the last, the second, the last but one,
/// and so on. No link is then longer than two rows.
class BitLayout {
 public:
  /// A row takes `row_bits` bits, or its width if that is more.
  BitLayout(const Topology& topology, int row_bits)
      : area_(topology.area()),
        wrap_(topology.wrap()),
        row_bits_(std::max(row_bits, area_.width)) {}

  std::size_t bit_of(Coord at) const {
    int row = at.y - area_.y;
    if (wrap_.y) {
      row = std::min(2 * row, 2 * (area_.height - 1 - row) + 1);
    }
    return static_cast<std::size_t>(row) * row_bits_ + (at.x - area_.x);
  }

  template <class Visit>
  void for_each_tile_of(std::size_t block, const Visit& visit) const {
    for (std::size_t bit = block * block_tiles;
         bit < std::min((block + 1) * block_tiles, bit_count()); ++bit) {
      const auto column = static_cast<int>(bit % row_bits_);
      auto row = static_cast<int>(bit / row_bits_);
      if (wrap_.y) {
        row = row % 2 == 0 ? row / 2 : area_.height - 1 - row / 2;
      }
      if (column < area_.width) {
        visit(Coord{area_.x + column, area_.y + row});
      }
    }
  }

  /// How many bits further on the neighbour beyond a port is, on a regular wafer.
  int bits_towards(Port port) const {
    const Coord step = neighbour({}, port);
    return step.y * row_bits_ + step.x;
  }

  std::size_t bit_count() const { return static_cast<std::size_t>(area_.height) * row_bits_; }
  std::size_t block_count() const { return blocks_for(area_.height); }
  /// So many blocks in a row reach from a tile to any of its neighbours.
  std::size_t strip_blocks() const {
    if (area_.height == 1 && !wrap_.x) {
      return 1;
    }
    return blocks_for(wrap_.y ? 2 : 1);
  }

 private:
  std::size_t blocks_for(std::size_t rows) const {
    return (rows * row_bits_ + block_tiles - 1) / block_tiles;
  }

  Area area_;
  Wrap wrap_;
  int row_bits_;
};

}  // namespace wse::fast
