#pragma once

#include <memory>
#include <vector>

#include "models/fast/timing/ring.hpp"

namespace wse::fast {

struct Inlet;
struct Outlet;

/// A way through the routers of a block.
struct Feed {
  /// The tiles in which the inlet's oldest wavelet, present or to come, must go to the outlet.
  Plane routed;
  Inlet* inlet = nullptr;
  Outlet* outlet = nullptr;
};

/// Where routers take wavelets from a ring.
struct Inlet : RingEnd {
  /// The tiles whose switch stands at this input.
  Plane selected;
  Plane has_marks;
  Plane is_at_junction;

  /// Where a router works on a wavelet, where it has begun to in this cycle, and where it has not
  /// finished by the cycle's end.
  Plane offered;
  Plane admitted;
  Plane held;
  std::vector<Feed*> feeds;
  Tally admissions;
};

/// Where routers put wavelets into a ring.
struct Outlet : RingEnd {
  /// Where a wavelet wants to leave here, and where one does.
  Plane wanted;
  Plane granted;
  /// Where the wavelet that is held has left here already. Only a multicast can have.
  Plane served;
  /// On a shared link: where this color's number is above that of the last to be granted.
  Plane comes_first;
  bool has_multicast = false;
  std::vector<Feed*> feeds;
};

/// Where cores on tapes use one of their queues.
struct QueueEnd : RingEnd {
  Gate gate{};
};

/// The cores that go by one succession of a refrain, and those that do in this cycle.
struct SuccessionPlanes {
  Plane cores;
  Plane taking;
  Succession rule;
};

/// A core may work out so many beats ahead of the planes.
inline constexpr int most_beats_ahead = 64;

/// All that decides the timing of a block's routers and of its cores on tapes. It has ends only for
/// the rings that its tiles use.
struct Planes {
  std::vector<std::unique_ptr<Inlet>> inlets;
  std::vector<std::unique_ptr<Outlet>> outlets;
  std::vector<std::unique_ptr<Feed>> feeds;
  /// The outlets of each link that has several, in the order of their colors.
  std::vector<std::vector<Outlet*>> shared_links;
  std::vector<std::unique_ptr<QueueEnd>> input_queues;
  std::vector<std::unique_ptr<QueueEnd>> output_queues;
  std::uint32_t steps = 0;

  /// The cores that come to their next cue in each of the coming cycles.
  std::array<Plane, most_beats_ahead + cue_reach> calendar;
  /// The cores whose next cue needs a queue.
  EnumArray<Gate, Plane, number(no_gate) + 1> needs;
  /// The cores that wait for a wavelet, and those that wait only for room.
  Plane starved;
  Plane blocked;
  /// The binary digits of how many more cues each core passes by its refrain, unseen.
  std::array<Plane, run_digits> run_left;
  std::vector<SuccessionPlanes> successions;

  // What a step leaves to be done tile by tile.
  Plane passed_cue;
  Plane was_fed;
  Plane was_unblocked;
  /// Routers in which a marked ring has moved.
  Plane moved_marks;
  /// Tiles that a wavelet or credit has reached.
  Plane stirred;

  Plane& due_at(Cycle cycle) { return calendar[static_cast<std::size_t>(cycle) % calendar.size()]; }
};

/// Whether anything of each kind happened in a step.
struct Happenings {
  bool has_cores_due = false;
  bool has_moves = false;
  bool has_waits_ended = false;
  bool has_moved_marks = false;
};

/// Simulates one cycle of all the tiles at once.
Happenings step(Planes& planes, Cycle now);

}  // namespace wse::fast
