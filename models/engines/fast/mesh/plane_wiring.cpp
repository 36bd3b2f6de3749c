#include "models/engines/fast/mesh/plane_wiring.hpp"

#include <algorithm>
#include <memory>

namespace wse::fast {
namespace {

PlaneKind kind_for(const BufferPlan& buffer_plan, const BitLayout& bit_layout) {
  const Topology& topology = buffer_plan.topology();
  if (topology.widths().widest() > 1) {
    return PlaneKind::wide_ports;
  }
  if (bit_layout.bit_count() > std::size_t{small_grid_words} * Plane::word_bits) {
    return PlaneKind::usual;
  }
  int most_colors = 0;
  for (std::size_t index = 0; index < topology.area().size(); ++index) {
    for (const Port port : compass_ports) {
      most_colors =
          std::max(most_colors, buffer_plan[topology.area().coord_of(index)].leaving[port].size());
    }
  }
  return number(link_buffer(Port{}, most_colors)) <= BufferSet::word_bits ? PlaneKind::small_grid
                                                                          : PlaneKind::usual;
}

/// Where a buffer's slice starts in the planes of its quad.
int first_word_of(BufferId buffer) {
  return BufferQuad::slice_of(buffer) * small_grid_words;
}

void share_links(Planes& planes) {
  for (const Port port : compass_ports) {
    BufferSet link;
    for (int rank = 0; rank < max_colors; ++rank) {
      if (planes.sending_ends[link_buffer(port, rank)] != nullptr) {
        link.insert(link_buffer(port, rank));
      }
    }
    if (link.size() > 1) {
      planes.shared_links.push_back(link);
    }
  }
}

void join_quads(Planes& planes) {
  for (BufferQuad& quad : planes.quads) {
    for (int index = quad.first; index < quad.first + BufferQuad::size; ++index) {
      if (const BufferEnd* end = planes.sending_ends[static_cast<BufferId>(index)]) {
        quad.sending.add_approaches(*end);
      }
      if (const BufferEnd* end = planes.receiving_ends[static_cast<BufferId>(index)]) {
        quad.receiving.add_approaches(*end);
      }
    }
  }
}

}  // namespace

template <class Value>
Value* PlaneWiring::zeros(std::size_t count) {
  auto* const first = arena_.allocate_object<Value>(count);
  std::uninitialized_value_construct_n(first, count);
  return first;
}

PlaneWiring::PlaneWiring(const BufferPlan& buffer_plan, const BitLayout& bit_layout,
                         std::span<Block> blocks, Arena& arena)
    : buffer_plan_(buffer_plan),
      bit_layout_(bit_layout),
      blocks_(blocks),
      arena_(&arena),
      margin_(bit_layout.strip_blocks() + 1) {
  const Topology& topology = buffer_plan.topology();
  for (const BufferId buffer :
       {buffer_of(output_queue(0)), buffer_of(input_queue(0)), link_buffer(Port{}, 0)}) {
    const BufferShape shape = buffer_plan.largest_shape_of(buffer);
    // The far end of a link may be as far behind as the shortest link is long.
    const int lag = direction_of(buffer) == Port::ramp ? 0 : topology.hop_cycles().least;
    const unsigned cycles = std::max(shape.latency, shape.credit_latency) + lag;
    depth_ = std::max(depth_, std::bit_ceil(cycles));
  }
  const std::size_t most_planes = (blocks.size() + 2 * margin_) * topology.widths().widest();
  // An odd number keeps the slots out of each other's way in the host's cache.
  ring_ = {static_cast<std::uint32_t>((most_planes | 1U) * Plane::word_count), depth_ - 1};
  for (Block& block : blocks) {
    block.planes.ring = ring_;
    block.planes.log = {zeros<Moves>(depth_), depth_ - 1};
    block.planes.widths = topology.widths();
    block.planes.set_kind(kind_for(buffer_plan, bit_layout));
  }
}

RouterInput& PlaneWiring::input(Block& block, BufferId buffer) {
  if (block.planes.receiving_ends[buffer] == nullptr) {
    add_end(block, *arena_.new_object<RouterInput>(arena_.resource()), buffer, Side::receiving);
  }
  return block.planes.input(buffer);
}

RouterOutput& PlaneWiring::output(Block& block, BufferId buffer) {
  if (block.planes.sending_ends[buffer] == nullptr) {
    add_end(block, *arena_.new_object<RouterOutput>(), buffer, Side::sending);
  }
  return block.planes.output(buffer);
}

void PlaneWiring::path(Block& block, BufferId from, BufferId to) {
  RouterInput& start = input(block, from);
  if (RouterOutput& end = output(block, to); !end.sources.contains(from)) {
    end.sources.insert(from);
    start.outputs.insert(to);
    start.paths.push_back({&end});
  }
}

void PlaneWiring::queue(Block& block, CoreQueue queue) {
  const BufferId buffer = buffer_of(queue);
  const bool sends = is_output_queue(buffer);
  if ((sends ? block.planes.sending_ends : block.planes.receiving_ends)[buffer] == nullptr) {
    add_end(block, *arena_.new_object<BufferEnd>(), buffer,
            sends ? Side::sending : Side::receiving);
  }
}

void PlaneWiring::finish(Block& block) {
  share_links(block.planes);
  join_quads(block.planes);
}

void PlaneWiring::join_tiles(Site sender, Site receiver, BufferId buffer, BufferShape shape) {
  const auto bits_away =
      static_cast<int>((&receiver.block - &sender.block) * block_tiles +
                       static_cast<int>(receiver.bit) - static_cast<int>(sender.bit));
  join_tile(receiver, *receiver.planes().receiving_ends[buffer], Side::receiving, -bits_away,
            shape.latency);
  // No route may lead to an input queue.
  if (BufferEnd* sending = sender.planes().sending_ends[buffer]) {
    join_tile(sender, *sending, Side::sending, bits_away, shape.credit_latency);
    sending->set_level_after(sender.bit, Cycle{0}, shape.capacity);
  }
}

void PlaneWiring::add_end(Block& block, BufferEnd& end, BufferId buffer, Side side) {
  const std::scoped_lock lock(mutex_);
  const bool sends = side == Side::sending;
  (sends ? block.planes.sending_ends : block.planes.receiving_ends)[buffer] = &end;
  static_cast<Level&>(end) = new_level(block, buffer, side);
  end.buffer = buffer;
  end.lanes = lanes_of(buffer);
  end.wide = block.planes.widths.widest() > 1 ? arena_.new_object<WideEnd>() : nullptr;
  end.ring = ring_;
  end.own = history_of(block, buffer, side);
  end.fill(sends ? buffer_plan_.largest_shape_of(buffer).capacity : 0, block.planes.word_count());

  if (const Topology& topology = buffer_plan_.topology();
      topology.is_regular() || buffer == no_buffer) {
    const BufferShape shape = buffer_plan_.shape_of(topology.area().coord_of(0), buffer);
    const Port way = sends ? direction_of(buffer) : opposite(direction_of(buffer));
    end.far = far_end(block, buffer, side, bit_layout_.bits_towards(way),
                      sends ? shape.credit_latency : shape.latency);
  }
}

void PlaneWiring::join_tile(Site site, BufferEnd& end, Side side, int bits_away, int latency) {
  FarEnd* far = &end.far;
  while (far->tiles != nullptr && (far->bits_away != bits_away || far->latency != latency)) {
    if (far->next == nullptr) {
      far->next = arena_.new_object<FarEnd>();
    }
    far = far->next;
  }
  if (far->tiles == nullptr) {
    *far = far_end(site.block, end.buffer, side, bits_away, latency);
    far->tiles = zeros<Plane>(1);
  }
  far->tiles->set(site.bit);
}

FarEnd PlaneWiring::far_end(Block& block, BufferId buffer, Side side, int bits_away, int latency) {
  const bool sends = side == Side::sending;
  for (const int bit : {bits_away, bits_away + block_tiles - 1}) {
    if (MoveSource* source = move_source(block, block_of(bit), latency)) {
      (sends ? source->moves.popped : source->moves.pushed).insert(buffer);
    }
  }
  History moves = history_of(block, buffer, sends ? Side::receiving : Side::sending);
  moves.first += bits_away >> std::countr_zero(Plane::word_bits);
  return {moves, static_cast<int>(bits_away & (Plane::word_bits - 1)), latency, bits_away};
}

/// Null if there is no such block, and on a small grid, which has its quads' approaches instead.
MoveSource* PlaneWiring::move_source(Block& block, int blocks_away, int latency) {
  const std::size_t index = &block - blocks_.data() + blocks_away;
  if (index >= blocks_.size() || block.planes.kind == PlaneKind::small_grid) {
    return nullptr;
  }
  const MoveLog log = blocks_[index].planes.log;
  std::vector<MoveSource>& move_sources = block.planes.move_sources;
  const auto found = std::ranges::find_if(move_sources, [&](const MoveSource& each) {
    return each.log.first == log.first && each.latency == latency;
  });
  return found != move_sources.end() ? &*found
                                     : &move_sources.emplace_back(MoveSource{log, latency});
}

int PlaneWiring::lanes_of(BufferId buffer) const {
  return buffer_plan_.topology().widths().of(direction_of(buffer));
}

BufferQuad::End& PlaneWiring::quad_end_of(Block& block, BufferId buffer, Side side) {
  std::vector<BufferQuad>& quads = block.planes.quads;
  const int first = BufferQuad::first_of(buffer);
  auto quad = std::ranges::find(quads, first, &BufferQuad::first);
  if (quad == quads.end()) {
    int capacity = 0;
    for (int index = first; index < first + BufferQuad::size; ++index) {
      capacity =
          std::max(capacity, buffer_plan_.largest_shape_of(static_cast<BufferId>(index)).capacity);
    }
    const auto new_end = [&] {
      return BufferQuad::End{new_level(capacity, PlaneKind::small_grid),
                             {new_history(1)->words.data()}};
    };
    quad = quads.insert(quad, {first, new_end(), new_end()});
  }
  return side == Side::sending ? quad->sending : quad->receiving;
}

Level PlaneWiring::new_level(Block& block, BufferId buffer, Side side) {
  if (block.planes.kind != PlaneKind::small_grid) {
    return new_level(buffer_plan_.largest_shape_of(buffer).capacity, block.planes.kind);
  }
  const Level& whole = quad_end_of(block, buffer, side);
  return {{whole.ready.words + first_word_of(buffer)}, whole.digit_count};
}

Level PlaneWiring::new_level(int capacity, PlaneKind kind) {
  const int digit_count = Level::digits_for(capacity, least_digits(kind));
  return {zeros<Plane>(1 + digit_count)->ref(), digit_count};
}

History PlaneWiring::history_of(Block& block, BufferId buffer, Side side) {
  if (block.planes.kind == PlaneKind::small_grid) {
    return {quad_end_of(block, buffer, side).own.first + first_word_of(buffer)};
  }
  const bool is_shared = direction_of(buffer) != Port::ramp;
  const std::size_t lane_planes = is_shared ? blocks_.size() + 2 * margin_ : 1;
  Plane*& planes = is_shared ? histories_[{buffer, side}] : ramp_histories_[{&block, buffer, side}];
  if (planes == nullptr) {
    planes = new_history(lane_planes * lanes_of(buffer));
  }
  Plane& own = planes[is_shared ? margin_ + (&block - blocks_.data()) : 0];
  return {own.words.data(), lane_planes * Plane::word_count};
}

/// Those that need less than a slot of the ring share their slots.
Plane* PlaneWiring::new_history(std::size_t slot_planes) {
  std::span<Plane> room = spare_planes_;
  if (room.size() < slot_planes) {
    const std::size_t whole_slot = ring_.slot_words / Plane::word_count;
    room = {zeros<Plane>(depth_ * whole_slot), whole_slot};
  }
  if (room.data() == spare_planes_.data() || room.size() - slot_planes > spare_planes_.size()) {
    spare_planes_ = room.subspan(slot_planes);
  }
  return room.data();
}

}  // namespace wse::fast
