#include "models/fast/mesh/plane_wiring.hpp"

#include <algorithm>

namespace wse::fast {
namespace {

template <class Part>
Part& add_to(std::vector<std::unique_ptr<Part>>& parts) {
  return *parts.emplace_back(std::make_unique<Part>());
}

}  // namespace

Inlet& PlaneWiring::inlet(Block& block, Ring ring) {
  if (block.receiving_ends[ring] == nullptr) {
    join(block, add_to(block.planes.inlets), ring, Side::receiving);
  }
  return block.inlet(ring);
}

Outlet& PlaneWiring::outlet(Block& block, Ring ring) {
  if (block.sending_ends[ring] == nullptr) {
    join(block, add_to(block.planes.outlets), ring, Side::sending);
  }
  return block.outlet(ring);
}

void PlaneWiring::feed(Block& block, Ring from, Ring to) {
  Inlet& start = inlet(block, from);
  Outlet& end = outlet(block, to);
  if (std::ranges::count(start.feeds, &end, &Feed::outlet) == 0) {
    Feed& feed = add_to(block.planes.feeds);
    feed.inlet = &start;
    feed.outlet = &end;
    start.feeds.push_back(&feed);
    end.feeds.push_back(&feed);
  }
}

void PlaneWiring::queue(Block& block, Gate gate) {
  const Ring ring = ring_of(gate);
  const bool sends = is_output_queue(ring);
  if ((sends ? block.sending_ends : block.receiving_ends)[ring] == nullptr) {
    QueueEnd& end = add_to(sends ? block.planes.output_queues : block.planes.input_queues);
    end.gate = gate;
    join(block, end, ring, sends ? Side::sending : Side::receiving);
  }
}

void PlaneWiring::share_links(Block& block) {
  for (const Port port : compass_ports) {
    std::vector<Outlet*> link;
    for (int rank = 0; rank < max_colors; ++rank) {
      if (block.sending_ends[link_ring(port, rank)] != nullptr) {
        link.push_back(&block.outlet(link_ring(port, rank)));
      }
    }
    if (link.size() > 1) {
      block.planes.shared_links.push_back(std::move(link));
    }
  }
}

void PlaneWiring::join(Block& block, RingEnd& end, Ring ring, Side side) {
  const bool sends = side == Side::sending;
  (sends ? block.sending_ends : block.receiving_ends)[ring] = &end;

  const RingShape shape = floor_plan_.shape_of(ring);
  end.latency = sends ? shape.credit_latency : shape.latency;
  for (int digits = shape.capacity; digits != 0; digits /= 2) {
    const bool starts_set = sends && digits % 2 == 1;
    Plane& digit = end.level.at(end.digit_count++);
    digit.words.fill(starts_set ? ~std::uint64_t{0} : 0);
    end.ready = end.ready | digit;
  }

  const Port way = sends ? direction_of(ring) : opposite(direction_of(ring));
  const int far_bits = bits_towards(way, block.row_bits);
  end.own = history_of(block, ring, side);
  end.far = history_of(block, ring, sends ? Side::receiving : Side::sending);
  end.far.first += far_bits >> std::countr_zero(Plane::word_bits);
  end.far_shift = far_bits & (Plane::word_bits - 1);
}

History PlaneWiring::history_of(const Block& block, Ring ring, Side side) {
  const RingShape shape = floor_plan_.shape_of(ring);
  const unsigned latency = side == Side::sending ? shape.latency : shape.credit_latency;
  // The far end of a link may be as far behind as the link is long.
  const std::size_t cycles =
      std::bit_ceil(direction_of(ring) == Port::ramp ? latency : 2 * latency);
  longest_memory_ = std::max<Cycles>(longest_memory_, cycles);

  const std::size_t cycle_planes = blocks_.size() + 2 * margin_;
  std::vector<Plane>& planes = histories_[{ring, side}];
  planes.resize(cycles * cycle_planes);
  return {planes[margin_ + (&block - blocks_.data())].words.data(),
          cycle_planes * Plane::word_count, cycles - 1};
}

}  // namespace wse::fast
