#pragma once

#include <map>

#include "models/fast/mesh/floor_plan.hpp"
#include "models/fast/timing/block.hpp"

namespace wse::fast {

/// Gives blocks the ring ends and feeds that their tiles ask for, and owns the histories that join
/// them.
class PlaneWiring {
 public:
  PlaneWiring(const FloorPlan& floor_plan, std::span<Block> blocks, std::size_t strip_blocks)
      : floor_plan_(floor_plan), blocks_(blocks), margin_(strip_blocks + 1) {}

  // Each adds what the block does not have yet.
  Inlet& inlet(Block& block, Ring ring);
  Outlet& outlet(Block& block, Ring ring);
  void feed(Block& block, Ring from, Ring to);
  void queue(Block& block, Gate gate);

  /// Once a block has all its outlets.
  static void share_links(Block& block);

  /// The most cycles that any history holds.
  Cycles longest_memory() const { return longest_memory_; }

 private:
  enum class Side : std::uint8_t { sending, receiving };

  void join(Block& block, RingEnd& end, Ring ring, Side side);
  History history_of(const Block& block, Ring ring, Side side);

  const FloorPlan& floor_plan_;
  std::span<Block> blocks_;
  /// Planes of zeros before the first block and after the last, for their neighbours.
  std::size_t margin_;
  std::map<std::pair<Ring, Side>, std::vector<Plane>> histories_;
  Cycles longest_memory_ = 1;
};

}  // namespace wse::fast
