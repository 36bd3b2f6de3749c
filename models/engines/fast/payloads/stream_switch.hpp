#pragma once

#include <vector>

#include "models/engines/fast/payloads/stream.hpp"
#include "models/fabric/route.hpp"

namespace wse::fast {

/// Where payloads pass a switch. It takes them from stream to stream as the timing tells it to.
struct StreamSwitch {
  /// Wavelets in a row that the timing has let through on one route.
  struct Passage {
    Route route;
    std::uint32_t count = 0;
  };

  /// That on which the timing lets wavelets through now.
  Route present_route;
  PerPort<Reader> inputs;
  PerPort<Stream*> outputs;
  /// While values are deferred: the passages whose payloads have yet to follow, in order.
  std::vector<Passage> owed;
  Coord at;
  Color color{};

  void owe(std::uint32_t count) {
    if (owed.empty() || owed.back().route != present_route) {
      owed.push_back({present_route});
    }
    owed.back().count += count;
  }

  void pass_one() {
    const Word payload = inputs[present_route.input].take();
    for (const Port port : present_route.outputs) {
      outputs[port]->push(payload);
    }
  }
};

}  // namespace wse::fast
