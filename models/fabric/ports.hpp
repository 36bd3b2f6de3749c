#pragma once

#include "models/fabric/route.hpp"
#include "models/fabric/wavelet.hpp"

/// How cores, routers and links meet. Every effect is stamped with a cycle later than its cause,
/// so the order in which parts are stepped within a cycle makes no difference.
namespace wse {

/// The sending end of a link or ramp.
class WaveletSink {
 public:
  virtual ~WaveletSink() = default;

  /// From when the next wavelet of this color can be pushed; `end_of_time` while no slot is freed.
  virtual Cycle room_at(Color color) const = 0;
  virtual void push(Color color, Wavelet wavelet, Cycle now) = 0;
};

/// A wavelet, and the cycle from which it can be taken.
struct Arrival {
  Cycle at = end_of_time;
  Wavelet wavelet;
};

/// The receiving end of a link or ramp.
class WaveletSource {
 public:
  virtual ~WaveletSource() = default;

  /// From when the oldest wavelet of this color can be taken; `end_of_time` while there is none.
  virtual Cycle arrival_at(Color color) const = 0;
  virtual Wavelet front(Color color) const = 0;
  virtual void pop(Color color, Cycle now) = 0;

  /// Both answers about the oldest wavelet in one call.
  virtual Arrival oldest(Color color) const {
    const Cycle at = arrival_at(color);
    return at == end_of_time ? Arrival{} : Arrival{at, front(color)};
  }
};

// A step of a core may move several wavelets at once, so the core sees deeper into its queues than
// a router does. `ahead` is the number of wavelets that go before the one in question.

class QueueSink : public WaveletSink {
 public:
  virtual Cycle room_behind(Color color, int ahead) const = 0;
};

class QueueSource : public WaveletSource {
 public:
  virtual Cycle arrival_behind(Color color, int ahead) const = 0;
  /// Only for one that has arrived.
  virtual bool is_control_behind(Color color, int ahead) const = 0;
};

/// What a core can set for a color in its own router.
enum class RouterSetting : std::uint8_t {
  route_0,
  route_1,
  route_2,
  route_3,
  position,
  position_count,
  pop_mode,
  ring,
  filter_first,
  filter_last,
  filter_period,
  filter_count,
  resume,        ///< after a teardown
  flush,         ///< asks for a notice once the color's own output queue is empty
  input_queue,   ///< the color's own queue serves another from now on
  output_queue,  ///< the same
};

/// The core's write of a route for one position, or else of another setting.
struct RouteWrite {
  Color color{};
  int position = 0;
  Route route;
  Cycle effective{};
  /// With one of these the position and the route do not count.
  std::optional<RouterSetting> setting;
  std::uint16_t value = 0;

  bool operator==(const RouteWrite&) const = default;
};

/// A router's configuration, as its core reaches it.
class RouteSink {
 public:
  virtual ~RouteSink() = default;

  virtual void write_route(const RouteWrite& write) = 0;
};

/// The outer ends of the two links that join a router to something that is not the wafer's.
struct OuterEnds {
  WaveletSink& inward;
  WaveletSource& outward;
};

}  // namespace wse
