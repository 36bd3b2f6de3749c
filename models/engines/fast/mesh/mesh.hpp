#pragma once

#include <deque>
#include <map>
#include <memory_resource>

#include "models/engines/fast/host/page_arena.hpp"
#include "models/engines/fast/mesh/bit_layout.hpp"
#include "models/engines/fast/mesh/edge.hpp"
#include "models/engines/fast/mesh/plane_wiring.hpp"
#include "models/engines/fast/mesh/stream_wiring.hpp"
#include "models/engines/fast/timing/stepped_router.hpp"

/// From an image to the parts that simulate it: which buffers it needs (buffer_plan.hpp), their
/// planes (plane_wiring.hpp) and the streams of their payloads (stream_wiring.hpp).
namespace wse::fast {

/// All the parts that simulate an image, joined up.
class Mesh {
 public:
  /// A row of tiles takes `row_bits` bits of the planes, or its width if that is more.
  Mesh(const Image& image, Loader& loader, int row_bits, ThreadPool& pool);
  Mesh(const Mesh&) = delete;

  const BufferPlan& buffer_plan() const { return buffer_plan_; }
  Site site(Coord at);
  std::span<Block> blocks() { return blocks_; }
  std::span<const Block> blocks() const { return blocks_; }
  std::size_t strip_blocks() const { return bit_layout_.strip_blocks(); }
  /// Whether a control wavelet may ever start a task, and whether one may before the outside next
  /// sends anything.
  bool control_tasks_occur() const { return control_tasks_occur_; }
  bool control_tasks_are_near() const { return control_tasks_are_near_; }
  void expect_control_tasks() { control_tasks_are_near_ = true; }

  std::span<Pe> pes() { return pes_; }
  const PerColor<std::vector<StreamSwitch*>>& stream_switches() const {
    return stream_switches_by_color_;
  }
  /// Null if the image has no such port.
  Edge* edge(EdgePort place);

  /// Once the values have caught up with the timing.
  void shrink_streams();

 private:
  /// What one thread has made for the blocks that it has built.
  struct Share {
    explicit Share(Mesh& mesh) : streams(mesh, mesh.buffer_plan(), arena) {}

    Arena arena{HugePageResource::huge_page_bytes};
    std::shared_ptr<PageArena> pages = std::make_shared<PageArena>();
    std::pmr::deque<StreamSwitch> stream_switches{&arena};
    StreamWiring streams;
  };

  std::deque<Share> make_shares(int threads);
  void place_cores_and_stepped_routers();
  bool needs_stepped_router(Coord at) const;
  void add_stepped_router(Coord at);
  void add_core(Coord at, Share& share);
  void add_color_routes(Coord at, Share& share);
  void add_color_route(Coord at, ColorRoute& color_route, Share& share);
  void add_receiving_ends(Coord at);
  void add_streams(Coord at, StreamWiring& streams);
  void join_ends(Coord at);
  void add_edge(EdgePort place);

  const Image& image_;
  BufferPlan buffer_plan_;
  BitLayout bit_layout_;
  bool control_tasks_are_near_;
  bool control_tasks_occur_;

  std::deque<Share> shares_;
  HugePageResource huge_pages_;
  std::pmr::vector<Block> blocks_;
  std::pmr::vector<Pe> pes_;
  PerColor<std::vector<StreamSwitch*>> stream_switches_by_color_;
  std::deque<SteppedRouter> stepped_routers_;
  /// By the index of the tile.
  std::map<std::pair<std::size_t, Port>, Edge> edges_;

  PlaneWiring planes_;
};

}  // namespace wse::fast
