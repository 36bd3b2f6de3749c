// The instructions with which a core steers routers.

#include <algorithm>
#include <limits>

#include "models/pe/core.hpp"

namespace wse {
namespace {

bool is_valid(RouterSetting setting, Word value) {
  switch (setting) {
    case RouterSetting::route_0:
    case RouterSetting::route_1:
    case RouterSetting::route_2:
    case RouterSetting::route_3:
      return route_from_word(value).has_value();
    case RouterSetting::position:
      return value < max_switch_positions;
    case RouterSetting::position_count:
      return value >= 1 && value <= max_switch_positions;
    case RouterSetting::pop_mode:
      return value <= number(PopMode::on_advance_or_none);
    case RouterSetting::ring:
      return value <= 1;
    case RouterSetting::filter_first:
    case RouterSetting::filter_last:
    case RouterSetting::filter_period:
    case RouterSetting::filter_count:
      return value <= std::numeric_limits<std::uint16_t>::max();
    case RouterSetting::input_queue:
    case RouterSetting::output_queue:
      return value < max_colors;
    case RouterSetting::resume:
    case RouterSetting::flush:
      break;
  }
  return true;
}

Cycles cycles_to_take_effect(RouterSetting setting, const CoreParameters& core) {
  if (setting == RouterSetting::input_queue || setting == RouterSetting::output_queue) {
    return 1;
  }
  return setting == RouterSetting::flush ? std::max(core.route_write_cycles, core.ramp_out_cycles)
                                         : core.route_write_cycles;
}

}  // namespace

void Core::send_control(const DecodedInstruction& instruction) {
  const auto [a, b, c, unused] = instruction.operands;
  const Descriptor& output = state_.control.descriptors[static_cast<DescriptorId>(a)].descriptor;
  Word payload = control_word::with_command(SwitchCommand::advance);
  if (instruction.spec->action == Action::send_control) {
    payload = (state_.registers[b] & ~control_word::long_form_flag) |
              (output.sends_control() ? control_word::long_form_flag : 0);
  }
  queues_.send(static_cast<QueueId>(output.queue), {.payload = payload, .is_control = true}, now(),
               state_.counters);
}

void Core::write_route(const DecodedInstruction& instruction) {
  const auto [a, position, c, unused] = instruction.operands;
  const auto color = static_cast<Color>(a);
  const std::optional<Route> route = route_from_word(state_.registers[c]);
  // A core can change the positions that a color has, or give an unrouted color its first.
  if (!route || position >= std::max<int>(fabric_.routing[color].position_count, 1)) {
    throw Fault{FaultKind::bad_route, state_.registers[c]};
  }
  queues_.write_route({color, position, *route, now() + parameters_.route_write_cycles});
}

void Core::write_setting(const DecodedInstruction& instruction) {
  const auto [a, b, c, unused] = instruction.operands;
  const auto setting = static_cast<RouterSetting>(b);
  const Word value = state_.registers[c];
  if (!is_valid(setting, value)) {
    throw Fault{FaultKind::bad_route, value};
  }
  RouteWrite write{.color = static_cast<Color>(a),
                   .effective = now() + cycles_to_take_effect(setting, parameters_)};
  if (setting <= RouterSetting::route_3) {
    write.position = number(setting);
    write.route = *route_from_word(value);
  } else {
    write.setting = setting;
    write.value = static_cast<std::uint16_t>(value);
  }
  queues_.write_route(write);
}

}  // namespace wse
