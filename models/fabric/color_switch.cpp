#include "models/fabric/color_switch.hpp"

#include <algorithm>
#include <stdexcept>

namespace wse {
namespace {

bool pops(PopMode mode, SwitchCommand command, bool advances) {
  switch (mode) {
    case PopMode::always:
      return true;
    case PopMode::on_advance:
      return advances;
    case PopMode::on_advance_or_none:
      return advances || command == SwitchCommand::none;
    case PopMode::never:
      break;
  }
  return false;
}

}  // namespace

void ColorSwitch::apply(const RouteWrite& write) {
  const std::uint16_t value = write.value;
  switch (write.setting.value_or(RouterSetting::route_0)) {
    case RouterSetting::route_0:
    case RouterSetting::route_1:
    case RouterSetting::route_2:
    case RouterSetting::route_3:
      routing_.positions[write.position] = write.route;
      routing_.position_count = std::max<int>(routing_.position_count, write.position + 1);
      break;
    case RouterSetting::position:
      position_ = value;
      break;
    case RouterSetting::position_count:
      routing_.position_count = value;
      break;
    case RouterSetting::pop_mode:
      routing_.pop = static_cast<PopMode>(value);
      break;
    case RouterSetting::ring:
      routing_.ring = value != 0;
      break;
    case RouterSetting::filter_first:
      routing_.filter.first = value;
      break;
    case RouterSetting::filter_last:
      routing_.filter.last = value;
      break;
    case RouterSetting::filter_period:
      routing_.filter.period = value;
      break;
    case RouterSetting::filter_count:
      filter_count_ = value;
      break;
    case RouterSetting::resume:
      is_stopped_ = false;
      break;
    case RouterSetting::flush:
    case RouterSetting::input_queue:
    case RouterSetting::output_queue:
      throw std::logic_error("a color's switch knows no queue");
  }
  position_ = std::clamp(routing_.position_count - 1, 0, int{position_});
}

PortSet ColorSwitch::admit(const Wavelet& wavelet) {
  PortSet outputs = route().outputs;
  if (outputs.contains(Port::ramp)) {
    const bool passes = passes_filter(wavelet);
    const bool is_for_core = !wavelet.is_control ||
                             control_word::is_for_core(wavelet.payload, routing_.delivers_taskless);
    if (!passes || !is_for_core) {
      outputs.erase(Port::ramp);
    }
  }
  return outputs;
}

bool ColorSwitch::passes_filter(const Wavelet& wavelet) {
  const Filter& filter = routing_.filter;
  const bool is_counter = filter.kind == Filter::Kind::counter;
  if (filter.kind == Filter::Kind::none ||
      (wavelet.is_control && !(is_counter && filter.counts_control))) {
    return true;
  }
  const Word tested = is_counter ? filter_count_ : wavelet.payload >> 16;
  if (is_counter) {
    filter_count_ = filter_count_ + 1 >= filter.period ? 0 : filter_count_ + 1;
  }
  return tested >= filter.first && tested <= filter.last;
}

Wavelet ColorSwitch::outgoing(Wavelet wavelet) const {
  wavelet.advances_sender = false;
  if (!wavelet.is_control) {
    return wavelet;
  }
  const SwitchCommand command = control_word::first_command(wavelet.payload);
  const bool can_move = position_ + 1 < routing_.position_count || (routing_.ring && position_ > 0);
  const bool advances =
      command == SwitchCommand::advance && (can_move || !control_word::is_long(wavelet.payload));
  if (pops(routing_.pop, command, advances)) {
    wavelet.payload = control_word::without_first_command(wavelet.payload);
  }
  return wavelet;
}

void ColorSwitch::release(const Wavelet& wavelet) {
  const SwitchCommand command =
      wavelet.is_control ? control_word::first_command(wavelet.payload) : SwitchCommand::none;
  if (command == SwitchCommand::reset) {
    position_ = 0;
  } else if (command == SwitchCommand::advance || wavelet.advances_sender) {
    advance();
  }
  is_stopped_ |= command == SwitchCommand::teardown && routing_.teardown != Teardown::ignored;
}

void ColorSwitch::advance() {
  if (position_ + 1 < routing_.position_count) {
    ++position_;
  } else if (routing_.ring) {
    position_ = 0;
  }
}

}  // namespace wse
