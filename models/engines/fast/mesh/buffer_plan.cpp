#include "models/engines/fast/mesh/buffer_plan.hpp"

#include <algorithm>
#include <span>

#include "models/fabric/link.hpp"

namespace wse::fast {
namespace {

/// Whether counts and control tokens are enough to tell what a router does with a color. The
/// binding names every member, so a new feature of routers does not compile until it is decided
/// here.
bool suits_planes(const ColorRouting& routing) {
  const auto& [positions, position_count, start_position, ring, pop, swap_x, swap_y, filter,
               teardown, other_inputs, delivers_taskless] = routing;
  return !swap_x && !swap_y && filter.kind == Filter::Kind::none && teardown == Teardown::ignored &&
         other_inputs.empty();
}

void plan_routes(TilePlan& plan, const FabricSetup& fabric) {
  // The same goes for a new feature of a whole router.
  const auto& [routings, input_queue_colors, output_queue_colors, from_host, to_host,
               notice_color] = fabric;
  plan.leaving[Port::ramp] = fabric.fed_colors();
  plan.entering[Port::ramp] = to_host;
  plan.needs_stepped_router = !(fabric.fed_colors() | to_host).empty();
  for (int index = 0; index < max_colors; ++index) {
    const auto color = static_cast<Color>(index);
    const ColorRouting& routing = routings[color];
    for (const Route& route : std::span(routing.positions).first(routing.position_count)) {
      plan.routed.insert(color);
      for (const Port input : routing.other_inputs | PortSet{route.input}) {
        plan.entering[input].insert(arriving_color(routing, color, input));
      }
      for (const Port output : route.outputs) {
        plan.leaving[output].insert(color);
      }
      plan.needs_stepped_router |= !suits_planes(routing);
    }
  }
}

/// For a color whose routes its core may write, or whose queues it may give to another.
void plan_any_route(TilePlan& plan, const FabricSetup& fabric, Color color) {
  plan.needs_stepped_router = true;
  for (const Port port : all_ports) {
    plan.leaving[port].insert(color);
    plan.entering[port].insert(arriving_color(fabric.routing[color], color, port));
  }
  plan.entering[Port::ramp].insert(color);
}

void plan_code(TilePlan& plan, const FabricSetup& fabric, const Code& code) {
  for (const std::optional<Color> color : fabric.output_queue_colors) {
    plan.sent |= color ? ColorSet{*color} : ColorSet{};
  }
  for (const DecodedInstruction& instruction : code.instructions()) {
    if (instruction.spec == nullptr) {
      continue;
    }
    const Action action = instruction.spec->action;
    plan.actions.insert(action);
    if (action == Action::write_route || action == Action::write_setting) {
      plan_any_route(plan, fabric, static_cast<Color>(instruction.operands[0]));
    }
  }
  if (code.loads_control_sender()) {
    plan.actions.insert(Action::send_control);
  }
}

BufferId queue_buffer(const TileImage& tile,
                      const std::array<std::optional<Color>, max_queues>& colors, Color color,
                      CoreQueue (*queue_at)(int)) {
  const auto* const bound = std::ranges::find(colors, color);
  return tile.executable && bound != colors.end() ? buffer_of(queue_at(bound - colors.begin()))
                                                  : no_buffer;
}

BufferShape queue_shape(const Chip& chip, BufferId buffer) {
  // A ramp's shape gives each color its depth, so the queue is bound to one for the asking.
  constexpr Color color{};
  FabricSetup fabric;
  const bool leads_out = is_output_queue(buffer);
  (leads_out ? fabric.output_queue_colors : fabric.input_queue_colors)[queue_number(buffer)] =
      color;
  const LinkShape shape = leads_out ? ramp_out_shape(chip, fabric) : ramp_in_shape(chip, fabric);
  return {shape.capacity[color], shape.latency, shape.credit_latency};
}

}  // namespace

BufferPlan::BufferPlan(const Image& image, Loader& loader)
    : image_(image), topology_(image.topology()), tiles_(image.tiles.area()) {
  for (const Chip* chip : topology_.chips()) {
    for (const BufferId buffer : output_queue_buffers | input_queue_buffers) {
      ramp_shapes_[chip][buffer] = queue_shape(*chip, buffer);
    }
    ramp_shapes_[chip][no_buffer] = {0, 1, 1};
  }
  for (std::size_t index = 0; index < tiles_.size(); ++index) {
    const TileImage& tile = image.tiles[index];
    const Code* code =
        tile.executable ? loader.code_of(tiles_.area().coord_of(index)).get() : nullptr;
    const auto [entry, is_new] = plans_.try_emplace({tile.fabric.get(), code});
    tiles_[index] = &entry->second;
    if (is_new) {
      plan_routes(entry->second, *tile.fabric);
    }
    if (is_new && code != nullptr) {
      plan_code(entry->second, *tile.fabric, *code);
    }
  }
}

BufferId BufferPlan::leaving_buffer(Coord at, Port port, Color color) const {
  if (port == Port::ramp) {
    const TileImage& tile = image_.tiles[at];
    return queue_buffer(tile, tile.fabric->input_queue_colors, color, input_queue);
  }
  const ColorSet colors = tiles_[at]->leaving[port];
  return colors.contains(color) && topology_.beyond(at, port)
             ? link_buffer(port, colors.rank_of(color))
             : no_buffer;
}

BufferId BufferPlan::entering_buffer(Coord at, Port port, Color color) const {
  if (port == Port::ramp) {
    const TileImage& tile = image_.tiles[at];
    return queue_buffer(tile, tile.fabric->output_queue_colors, color, output_queue);
  }
  const std::optional<Coord> from = topology_.beyond(at, port);
  return from ? leaving_buffer(*from, opposite(port), color) : no_buffer;
}

bool BufferPlan::is_used(EdgePort port) const {
  const TilePlan& plan = *tiles_[port.tile];
  return !(plan.entering[port.side] | plan.leaving[port.side]).empty();
}

bool BufferPlan::edges_lead_in() const {
  return std::ranges::any_of(image_.edge_ports, [&](EdgePort port) {
    return !tiles_[port.tile]->entering[port.side].empty();
  });
}

bool BufferPlan::cores_send_control() const {
  return std::ranges::any_of(plans_, [](const auto& entry) {
    return entry.second.actions.contains(Action::send_control);
  });
}

BufferShape BufferPlan::shape_of(Coord at, BufferId buffer) const {
  if (const Port side = direction_of(buffer); side != Port::ramp) {
    const Hop hop = topology_.hop(at, side);
    return {hop.buffer_wavelets, hop.cycles, hop.cycles};
  }
  return ramp_shapes_.at(&topology_.chip(at))[buffer];
}

BufferShape BufferPlan::largest_shape_of(BufferId buffer) const {
  BufferShape largest;
  for (const Chip* chip : topology_.chips()) {
    const int hop = topology_.hop_cycles().most;
    const BufferShape shape = direction_of(buffer) == Port::ramp
                                  ? ramp_shapes_.at(chip)[buffer]
                                  : BufferShape{chip->router_buffer_wavelets, hop, hop};
    largest = {std::max(largest.capacity, shape.capacity), std::max(largest.latency, shape.latency),
               std::max(largest.credit_latency, shape.credit_latency)};
  }
  return largest;
}

}  // namespace wse::fast
