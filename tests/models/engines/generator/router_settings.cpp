#include <algorithm>

#include "tests/models/engines/generator/plan.hpp"

namespace wse::test {
namespace {

class Setter {
 public:
  Setter(Draw& draw, TilePlan& tile) : draw_(draw), tile_(tile) {}

  void add_any() {
    ColorSet routed;
    for (int index = 0; index < draw_.chip.colors; ++index) {
      const auto color = static_cast<Color>(index);
      if (tile_.fabric.routing[color].position_count > 0) {
        routed.insert(color);
      } else if (!has_queue(color)) {
        free_.insert(color);
      }
    }
    if (routed.empty() || free_.size() < 2 || tile_.is_endless) {
      return;
    }
    const Color color = draw_.pick(routed);
    if (draw_.chance(30)) {
      tile_.fabric.routing[color].other_inputs = PortSet::from_bits(draw_.below(32));
    }
    // A long control wavelet may tear the color down after the core has last resumed it.
    const bool may_stay_stopped = draw_.has(Feature::long_control);
    if (draw_.chance(40) && (!may_stay_stopped || draw_.has(Feature::mismatch))) {
      obey_teardowns(color);
    }
    if (draw_.chance(40)) {
      flush(color);
    }
    if (draw_.chance(40)) {
      lend_queue(color);
    }
    if (draw_.maybe(Feature::fault, 30)) {
      // The color may refuse this setting, or be stopped by it.
      const auto setting = static_cast<RouterSetting>(
          draw_.between(number(RouterSetting::position), number(RouterSetting::filter_count)));
      write(any_place(), color, setting, draw_.between(1, 3));
    }
  }

 private:
  /// No layout gives a color two input queues, or two output queues.
  bool has_queue(Color color) const {
    return std::ranges::count(tile_.fabric.input_queue_colors, color) > 0 ||
           std::ranges::count(tile_.fabric.output_queue_colors, color) > 0;
  }

  int any_place() { return draw_.below(std::ssize(tile_.errands) + 1); }

  void write(int place, Color color, RouterSetting setting, Word value = 0) {
    tile_.errands.insert(
        tile_.errands.begin() + place,
        {.kind = Errand::Kind::write_setting, .word = value, .color = color, .setting = setting});
  }

  Color take_free_color() {
    const Color color = draw_.pick(free_);
    free_.erase(color);
    return color;
  }

  /// Returns false if no input queue is free for them.
  bool listen_to_notices() {
    if (!tile_.fabric.notice_color &&
        std::ranges::count(tile_.fabric.input_queue_colors, std::optional<Color>()) > 0) {
      tile_.fabric.notice_color = take_free_color();
      tile_.input_queue(*tile_.fabric.notice_color);
    }
    return tile_.fabric.notice_color.has_value();
  }

  void obey_teardowns(Color color) {
    tile_.fabric.routing[color].teardown = draw_.pick({Teardown::obeyed, Teardown::from_start});
    listen_to_notices();
    write(any_place(), color, RouterSetting::resume);
    write(0, color, RouterSetting::resume);
  }

  void flush(Color color) {
    if (listen_to_notices()) {
      const int place = any_place();
      const int input = tile_.input_queue(*tile_.fabric.notice_color);
      tile_.errands.insert(tile_.errands.begin() + place,
                           {.kind = Errand::Kind::receive, .input = input, .count = 1});
      write(place, color, RouterSetting::flush);
    }
  }

  /// Gives the queue another color as its own, which the core hands to the routed one.
  void lend_queue(Color color) {
    const bool is_input = draw_.chance(50);
    auto& queues = is_input ? tile_.fabric.input_queue_colors : tile_.fabric.output_queue_colors;
    auto* const queue = std::ranges::find(queues, color);
    if (queue == queues.end()) {
      return;
    }
    const Color own = take_free_color();
    *queue = own;
    const RouterSetting setting =
        is_input ? RouterSetting::input_queue : RouterSetting::output_queue;
    // For a moment it serves its own color, whatever is under way.
    const int place = any_place();
    write(place, own, setting, number(color));
    write(place, own, setting, number(own));
    write(0, own, setting, number(color));
  }

  Draw& draw_;
  TilePlan& tile_;
  ColorSet free_;
};

}  // namespace

void add_router_settings(Draw& draw, Plan& plan) {
  for (TilePlan& tile : plan.tiles) {
    if (draw.chance(50)) {
      Setter(draw, tile).add_any();
    }
  }
}

}  // namespace wse::test
