#pragma once

#include <map>
#include <mutex>

#include "models/engines/fast/host/arena.hpp"
#include "models/engines/fast/mesh/bit_layout.hpp"
#include "models/engines/fast/mesh/buffer_plan.hpp"
#include "models/engines/fast/timing/block.hpp"

namespace wse::fast {

/// Gives blocks the buffer ends and crossbar paths that their tiles ask for, and the histories that
/// join them.
class PlaneWiring {
 public:
  /// All that it makes lives as long as the arena.
  PlaneWiring(const BufferPlan& buffer_plan, const BitLayout& bit_layout, std::span<Block> blocks,
              Arena& arena);

  // Each adds what the block does not have yet. Threads may work on different blocks at once.
  RouterInput& input(Block& block, BufferId buffer);
  RouterOutput& output(Block& block, BufferId buffer);
  void path(Block& block, BufferId from, BufferId to);
  void queue(Block& block, CoreQueue queue);

  /// On a regular wafer the ends of a buffer find each other. On any other this joins those of one
  /// tile's buffer, once the blocks have all their ends.
  void join_tiles(Site sender, Site receiver, BufferId buffer, BufferShape shape);
  /// Once all ends are joined.
  static void finish(Block& block);

 private:
  enum class Side : std::uint8_t { sending, receiving };

  void add_end(Block& block, BufferEnd& end, BufferId buffer, Side side);
  void join_tile(Site site, BufferEnd& end, Side side, int bits_away, int latency);
  FarEnd far_end(Block& block, BufferId buffer, Side side, int bits_away, int latency);
  MoveSource* move_source(Block& block, int blocks_away, int latency);
  int lanes_of(BufferId buffer) const;
  BufferQuad::End& quad_end_of(Block& block, BufferId buffer, Side side);
  Level new_level(Block& block, BufferId buffer, Side side);
  Level new_level(int capacity, PlaneKind kind);
  History history_of(Block& block, BufferId buffer, Side side);
  Plane* new_history(std::size_t slot_planes);
  template <class Value>
  Value* zeros(std::size_t count);

  const BufferPlan& buffer_plan_;
  const BitLayout& bit_layout_;
  std::span<Block> blocks_;
  std::pmr::polymorphic_allocator<> arena_;
  /// Planes of zeros before the first block and after the last, for their neighbours.
  std::size_t margin_;
  /// How many cycles each history and log holds.
  std::uint32_t depth_ = 0;
  HistoryRing ring_;
  /// Guards the rest, which blocks share.
  std::mutex mutex_;
  /// In each slot of the ring, these planes belong to no history yet.
  std::span<Plane> spare_planes_;
  std::map<std::pair<BufferId, Side>, Plane*> histories_;
  /// No other block looks at these, so they need no margins.
  std::map<std::tuple<const Block*, BufferId, Side>, Plane*> ramp_histories_;
};

}  // namespace wse::fast
