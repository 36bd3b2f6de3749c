#include "models/engines/fast/mesh/mesh.hpp"

#include <algorithm>
#include <memory>

#include "models/engines/fast/timing/color_routes.hpp"
#include "models/support/invariant.hpp"

namespace wse::fast {
namespace {

std::size_t count_cores(const Image& image) {
  return std::ranges::count_if(image.tiles,
                               [](const TileImage& tile) { return tile.executable != nullptr; });
}

}  // namespace

Mesh::Mesh(const Image& image, Loader& loader, int row_bits, ThreadPool& pool)
    : image_(image),
      buffer_plan_(image, loader),
      bit_layout_(buffer_plan_.topology(), row_bits),
      control_tasks_are_near_(buffer_plan_.cores_send_control()),
      control_tasks_occur_(control_tasks_are_near_ || buffer_plan_.edges_lead_in()),
      shares_(make_shares(pool.members_for(bit_layout_.block_count()))),
      huge_pages_(&pool),
      blocks_(bit_layout_.block_count(), &huge_pages_),
      pes_(count_cores(image), &huge_pages_),
      planes_(buffer_plan_, bit_layout_, blocks_, shares_.front().arena) {
  const auto for_each_tile = [&](const auto& build) {
    pool.for_each(blocks_.size(), 1, [&](int member, std::size_t block) {
      bit_layout_.for_each_tile_of(block, [&](Coord at) { build(at, shares_[member]); });
    });
  };
  place_cores_and_stepped_routers();
  for_each_tile([&](Coord at, Share& share) {
    add_core(at, share);
    add_color_routes(at, share);
    add_receiving_ends(at);
  });
  // A stream follows the routes of other blocks, so all of those must be there.
  for_each_tile([&](Coord at, Share& share) { add_streams(at, share.streams); });

  const Area& area = image.tiles.area();
  for (std::size_t index = 0; index < area.size() && !buffer_plan_.topology().is_regular();
       ++index) {
    join_ends(area.coord_of(index));
  }
  for (const EdgePort place : image.edge_ports) {
    add_edge(place);
  }
  for (Share& share : shares_) {
    for (StreamSwitch& stream_switch : share.stream_switches) {
      stream_switches_by_color_[stream_switch.color].push_back(&stream_switch);
    }
  }
  for (Block& block : blocks_) {
    block.may_get_control_tasks = control_tasks_occur_;
    PlaneWiring::finish(block);
  }
}

Site Mesh::site(Coord at) {
  const std::size_t bit = bit_layout_.bit_of(at);
  return {blocks_[bit / block_tiles], static_cast<unsigned>(bit % block_tiles)};
}

Edge* Mesh::edge(EdgePort place) {
  const Area& area = image_.tiles.area();
  const auto found = area.contains(place.tile)
                         ? edges_.find({area.index_of(place.tile), place.side})
                         : edges_.end();
  return found == edges_.end() ? nullptr : &found->second;
}

void Mesh::shrink_streams() {
  for (Share& share : shares_) {
    share.streams.shrink_streams();
  }
}

std::deque<Mesh::Share> Mesh::make_shares(int threads) {
  std::deque<Share> shares;
  while (std::ssize(shares) < threads) {
    shares.emplace_back(*this);
  }
  return shares;
}

/// Both lie in the order of their tiles.
void Mesh::place_cores_and_stepped_routers() {
  const Area& area = image_.tiles.area();
  auto next_pe = pes_.begin();
  for (std::size_t index = 0; index < area.size(); ++index) {
    const Coord at = area.coord_of(index);
    if (image_.tiles[index].executable) {
      const auto [block, bit] = site(at);
      block.pes[bit] = &*next_pe++;
    }
    if (needs_stepped_router(at)) {
      add_stepped_router(at);
    }
  }
}

bool Mesh::needs_stepped_router(Coord at) const {
  for (const Port side : buffer_plan_.topology().open_sides(at)) {
    if (buffer_plan_.is_used({at, side})) {
      return true;
    }
  }
  return buffer_plan_[at].needs_stepped_router;
}

void Mesh::add_stepped_router(Coord at) {
  const Site place = site(at);
  SteppedRouter& router = stepped_routers_.emplace_back(place, at, *image_.tiles[at].fabric);
  place.tile().stepped_router = &router;
  place.block.stepped_routers.push_back(&router);
  for (const Port port : all_ports) {
    for (const Color color : buffer_plan_[at].entering[port]) {
      if (const BufferId buffer = buffer_plan_.entering_buffer(at, port, color);
          buffer != no_buffer) {
        planes_.input(place.block, buffer);
        router.add_input(port, color, buffer);
      }
    }
  }
}

void Mesh::add_core(Coord at, Share& share) {
  const auto [block, bit] = site(at);
  if (block.pes[bit] == nullptr) {
    return;
  }
  Pe& pe = *block.pes[bit];
  const TileImage& tile = image_.tiles[at];
  pe.at = at;
  pe.page_arena = share.pages.get();
  pe.is_background = tile.background;
  for (int queue = 0; queue < max_queues; ++queue) {
    if (tile.fabric->input_queue_colors[queue]) {
      planes_.queue(block, input_queue(queue));
    }
    if (tile.fabric->output_queue_colors[queue]) {
      planes_.queue(block, output_queue(queue));
      planes_.input(block, buffer_of(output_queue(queue)));
    }
  }
}

void Mesh::add_color_routes(Coord at, Share& share) {
  if (site(at).tile().stepped_router != nullptr) {
    return;
  }
  const ColorSet colors = buffer_plan_[at].routed;
  ColorRoute* color_route =
      std::pmr::polymorphic_allocator<ColorRoute>(&share.arena).allocate(colors.size());
  site(at).tile().color_routes = {color_route, color_route + colors.size()};
  for (const Color color : colors) {
    add_color_route(at,
                    *new (color_route++)
                        ColorRoute{ColorSwitch(image_.tiles[at].fabric->routing[color]), color},
                    share);
  }
}

void Mesh::add_color_route(Coord at, ColorRoute& color_route, Share& share) {
  const auto [block, bit] = site(at);
  const ColorRouting& routing = color_route.color_switch.routing();
  if (routing.position_count > 1) {
    color_route.stream_switch =
        &share.stream_switches.emplace_back(StreamSwitch{.at = at, .color = color_route.color});
  }
  for (const Route& route : std::span(routing.positions).first(routing.position_count)) {
    const BufferId input = buffer_plan_.entering_buffer(at, route.input, color_route.color);
    color_route.inputs[route.input] = input;
    if (input == no_buffer) {
      continue;
    }
    if (RouterInput& start = planes_.input(block, input); color_route.stream_switch != nullptr) {
      start.stream_switches.resize(block_tiles);
      start.stream_switches[bit] = color_route.stream_switch;
      block.stream_switch_buffers.insert(input);
    }
    for (const Port port : route.outputs) {
      color_route.outputs[port] = buffer_plan_.leaving_buffer(at, port, color_route.color);
      planes_.path(block, input, color_route.outputs[port]);
    }
  }
  connect({block, bit}, color_route);
}

/// A buffer fills even if no router takes from it.
void Mesh::add_receiving_ends(Coord at) {
  const Topology& topology = buffer_plan_.topology();
  for (const Port side : topology.linked_sides(at)) {
    const ColorSet colors = buffer_plan_[*topology.beyond(at, side)].leaving[opposite(side)];
    for (int rank = 0; rank < colors.size(); ++rank) {
      planes_.input(site(at).block, link_buffer(opposite(side), rank));
    }
  }
}

void Mesh::join_ends(Coord at) {
  const Site own = site(at);
  const auto join = [&](Site receiver, BufferId buffer) {
    planes_.join_tiles(own, receiver, buffer, buffer_plan_.shape_of(at, buffer));
  };
  const FabricSetup& fabric = *image_.tiles[at].fabric;
  for (int queue = 0; queue < max_queues && own.pe() != nullptr; ++queue) {
    if (fabric.input_queue_colors[queue]) {
      join(own, buffer_of(input_queue(queue)));
    }
    if (fabric.output_queue_colors[queue]) {
      join(own, buffer_of(output_queue(queue)));
    }
  }
  const Topology& topology = buffer_plan_.topology();
  for (const Port side : topology.linked_sides(at)) {
    for (const Color color : buffer_plan_[at].leaving[side]) {
      join(site(*topology.beyond(at, side)), buffer_plan_.leaving_buffer(at, side, color));
    }
  }
}

void Mesh::add_edge(EdgePort place) {
  const LinkShape shape = hop_shape(buffer_plan_.topology().hop(place.tile, place.side));
  const std::pair key(image_.tiles.area().index_of(place.tile), place.side);
  Edge made{InwardLink(shape, control_tasks_are_near_), Link(shape)};
  Edge& edge = edges_.emplace(key, std::move(made)).first->second;
  if (buffer_plan_.is_used(place)) {
    site(place.tile).tile().stepped_router->add_edge(place.side, edge.inward, edge.outward);
  }
}

void Mesh::add_streams(Coord at, StreamWiring& streams) {
  const Site place = site(at);
  if (Pe* pe = place.pe()) {
    for (int input = clock_input; input < input_count; ++input) {
      if (buffer_plan_[at].actions.contains(clock_half(input))) {
        streams.from_clock(*pe, input);
      }
    }
    for (int queue = 0; queue < max_queues; ++queue) {
      if (const std::optional<Color> color = image_.tiles[at].fabric->output_queue_colors[queue]) {
        pe->outputs[queue] = &streams.from_core(at, *color);
      }
    }
  }

  const TilePlan& plan = buffer_plan_[at];
  for (const Port port : all_ports) {
    for (const Color color : plan.leaving[port]) {
      if (SteppedRouter* router = place.tile().stepped_router) {
        const BufferId buffer = buffer_plan_.leaving_buffer(at, port, color);
        planes_.output(place.block, buffer);
        router->add_output(port, color, buffer, streams.from_router(at, port, color));
      } else if (StreamSwitch* stream_switch =
                     place.tile().color_routes[plan.routed.rank_of(color)].stream_switch) {
        stream_switch->outputs[port] = &streams.from_router(at, port, color);
      }
    }
  }
}

}  // namespace wse::fast
