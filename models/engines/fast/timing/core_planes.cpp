// The rules of `Link` and of a waiting `Core`, as logic on planes.

#include <span>
#include <utility>

#include "models/engines/fast/timing/planes.hpp"
#include "models/support/highway_targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/engines/fast/timing/core_planes.cpp"
#include <hwy/foreach_target.h>
// This one must come second.
#include "models/engines/fast/timing/plane_vectors.hpp"

HWY_BEFORE_NAMESPACE();
namespace wse::fast::HWY_NAMESPACE {
namespace {

using QuadBits = PlaneVectors<BufferQuad::word_count>;

/// By the bits of `words_in_use`.
constexpr auto slices_of_words = [] {
  std::array<std::uint8_t, 1U << BufferQuad::word_count> slices{};
  for (unsigned words = 0; words < slices.size(); ++words) {
    for (int word = 0; word < BufferQuad::word_count; ++word) {
      slices[words] |= (words >> word & 1U) << word / small_grid_words;
    }
  }
  return slices;
}();

HWY_INLINE std::uint64_t slices_in_use(QuadBits bits) {
  return slices_of_words[bits.words_in_use()];
}

HWY_INLINE BitsOf<PlaneKind::small_grid> all_slices_of(QuadBits bits) {
  alignas(Plane) std::array<std::uint64_t, BufferQuad::word_count> words{};
  put(PlaneRef{words.data()}, bits);
  BitsOf<PlaneKind::small_grid> all;
  for (std::size_t word = 0; word < words.size(); word += small_grid_words) {
    all = all | PlaneRef{&words[word]};
  }
  return all;
}

/// The first half of a block's cycle. It looks only at the buffers in which something can have
/// changed.
template <PlaneKind kind>
class CoreStep {
 public:
  static void run(Planes& planes, Cycle now, StepEvents& events) {
    CoreStep(planes, now, events).run_cores();
  }

 private:
  using Bits = BitsOf<kind>;
  static constexpr bool is_wide = kind == PlaneKind::wide_ports;

  HWY_INLINE CoreStep(Planes& planes, Cycle now, StepEvents& events)
      : planes_(planes),
        now_(now),
        ring_(planes.ring),
        this_slot_(ring_.slot_of(now)),
        last_slot_(ring_.slot_of(now - 1)),
        events_(events) {}

  HWY_INLINE void run_cores() {
    if constexpr (kind == PlaneKind::small_grid) {
      update_quads();
    } else {
      update_buffers();
    }
    const Bits newly_due = take_due_cores();
    if (events_.has_cores_due || !(planes_.refilled & planes_.needed).empty()) {
      step_cores(newly_due);
    }
    if (planes_.has_blocked_cores) {
      count(planes_.blocked_cycles, Bits(planes_.blocked));
    }
    if (planes_.has_task_starts) {
      count(planes_.idle_cycles, Bits(planes_.starved) & planes_.starts_task);
    }

    planes_.log.at(now_) = moves_;
  }

  HWY_INLINE void update_buffers() {
    const Moves arrivals = arriving_moves();
    const Moves& last = planes_.log.at(now_ - 1);
    const BufferSet filled = update_levels(planes_.receiving_ends, arrivals.pushed | last.popped);
    update_levels(planes_.sending_ends, arrivals.popped | last.pushed);
    put(planes_.woken, woken_);
    forget_oldest_moves();

    planes_.may_admit |= filled - input_queue_buffers;
    planes_.may_send |= arrivals.popped & planes_.wanted;
    planes_.refilled =
        (arrivals.pushed & input_queue_buffers) | (arrivals.popped & output_queue_buffers);
  }

