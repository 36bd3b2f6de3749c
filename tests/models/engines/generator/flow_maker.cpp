#include <algorithm>

#include "models/fabric/wavelet.hpp"
#include "tests/models/engines/generator/flow.hpp"

namespace wse::test {
namespace {

constexpr Word advance_word = control_word::with_command(SwitchCommand::advance);
constexpr int highest_index = 3;

ColorRouting ring_of(Route first, Route second) {
  return {.positions = {first, second}, .position_count = 2, .ring = true};
}

/// Swaps the axis of `input`, or both for the ramp.
void swap_at(ColorRouting& routing, Port input) {
  routing.swap_x = input != Port::south && input != Port::north;
  routing.swap_y = input != Port::west && input != Port::east;
}

/// Gives the partner color the same routes and bursts, so that the two cross at each swap.
void mirror(Flow& flow) {
  const Flow original = flow;
  for (const auto& [lane, routing] : original.routes) {
    if (!flow.routes.try_emplace({lane.first, partner_of(lane.second)}, routing).second) {
      flow = original;
      return;
    }
  }
  for (Burst burst : original.bursts) {
    burst.source.second = partner_of(burst.source.second);
    flow.bursts.push_back(burst);
  }
}

}  // namespace

Errand FlowMaker::any_send() {
  return {.kind = Errand::Kind::send, .count = draw_.between(1, draw_.pick({3, 16, 40}))};
}

void FlowMaker::keep(const Flow& flow) {
  for (const auto& [lane, routing] : flow.routes) {
    for (const Route& route : routing.positions) {
      used_links_[lane.first] |= route.outputs;
    }
  }
}

std::optional<Port> FlowMaker::way_out(Coord at) {
  PortSet open;
  for (const Port port : compass_ports) {
    if (area_.contains(neighbour(at, port)) && visited_[neighbour(at, port)] == 0) {
      open.insert(port);
    }
  }
  if (!draw_.has(Feature::contention)) {
    open = open - used_links_[at];
  } else if (!(open & used_links_[at]).empty() && draw_.chance(80)) {
    open = open & used_links_[at];
  }
  if (open.empty()) {
    return std::nullopt;
  }
  const Port port = draw_.pick(open);
  visited_[neighbour(at, port)] = 1;
  return port;
}

std::vector<FlowMaker::Stop> FlowMaker::path(Coord start) {
  visited_ = Grid<std::uint8_t>(area_);
  visited_[start] = 1;
  std::vector<Stop> stops{{start}};
  for (int hops = draw_.between(1, area_.width + area_.height); hops > 0; --hops) {
    if (const std::optional<Port> port = way_out(stops.back().at)) {
      stops.back().output = *port;
      stops.push_back({neighbour(stops.back().at, *port), opposite(*port)});
    }
  }
  return stops.size() > 1 ? stops : std::vector<Stop>{};
}

Flow FlowMaker::tree(Color color) {
  is_switched_ = draw_.maybe(Feature::switches, 50) || draw_.maybe(Feature::switch_commands, 70);
  is_filtered_ = draw_.maybe(Feature::filters, 70);
  is_swapped_ = draw_.maybe(Feature::color_swap, 70);
  const Coord root = any_tile();
  visited_ = Grid<std::uint8_t>(area_);
  visited_[root] = 1;

  Flow flow;
  grow(flow, root, Port::ramp, color, draw_.between(1, area_.width + area_.height));
  for (int bursts = draw_.between(1, 3); bursts > 0; --bursts) {
    Errand send = any_send();
    if (flow.routes.begin()->first.first == flow.routes.rbegin()->first.first) {
      // The core sends to itself, and no more than any ramp holds.
      send.count = 1;
    } else if (is_switched_ && draw_.chance(25)) {
      send.advances_switch = true;
    } else {
      send.is_counted = !is_filtered_ && draw_.maybe(Feature::data_lengths, 25);
    }
    if (is_filtered_ || draw_.chance(10)) {
      send.index = draw_.between(0, highest_index);
    }
    flow.bursts.push_back({{area_.index_of(root), color}, send, any_control()});
  }
  if (is_swapped_ && draw_.chance(50)) {
    mirror(flow);
  }
  return flow;
}

void FlowMaker::grow(Flow& flow, Coord at, Port input, Color color, int hops) {
  if (!is_swapped_ || draw_.chance(50)) {
    branch(flow, at, input, color, hops, true);
    return;
  }
  const Lane swapped{area_.index_of(at), partner_of(color)};
  branch(flow, at, input, swapped.second, hops, true);
  swap_at(flow.routes[swapped], input);
  if (draw_.chance(30)) {
    // Both colors of the pair carry each wavelet on. A core could not receive both at once.
    branch(flow, at, input, color, hops / 2, false);
  }
}

void FlowMaker::branch(Flow& flow, Coord at, Port input, Color color, int hops, bool may_deliver) {
  const bool may_fork = is_switched_ || draw_.has(Feature::multicast);
  Route route{input};
  for (int ways = may_fork && draw_.chance(25) ? 2 : 1; hops > 0 && ways > 0; --ways) {
    if (const std::optional<Port> port = way_out(at)) {
      route.outputs.insert(*port);
      grow(flow, neighbour(at, *port), opposite(*port), color,
           route.outputs.size() > 1 ? hops / 2 : hops - 1);
    }
  }
  const bool delivers = route.outputs.empty() ? !draw_.maybe(Feature::drops, 25)
                                              : input != Port::ramp && may_fork && draw_.chance(35);
  if (may_deliver && delivers) {
    route.outputs.insert(Port::ramp);
  }

  const bool must_choose = route.outputs.size() > 1 && !draw_.has(Feature::multicast);
  ColorRouting routing =
      is_switched_ && (must_choose || draw_.chance(30)) ? switch_over(route) : fixed_routing(route);
  if (is_filtered_ && delivers) {
    routing.filter = any_filter();
  }
  if (draw_.maybe(Feature::switch_commands, 40) || draw_.maybe(Feature::long_control, 40)) {
    routing.pop = draw_.pick({PopMode::always, PopMode::on_advance, PopMode::on_advance_or_none});
  }
  routing.delivers_taskless = draw_.maybe(Feature::long_control, 40);
  flow.routes[{area_.index_of(at), color}] = routing;
}

ColorRouting FlowMaker::switch_over(Route all) {
  ColorRouting routing;
  routing.position_count = draw_.pick({2, 2, 2, 3, 4});
  routing.start_position = draw_.chance(20) ? draw_.below(routing.position_count) : 0;
  routing.ring = !draw_.maybe(Feature::switch_commands, 30);
  for (int position = 0; position < routing.position_count; ++position) {
    Route& route = routing.positions[position];
    route.input = all.input;
    if (!all.outputs.empty() && !draw_.maybe(Feature::drops, 20)) {
      route.outputs =
          draw_.maybe(Feature::multicast, 40) ? all.outputs : PortSet{draw_.pick(all.outputs)};
    }
  }
  return routing;
}

Filter FlowMaker::any_filter() {
  Filter filter{draw_.pick({Filter::Kind::counter, Filter::Kind::range})};
  filter.period = draw_.between(2, highest_index + 1);
  filter.first = draw_.below(filter.period);
  filter.last = draw_.between(filter.first, filter.period - 1);
  filter.start = draw_.chance(30) ? draw_.below(filter.period) : 0;
  filter.counts_control = draw_.chance(30);
  return filter;
}

std::optional<Word> FlowMaker::any_control() {
  Word word = is_switched_ && draw_.chance(80) ? advance_word : 0;
  if (draw_.maybe(Feature::switch_commands, 70)) {
    word = draw_.bits() & control_word::commands_mask;
  }
  if (draw_.maybe(Feature::long_control, 70)) {
    constexpr Word no_task = Word{control_word::no_task} << control_word::task_shift;
    constexpr Word task_bits = Word{63} << control_word::task_shift;
    // Sparse bits leave most commands empty, so that the switches can come round again.
    const Word slots = draw_.bits() & (draw_.chance(50) ? draw_.bits() : 0) & ~task_bits;
    const Word task = draw_.chance(50) ? no_task : draw_.bits() & task_bits;
    return control_word::long_form_flag | (word & advance_word) | slots | task;
  }
  if (draw_.maybe(Feature::control_tasks, 60)) {
    const Word task = draw_.bits();
    word |= control_word::with_task(task, draw_.bits());
  }
  return word != 0 ? std::optional(word) : std::nullopt;
}

Flow FlowMaker::shuttle(Color color) {
  const std::vector<Stop> stops = path(any_tile());
  Flow flow;
  for (const Stop& stop : stops) {
    Route there{stop.input, {stop.output}};
    Route back{stop.output, {stop.input}};
    if (stop.input != Port::ramp && stop.output != Port::ramp &&
        draw_.maybe(Feature::multicast, 30)) {
      (draw_.chance(50) ? there : back).outputs.insert(Port::ramp);
    }
    flow.routes[{area_.index_of(stop.at), color}] = ring_of(there, back);
  }
  if (!stops.empty()) {
    for (const Stop& end : {stops.front(), stops.back()}) {
      flow.bursts.push_back({{area_.index_of(end.at), color}, any_send(), advance_word});
    }
  }
  return flow;
}

Flow FlowMaker::gather(Color color) {
  Flow flow;
  for (const Stop& stop : path(any_tile())) {
    const Lane lane{area_.index_of(stop.at), color};
    const Route through{stop.input, {stop.output}};
    flow.routes[lane] = fixed_routing(through);
    if (stop.input == Port::ramp) {
      flow.bursts.push_back({lane, any_send(), advance_word});
    } else if (stop.output != Port::ramp && draw_.chance(60)) {
      flow.routes[lane] = ring_of({Port::ramp, {stop.output}}, through);
      flow.bursts.push_back({lane, any_send()});
      flow.bursts.back().send.advances_switch = true;
    }
  }
  std::ranges::reverse(flow.bursts);
  return flow;
}

}  // namespace wse::test
