#include "models/engines/fast/timing/color_routes.hpp"

#include <algorithm>
#include <memory>

namespace wse::fast {
namespace {

void disconnect(Site site, const ColorRoute& color_route) {
  RouterInput& input = site.planes().input(color_route.input());
  input.selected.reset(site.bit);
  for (CrossbarPath& path : input.paths) {
    path.routed.reset(site.bit);
  }
}

/// All that has been admitted since the last count has gone the way that the color route is set to.
void enter_admissions(Site site, const ColorRoute& color_route, std::uint32_t count) {
  for (const Port port : color_route.front_outputs) {
    site.tile().forwarded[port] += count;
  }
  if (count > 0 && site.mode() == ValueMode::deferred && color_route.stream_switch != nullptr &&
      !color_route.front_is_control) {
    color_route.stream_switch->owe(count);
  }
}

void count_admissions(Site site, const ColorRoute& color_route) {
  PlaneCounter& counter = site.planes().input(color_route.input()).admissions;
  enter_admissions(site, color_route, counter.take(site.bit));
}

/// Null if no switch stands at the buffer.
ColorRoute* color_route_at(Site site, BufferId buffer) {
  const std::span<ColorRoute> color_routes = site.tile().color_routes;
  const auto color_route = std::ranges::find(color_routes, buffer, &ColorRoute::connected_input);
  return color_route == color_routes.end() ? nullptr : &*color_route;
}

void follow_tokens(Site site, ColorRoute& color_route, Cycle now) {
  const BufferId buffer = color_route.input();
  ControlTokens& tokens = site.tile().tokens;
  const std::optional<Wavelet> front = tokens.front(buffer);
  if (front && front->is_control) {
    for (const Port port : color_route.front_outputs) {
      const RouterOutput& output = site.planes().output(color_route.outputs[port]);
      if (output.round_moves(now).test(site.bit)) {
        const int earlier = output.wide != nullptr ? output.move_count(site.bit, now) : 0;
        site.send_token(output.buffer, color_route.color_switch.outgoing(*front), now, earlier);
      }
    }
  }

  RouterInput& input = site.planes().input(buffer);
  if (!input.round_moves(now).test(site.bit)) {
    return;
  }
  tokens.pop(buffer);
  site.block.have_tokens_moved = true;
  if (front || tokens.front(buffer)) {
    count_admissions(site, color_route);
    disconnect(site, color_route);
    input.has_tokens.assign(site.bit, tokens.any_in(buffer));
    if (front) {
      color_route.color_switch.release(*front);
    }
    connect(site, color_route);
  }
}

/// The outputs that the wavelet which a color route holds has yet to get through.
PortSet unserved_outputs(Site site, const ColorRoute& color_route) {
  PortSet unserved;
  if (color_route.input() != no_buffer &&
      site.planes().input(color_route.input()).held.test(site.bit)) {
    for (const Port port : color_route.front_outputs) {
      if (site.planes().output(color_route.outputs[port]).pending.test(site.bit)) {
        unserved.insert(port);
      }
    }
  }
  return unserved;
}

template <unsigned first_words>
void pass_payloads(Block& block, BufferSet buffers) {
  for (const BufferId buffer : buffers) {
    const RouterInput& input = block.planes.input(buffer);
    const auto pass = [&](unsigned bit) { input.stream_switches[bit]->pass_one(); };
    input.admitted.for_each<first_words>(pass, input.feeds_stream_switch, block.eager);
  }
}

}  // namespace

void connect(Site site, ColorRoute& color_route) {
  color_route.connected_input = color_route.input();
  if (color_route.input() == no_buffer) {
    return;
  }
  const Wavelet front = site.tile().tokens.front(color_route.input()).value_or(Wavelet{});
  color_route.front_outputs = color_route.color_switch.admit(front);
  color_route.front_is_control = front.is_control;

  RouterInput& input = site.planes().input(color_route.input());
  input.selected.set(site.bit);
  if (color_route.stream_switch != nullptr) {
    color_route.stream_switch->present_route = color_route.color_switch.route();
    input.feeds_stream_switch.assign(site.bit, !front.is_control);
  }
  site.planes().may_admit.insert(input.buffer);
  for (const Port port : color_route.front_outputs) {
    const RouterOutput* output = &site.planes().output(color_route.outputs[port]);
    std::ranges::find(input.paths, output, &CrossbarPath::output)->routed.set(site.bit);
  }
}

void prefetch_routes(const Tile& tile) {
  prefetch(tile.color_routes.data(), tile.color_routes.size_bytes());
  tile.tokens.prefetch();
}

void prefetch_stream_switch(Site site, BufferId buffer) {
  if (const ColorRoute* color_route = color_route_at(site, buffer)) {
    prefetch(color_route->stream_switch, sizeof(StreamSwitch));
  }
}

void receive_token(Site site, const TokenInbox::Message& message, Cycle now) {
  const BufferId buffer = message.buffer;
  const int ahead =
      site.planes().receiving_ends[buffer]->level_after(site.bit, now - 1) + message.earlier;
  site.tile().tokens.add(buffer, ahead, message.wavelet);
  site.block.have_tokens_moved = true;
  if (is_input_queue(buffer)) {
    return;
  }
  site.planes().input(buffer).has_tokens.set(site.bit);
  if (ColorRoute* color_route = ahead == 0 ? color_route_at(site, buffer) : nullptr) {
    count_admissions(site, *color_route);
    disconnect(site, *color_route);
    connect(site, *color_route);
  }
}

void follow_tokens(Site site, Cycle now) {
  for (ColorRoute& color_route : site.tile().color_routes) {
    if (color_route.connected_input != no_buffer &&
        site.planes().input(color_route.connected_input).has_tokens.test(site.bit)) {
      follow_tokens(site, color_route, now);
    }
  }
}

void pass_stream_switches(Block& block) {
  const BufferSet buffers = block.planes.admitting & block.stream_switch_buffers;
  if (block.planes.kind == PlaneKind::small_grid) {
    pass_payloads<small_grid_words>(block, buffers.first_word());
  } else {
    pass_payloads<Plane::word_count>(block, buffers);
  }
}

void count_admissions(Block& block, int times) {
  PerBuffer<std::unique_ptr<const PlaneCounter::Counts>> counts;
  for (unsigned bit = 0; bit < block_tiles; ++bit) {
    for (const ColorRoute& color_route : block.tiles[bit].color_routes) {
      const BufferId buffer = color_route.connected_input;
      if (buffer == no_buffer) {
        continue;
      }
      if (!counts[buffer]) {
        counts[buffer] = std::make_unique<PlaneCounter::Counts>(
            block.planes.input(buffer).admissions.take_all());
      }
      if (const std::uint32_t count = (*counts[buffer])[bit]; count > 0) {
        enter_admissions({block, bit}, color_route, count * times);
      }
    }
  }
}

RouterState state_of_color_routes(Site site) {
  RouterState state{.forwarded = site.tile().forwarded};
  state.colors.reserve(site.tile().color_routes.size());
  for (const ColorRoute& color_route : site.tile().color_routes) {
    state.colors.push_back({color_route.color, color_route.color_switch});
    const PortSet unserved = unserved_outputs(site, color_route);
    if (!unserved.empty()) {
      state.colors.back().transit = {color_route.color_switch.route().input, color_route.color,
                                     unserved};
    }
    // The planes count a wavelet when it is admitted, and a router when it leaves.
    for (const Port port : unserved) {
      --state.forwarded[port];
    }
  }
  return state;
}

void restore_color_routes(Site site, const RouterState& state) {
  Planes& planes = site.planes();
  site.tile().forwarded = state.forwarded;
  for (auto routed = state.colors.begin(); ColorRoute & color_route : site.tile().color_routes) {
    const auto& [color, color_switch, transit] = *routed++;
    if (color_route.input() != no_buffer) {
      disconnect(site, color_route);
    }
    color_route.color_switch = color_switch;
    connect(site, color_route);
    if (!transit) {
      continue;
    }
    planes.input(color_route.input()).held.set(site.bit);
    planes.holding.insert(color_route.input());
    for (const Port port : transit->remaining) {
      const BufferId output = color_route.outputs[port];
      planes.output(output).pending.set(site.bit);
      planes.wanted.insert(output);
      planes.may_send.insert(output);
      ++site.tile().forwarded[port];
    }
  }
}

}  // namespace wse::fast
