#pragma once

#include <memory_resource>
#include <vector>

#include "models/chip/counters.hpp"
#include "models/engines/fast/timing/buffer_quad.hpp"
#include "models/engines/fast/timing/plane_counter.hpp"
#include "models/engines/fast/timing/timing_wheel.hpp"

/// The timing of the fabric, bit-sliced.
///
/// When a wavelet moves depends on how full the buffers are, and not on its payload, so the timing
/// only counts. A buffer's level is a binary number, and each digit is a **plane**: one bit for
/// each of a block of tiles. Credits, multicast, the turns on a link and a core's wait at a sync
/// point are then logic on planes, and a neighbour's plane is the same one, shifted.
///
/// What is rare is done tile by tile after each step: core_runner.hpp for cores that have passed a
/// sync point, color_routes.hpp for switches, and interpreted cores and stepped routers for
/// all the rest.
namespace wse::fast {

struct StreamSwitch;

/// Where routers put wavelets into a buffer.
struct RouterOutput : BufferEnd {
  /// The buffers of the router inputs that lead here.
  BufferSet sources;
  /// Where a wavelet that a router has admitted has yet to leave here.
  Plane pending;
  /// On a shared link: where this color's number is above that of the last to be granted.
  Plane comes_first;
};

/// A way through the routers of a block.
struct CrossbarPath {
  RouterOutput* output = nullptr;
  /// The tiles in which the router input's oldest wavelet, present or to come, must go to the
  /// router output.
  Plane routed;
};

/// Where routers take wavelets from a buffer.
struct RouterInput : BufferEnd {
  explicit RouterInput(std::pmr::memory_resource* arena) : paths(arena), stream_switches(arena) {}

  std::pmr::vector<CrossbarPath> paths;
  /// The buffers that the crossbar paths lead to.
  BufferSet outputs;
  /// For each tile, or empty if none has one.
  std::pmr::vector<StreamSwitch*> stream_switches;
  /// The tiles whose switch stands at this input.
  Plane selected;
  Plane has_tokens;
  /// Where a router has begun to work on a wavelet in the last cycle in which any did.
  Plane admitted;
  /// Where it has not finished with one.
  Plane held;
  PlaneCounter admissions;
  /// Where the oldest wavelet, present or to come, is data and meets a stream switch.
  Plane feeds_stream_switch;
};

/// The cores that go by one rule of a repeat pattern.
struct RepeatRulePlane {
  Plane cores;
  RepeatRule rule;
};

/// The cores whose waits a step has ended, for a profile.
struct EndedWaits {
  Plane cores;
  /// The others have waited for a wavelet.
  Plane for_room;
  Plane for_task;

  Stall cause(unsigned bit) const {
    const Stall starved_of = for_task.test(bit) ? Stall::idle : Stall::input_empty;
    return for_room.test(bit) ? Stall::output_full : starved_of;
  }
};

enum class PlaneKind : std::uint8_t {
  usual,
  /// All tiles lie in the first `small_grid_words` of a plane, and all buffers in the first word of
  /// a set. The steps look no further, and the buffers' levels lie in quads.
  small_grid,
  wide_ports,
};

/// Every level has so many digits, which a step changes without a branch. Two are enough for a
/// usual link. A small grid's planes cost so little that it gives all buffers those of a queue.
constexpr int least_digits(PlaneKind kind) {
  return kind == PlaneKind::small_grid ? 4 : 2;
}

struct Planes;
struct StepEvents;
using CoreStepCode = void (*)(Planes&, Cycle, StepEvents&);
using RouterStepCode = void (*)(Planes&, Cycle, int, StepEvents&);
/// For the host's best instruction set.
CoreStepCode core_step_for(PlaneKind kind);
RouterStepCode router_step_for(PlaneKind kind);

/// All that decides the timing of a block's routers and of its cores on traces.
struct Planes {
  HistoryRing ring;
  MoveLog log;
  std::vector<MoveSource> move_sources;
  // These two are for a small grid.
  std::vector<BufferQuad> quads;
  RecentMoves recent_moves;
  /// The buffers of each link that has several.
  std::vector<BufferSet> shared_links;
  std::vector<RepeatRulePlane> repeat_rules;
  /// The router inputs that hold a wavelet, and those that may have one to admit.
  BufferSet holding;
  BufferSet may_admit;
  /// The router outputs at which a wavelet is pending, and those at which one may now be able to
  /// leave.
  BufferSet wanted;
  BufferSet may_send;
  /// The queues that a sync point may need.
  BufferSet needed;
  bool has_blocked_cores = false;
  bool has_task_starts = false;
  bool notes_ended_waits = false;
  PortWidths widths;
  /// `set_kind` keeps these three together.
  PlaneKind kind{};
  CoreStepCode core_step = core_step_for(kind);
  RouterStepCode router_step = router_step_for(kind);

  /// Null where no tile has a use for one. Those that do not belong to a core's queue are router
  /// inputs and router outputs.
  PerBuffer<BufferEnd*> receiving_ends;
  PerBuffer<BufferEnd*> sending_ends;