  /// The same for a small grid, where it costs less to change a level than to ask whether to.
  HWY_INLINE void update_quads() {
    const BufferSet in_use =
        planes_.recent_moves.add(planes_.log.at(now_ - 1), ring_.cycle_mask + 1);
    QuadBits woken;
    std::uint64_t filled = 0;
    std::uint64_t freed = 0;
    for (const BufferQuad& quad : planes_.quads) {
      if ((in_use & quad.buffers()).empty()) {
        continue;
      }
      filled |= update_quad_end(quad.receiving, quad.sending.own, woken) << quad.first;
      freed |= update_quad_end(quad.sending, quad.receiving.own, woken) << quad.first;
      put(quad.receiving.own.plane(this_slot_, 0), QuadBits());
      put(quad.sending.own.plane(this_slot_, 0), QuadBits());
    }
    put(planes_.woken, all_slices_of(woken));

    const BufferSet has_wavelets = BufferSet::of_first_word(filled);
    const BufferSet has_room = BufferSet::of_first_word(freed);
    planes_.may_admit |= has_wavelets - input_queue_buffers;
    planes_.may_send |= has_room & planes_.wanted;
    planes_.refilled = (has_wavelets & input_queue_buffers) | (has_room & output_queue_buffers);
  }

  /// Gives a bit for each slice in which some tile has had a move or an arrival, and is ready.
  HWY_INLINE std::uint64_t update_quad_end(const BufferQuad::End& end, const History& far,
                                           QuadBits& woken) const {
    QuadBits up;
    for (const BufferQuad::Approach& approach : end.approaches) {
      QuadBits moves = far.plane(ring_.slot_of(now_ - approach.latency), 0);
      if (approach.is_shifted) {
        moves = moves.rotated(approach.right_shifts, approach.left_shifts);
        up = up | (moves.with_words_swapped() & approach.in_other_word);
      }
      up = up | (moves & approach.in_own_word);
    }
    woken = woken | up;
    const QuadBits down = end.own.plane(last_slot_, 0);
    return slices_in_use(change_level(end, up, down) & (up | down));
  }

  HWY_INLINE Moves arriving_moves() const {
    Moves arrivals;
    for (const MoveSource& move_source : planes_.move_sources) {
      const Moves& moves = move_source.log.at(now_ - move_source.latency);
      arrivals.pushed |= moves.pushed & move_source.moves.pushed;
      arrivals.popped |= moves.popped & move_source.moves.popped;
    }
    return arrivals;
  }

  static HWY_INLINE int lanes_of(const BufferEnd& end) { return is_wide ? end.lanes : 1; }

  HWY_INLINE Bits arriving(const FarEnd& far, int lane) const {
    return Bits(far.moves.at(ring_.slot_of(now_ - far.latency), lane), far.shift);
  }

  HWY_INLINE Bits arriving(const BufferEnd& end, int lane) const {
    if (end.far.tiles == nullptr) [[likely]] {
      return arriving(end.far, lane);
    }
    Bits bits;
    for (const FarEnd* far = &end.far; far != nullptr; far = far->next) {
      bits = bits | (arriving(*far, lane) & *far->tiles);
    }
    return bits;
  }

  /// Counts up for what arrives, wavelet or credit, and down for the last cycle's moves. Returns
  /// the buffers that are then ready in some tile.
  HWY_INLINE BufferSet update_levels(const PerBuffer<BufferEnd*>& ends, BufferSet buffers) {
    events_.ends_updated += buffers.size();
    BufferSet ready;
    for (const BufferId buffer : buffers) {
      const BufferEnd& end = *ends[buffer];
      Bits ready_tiles;
      for (int lane = 0; lane < lanes_of(end); ++lane) {
        const Bits up = arriving(end, lane);
        const Bits down = end.moves(last_slot_, lane);
        if (lane > 0 && !any(up | down)) {
          break;
        }
        woken_ = woken_ | up;
        ready_tiles = change_level(end, up, down);
      }
      for (int wavelets = 2; wavelets <= lanes_of(end); ++wavelets) {
        put(end.ready_for(wavelets), level_reaches(end, wavelets));
      }
      ready.insert_if(any(ready_tiles), buffer);
    }
    return ready;
  }

  /// Gives the tiles that are ready afterwards.
  template <class Vectors>
  static HWY_INLINE Vectors change_level(Level level, Vectors up, Vectors down) {
    Vectors carry = up ^ down;
    const auto change = [&](PlaneRef plane) HWY_ATTR {
      const Vectors digit = plane;
      put(plane, digit ^ carry);
      carry = carry & (digit ^ down);
    };
    for (int index = 0; index < least_digits(kind); ++index) {
      change(level.digit(index));
    }
    for (int index = least_digits(kind); index < level.digit_count; ++index) {
      change(level.digit(index));
    }
    const Vectors ready = carry ^ level.ready;
    put(level.ready, ready);
    return ready;
  }

