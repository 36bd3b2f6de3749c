#pragma once

#include <map>

#include "models/engines/fast/core/buffer_id.hpp"
#include "models/wafer/loader.hpp"

namespace wse::fast {

/// The colors that may pass through a tile's ports, whatever its switches and its core do.
struct TilePlan {
  PerPort<ColorSet> leaving;
  PerPort<ColorSet> entering;
  ColorSet routed;
  /// Those of its core's output queues.
  ColorSet sent;
  /// Of the instructions in its code.
  EnumSet<Action, std::uint64_t> actions;
  bool needs_stepped_router = false;
};

struct BufferShape {
  int capacity = 0;
  int latency = 0;
  int credit_latency = 0;
};

/// Which buffers an image needs, and what they join.
class BufferPlan {
 public:
  BufferPlan(const Image& image, Loader& loader);

  const Topology& topology() const { return topology_; }
  const TilePlan& operator[](Coord at) const { return *tiles_[at]; }

  /// The buffer that a color enters as it leaves a router, and the one that it comes to a router
  /// in.
  BufferId leaving_buffer(Coord at, Port port, Color color) const;
  BufferId entering_buffer(Coord at, Port port, Color color) const;
  /// One of those that a tile fills, named as in `TileBuffer`.
  BufferId own_buffer(Coord at, bool leads_in, Port port, Color color) const {
    return leads_in ? entering_buffer(at, port, color) : leaving_buffer(at, port, color);
  }

  /// Of the buffer that a tile fills.
  BufferShape shape_of(Coord at, BufferId buffer) const;
  /// No tile's is deeper or slower.
  BufferShape largest_shape_of(BufferId buffer) const;
  /// These are the two sources of control wavelets that can start a task.
  bool edges_lead_in() const;
  bool cores_send_control() const;
  /// Whether any route crosses it, or may come to.
  bool is_used(EdgePort port) const;

 private:
  const Image& image_;
  Topology topology_;
  std::map<std::pair<const FabricSetup*, const Code*>, TilePlan> plans_;
  Grid<const TilePlan*> tiles_;
  /// Of the cores' queues, and of `no_buffer`.
  std::map<const Chip*, EnumArray<BufferId, BufferShape, number(no_buffer) + 1>> ramp_shapes_;
};

}  // namespace wse::fast