  TimingWheel timing_wheel;
  /// The cores whose next sync point needs a queue.
  EnumArray<CoreQueue, Plane, number(no_queue) + 1> needs;
  /// The cores that wait for a wavelet, and those that wait only for room.
  Plane starved;
  Plane blocked;
  /// The cores whose next sync point starts a task. They need only the first of their queues that
  /// has a wavelet, and those with an activated task can do without.
  Plane starts_task;
  Plane has_activated_task;
  /// Eager cores that are known to have nothing to do at that sync point but to arm the next.
  Plane only_arms;
  /// The binary digits of how many more sync points each core passes by its repeat pattern, unseen.
  std::array<Plane, run_digits> run_left;
  PlaneCounter blocked_cycles;
  PlaneCounter idle_cycles;

  /// Entry n has the cores whose next sync point moves at least n + 2 wavelets at once.
  std::array<Plane, max_port_wavelets - 1> needs_several;

  // What a step leaves to be done tile by tile.
  Plane passed_sync_point;
  /// Routers in which a buffer with control tokens may have moved.
  Plane moved_tokens;
  /// Tiles that a wavelet or credit has reached.
  Plane woken;
  /// The cores' queues that a wavelet or credit may have reached.
  BufferSet refilled;
  /// The inputs at which the routers have begun on wavelets in their last round.
  BufferSet admitting;
  /// Their moves in that round, if ports are wide.
  Moves routed;
  /// Only if it `notes_ended_waits`.
  EndedWaits ended_waits;

  void set_kind(PlaneKind new_kind) {
    kind = new_kind;
    core_step = core_step_for(kind);
    router_step = router_step_for(kind);
  }

  /// Of a buffer's planes.
  int word_count() const {
    return kind == PlaneKind::small_grid ? small_grid_words : Plane::word_count;
  }
  Plane copy_of(PlaneRef plane) const {
    if (kind == PlaneKind::small_grid) {
      return {{plane.words[0], plane.words[1]}};
    }
    return *reinterpret_cast<const Plane*>(plane.words);
  }

  /// As `Plane::for_each`, for a plane that a step has made.
  template <class Visit>
  void for_each_in(const Plane& plane, const Visit& visit) const {
    kind == PlaneKind::small_grid ? plane.for_each<small_grid_words>(visit) : plane.for_each(visit);
  }

  RouterInput& input(BufferId buffer) const {
    return static_cast<RouterInput&>(*receiving_ends[buffer]);
  }
  RouterOutput& output(BufferId buffer) const {
    return static_cast<RouterOutput&>(*sending_ends[buffer]);
  }
  BufferEnd& queue(CoreQueue queue) const {
    const BufferId buffer = buffer_of(queue);
    return *(is_input_queue(buffer) ? receiving_ends : sending_ends)[buffer];
  }
};

/// Enters in the planes the pushes and pops that cores make in one cycle, after its step.
class QueueMoves {
 public:
  QueueMoves(Planes& planes, Cycle now) : planes_(planes), now_(now) {}

  /// One more wavelet.
  void add(CoreQueue queue, unsigned bit) {
    if (const PlaneRef first = moves_of(queue); !first.test(bit)) [[likely]] {
      first.set(bit);
    } else {
      planes_.queue(queue).add_move(bit, now_);
    }
  }

  /// All the wavelets of a step.
  void enter(Demand demand, unsigned bit) {
    for (int lane = 0; lane < demand.wavelets; ++lane) {
      lane_of(demand.queue, lane).set(bit);
    }
  }
  /// For cores that are about to be entered. Only to ask for lane 0 logs their move.
  PlaneRef lane_of(CoreQueue queue, int lane) {
    return lane == 0 ? moves_of(queue) : planes_.queue(queue).moves(now_, lane);
  }

 private:
  PlaneRef moves_of(CoreQueue queue) {
    if (moves_[queue].words == nullptr) [[unlikely]] {
      moves_[queue] = planes_.queue(queue).moves(now_);
      Moves& log = planes_.log.at(now_);
      (is_input_queue(buffer_of(queue)) ? log.popped : log.pushed).insert(buffer_of(queue));
    }
    return moves_[queue];
  }

  Planes& planes_;
  Cycle now_;
  EnumArray<CoreQueue, PlaneRef, number(no_queue)> moves_;
};

/// Whether anything of each kind happened in a step. Its planes are stale if not.
struct StepEvents {
  /// A measure of the host's work.
  int ends_updated = 0;
  bool has_cores_due = false;
  bool has_passed_sync_points = false;
  bool has_ended_waits = false;
  bool has_moves = false;
  bool has_moved_tokens = false;
};

/// The two halves of a cycle, for all the tiles at once. First wavelets and credits arrive and the
/// cores go on; then the routers do.
inline void step_cores(Planes& planes, Cycle now, StepEvents& events) {
  planes.core_step(planes, now, events);
}
/// One round. Returns false if there is nothing to do in it, nor in any later one.
inline bool step_routers(Planes& planes, Cycle now, int round, StepEvents& events) {
  if ((planes.may_admit | planes.may_send).empty()) {
    return false;
  }
  planes.router_step(planes, now, round, events);
  return true;
}
/// With wide ports, once the control tokens have followed a round's moves.
void end_round(Planes& planes, Cycle now);

}  // namespace wse::fast