  /// Where the level is not 0, the lower digits are one less than it.
  static HWY_INLINE Bits level_reaches(const BufferEnd& end, int level) {
    const int least = level - 1;
    if (least >> end.digit_count != 0) {
      return {};
    }
    Bits reaches = end.ready;
    for (int digit = 0; digit < end.digit_count; ++digit) {
      reaches = (least >> digit & 1) != 0 ? reaches & end.digit(digit) : reaches | end.digit(digit);
    }
    return reaches & end.ready;
  }

  /// Makes room in the histories for this cycle.
  HWY_INLINE void forget_oldest_moves() const {
    const Moves& oldest = planes_.log.at(now_);
    for (const BufferId buffer : oldest.pushed) {
      forget_moves(*planes_.sending_ends[buffer]);
    }
    for (const BufferId buffer : oldest.popped) {
      forget_moves(*planes_.receiving_ends[buffer]);
    }
  }

  HWY_INLINE void forget_moves(const BufferEnd& end) const {
    for (int lane = 0; lane < lanes_of(end); ++lane) {
      put(end.moves(this_slot_, lane), Bits());
    }
  }

  HWY_INLINE Bits take_due_cores() {
    Plane& fine = planes_.timing_wheel.fine_slot(now_);
    Plane& coarse = planes_.timing_wheel.coarse_slot(now_);
    const Bits due = Bits(fine) & coarse;
    events_.has_cores_due = any(due);
    if (events_.has_cores_due) {
      put(fine, due ^ fine);
      put(coarse, due ^ coarse);
    }
    return due;
  }

  HWY_INLINE void step_cores(Bits newly_due) {
    const Bits due = newly_due | planes_.starved | planes_.blocked;
    if (planes_.notes_ended_waits) [[unlikely]] {
      put(planes_.ended_waits.for_task, Bits(planes_.starts_task));
    }
    if (planes_.has_task_starts) {
      choose_tasks(due);
    }

    const Bits starved = due & lacking(planes_.receiving_ends, input_queue_buffers);
    const Bits blocked =
        without(due, starved) & lacking(planes_.sending_ends, output_queue_buffers);
    const Bits passing = without(due, starved | blocked);
    moves_.popped |= pass(planes_.receiving_ends, input_queue_buffers, passing);
    moves_.pushed |= pass(planes_.sending_ends, output_queue_buffers, passing);
    for (Plane& needs : needs_several()) {
      put(needs, without(needs, passing));
    }
    const Bits seen = planes_.repeat_rules.empty() ? passing : follow_repeat_rules(passing);

    if (planes_.notes_ended_waits) [[unlikely]] {
      note_ended_waits(starved, blocked);
    }
    put(planes_.starved, starved);
    put(planes_.blocked, blocked);
    put(planes_.passed_sync_point, seen);
    planes_.has_blocked_cores = any(blocked);
    events_.has_moves = any(passing);
    events_.has_passed_sync_points = any(seen);
  }

  HWY_INLINE void note_ended_waits(Bits starved, Bits blocked) const {
    const Bits ended = without(planes_.starved, starved) | without(planes_.blocked, blocked);
    put(planes_.ended_waits.cores, ended);
    put(planes_.ended_waits.for_room, Bits(planes_.blocked));
    events_.has_ended_waits = any(ended);
  }

  /// Leaves each core that can start a task in need of just the queue that it starts from, if any.
  HWY_INLINE void choose_tasks(Bits due) const {
    const BufferSet queues = input_queue_buffers & planes_.needed;
    Bits can_start = planes_.has_activated_task;
    for (const BufferId buffer : queues) {
      can_start = can_start | (Bits(planes_.needs[core_queue_of(buffer)]) &
                               planes_.receiving_ends[buffer]->ready);
    }
    const Bits starting = due & planes_.starts_task & can_start;
    Bits has_no_queue = starting;
    for (const BufferId buffer : queues) {
      Plane& needs = planes_.needs[core_queue_of(buffer)];
      const Bits chosen = has_no_queue & needs & planes_.receiving_ends[buffer]->ready;
      put(needs, without(needs, starting) | chosen);
      has_no_queue = has_no_queue ^ chosen;
    }
    put(planes_.starts_task, without(planes_.starts_task, starting));
    put(planes_.has_activated_task, without(planes_.has_activated_task, starting));
    planes_.has_task_starts = any(Bits(planes_.starts_task));
  }

  HWY_INLINE std::span<Plane> needs_several() const {
    return std::span(planes_.needs_several).first(is_wide ? planes_.widths.ramp - 1 : 0);
  }

  /// The cores whose sync point needs one of these queues and cannot have it.
  HWY_INLINE Bits lacking(const PerBuffer<BufferEnd*>& ends, BufferSet queues) const {
    Bits lacks;
    for (const BufferId buffer : queues& planes_.needed) {
      Bits has_enough = ends[buffer]->ready;
      for (int wavelets = 2; const Plane& needs : needs_several()) {
        has_enough = without(has_enough, without(Bits(needs), ends[buffer]->ready_for(wavelets++)));
      }
      lacks = lacks | without(planes_.needs[core_queue_of(buffer)], has_enough);
    }
    return lacks;
  }

  /// On a small grid, that costs about as much as a queue that is kept.
  HWY_INLINE bool drops_unneeded_queues() const {
    constexpr unsigned cycles_apart = 64;
    return kind != PlaneKind::small_grid || number(now_) % cycles_apart == 0;
  }

  /// Returns the queues that were used.
  HWY_INLINE BufferSet pass(const PerBuffer<BufferEnd*>& ends, BufferSet queues,
                            Bits passing) const {
    BufferSet used;
    for (const BufferId buffer : queues& planes_.needed) {
      Plane& needs = planes_.needs[core_queue_of(buffer)];
      if (drops_unneeded_queues() && !any(Bits(needs))) {
        planes_.needed.erase(buffer);
        continue;
      }
      // Small planes cost less to write than a branch does to guess.
      if (const Bits moves = passing & needs; kind == PlaneKind::small_grid || any(moves)) {
        put(needs, moves ^ needs);
        put(ends[buffer]->moves(this_slot_), moves);
        for (int lane = 1; const Plane& several : needs_several()) {
          put(ends[buffer]->moves(this_slot_, lane++), moves & several);
        }
        used.insert_if(any(moves), buffer);
      }
    }
    return used;
  }

  /// Arms the next sync point of the passing cores that are on a run, and returns the others.
  HWY_INLINE Bits follow_repeat_rules(Bits passing) const {
    Bits is_on_run;
    for (const Plane& digit : planes_.run_left) {
      is_on_run = is_on_run | digit;
    }
    const Bits unseen = passing & is_on_run;
    if (!any(unseen)) {
      return passing;
    }
    Bits borrow = unseen;
    for (Plane& plane : planes_.run_left) {
      const Bits digit = plane;
      put(plane, digit ^ borrow);
      borrow = without(borrow, digit);
    }
    const BufferSet used =
        (moves_.popped & input_queue_buffers) | (moves_.pushed & output_queue_buffers);
    for (const auto& [cores, rule] : planes_.repeat_rules) {
      if (used.contains(buffer_of(rule.from))) {
        const Bits taking = unseen & cores & planes_.queue(rule.from).moves(this_slot_);
        include(planes_.timing_wheel.fine_slot(now_ + rule.gap), taking);
        include(planes_.timing_wheel.coarse_slot(now_ + rule.gap), taking);
        include(planes_.needs[rule.to], taking);
        for (Plane& several : needs_several().first(is_wide ? rule.wavelets - 1 : 0)) {
          include(several, taking);
        }
        planes_.needed.insert(rule.to);
      }
    }
    return passing ^ unseen;
  }

  Planes& planes_;
  const Cycle now_;
  const HistoryRing ring_;
  const HistorySlot this_slot_;
  const HistorySlot last_slot_;
  StepEvents& events_;
  Moves moves_;
  Bits woken_;
};

}  // namespace

CoreStepCode core_step_of_target(PlaneKind kind) {
  return step_for<CoreStep>(kind);
}

}  // namespace wse::fast::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wse::fast {

HWY_EXPORT(core_step_of_target);

CoreStepCode core_step_for(PlaneKind kind) {
  return HWY_DYNAMIC_DISPATCH(core_step_of_target)(kind);
}

}  // namespace wse::fast
#endif
