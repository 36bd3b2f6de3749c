#include "models/engines/fast/trace/issue_list.hpp"

#include <algorithm>

#include "models/engines/fast/trace/dry_run.hpp"

namespace wse::fast {
namespace {

/// Whether the step can go on the end of the run. It learns the run's stride.
bool lengthen(IssueRun& run, const IssueRun& step) {
  const bool follows_at_once = step.first_beat == run.first_beat + run.count;
  if (run.kind != IssueRun::Kind::steps || run.is_event || step.is_event || !follows_at_once ||
      step.read_count > 0 || step.hold) {
    return false;
  }
  const auto stride = run.count == 1
                          ? static_cast<std::int16_t>(step.written.first - run.written.first)
                          : run.written_stride;
  const Address shift = run.count * stride;
  if (step.written != ByteRange{run.written.first + shift, run.written.end + shift}) {
    return false;
  }
  run.written_stride = stride;
  run.settled_beat = step.settled_beat;
  ++run.count;
  return true;
}

/// The beats until nothing is pending any more.
int beats_to_settle(const Pipeline& pipeline) {
  int beats = std::max({0, pipeline.refilling().beats, pipeline.pending_store()});
  for (int id = 0; id < register_count; ++id) {
    beats = std::max(beats, pipeline.pending(static_cast<RegisterId>(id)));
  }
  for (int id = 0; id < max_descriptor_registers; ++id) {
    beats = std::max(beats, pipeline.pending(static_cast<DescriptorId>(id)));
  }
  return beats;
}

class IssueLister : public CoreObserver {
 public:
  explicit IssueLister(const Trace& trace)
      : trace_(trace), setup_(trace.from->state.program->setup), dry_run_(trace, this) {
    // What was stored before the trace is not known, so it counts as everything.
    recent_stores_.fill({0, max_memory_bytes});
  }

  IssueList run() && {
    while (dry_run_.beat() < trace_.beats) {
      next_ = place();
      note_milestone();
      dry_run_.step();
    }

    std::vector<IssueRun>& runs = list_.runs;
    starts_.resize(runs.size());
    list_.has_tail = trace_.to != nullptr && beat_after_previous_ < trace_.beats;
    // The end is dealt with in the last cycle before it.
    if (!runs.empty() && !(list_.has_tail && runs.back().least_gap() > 1)) {
      split_off_last_step();
      runs.back().is_event = true;
    }
    runs.push_back(place());
    runs.back().kind = trace_.retired.empty() ? IssueRun::Kind::end : IssueRun::Kind::join;
    runs.back().is_event = true;
    look_to_events();
    runs.shrink_to_fit();
    choose_milestones();

    list_.events = events_of(core().counters());
    return std::move(list_);
  }

 private:
  const Core& core() const { return dry_run_.core(); }
  const Pipeline& pipeline() const { return core().control().pipeline; }

  IssueRun place() const {
    return {.priority = core().task_state().priority,
            .pc = core().pc(),
            .first_beat = dry_run_.beat(),
            .beat_after_previous = beat_after_previous_,
            .settled_beat = settled_beat_};
  }

  /// Of the run that is next, if it begins in this beat. Otherwise a later call replaces it.
  void note_milestone() {
    starts_.resize(list_.runs.size() + 1);
    Milestone& start = starts_.back();
    const Counters& counters = core().counters();
    start = {static_cast<std::int32_t>(list_.runs.size()),
             dry_run_.beat(),
             static_cast<std::int32_t>(counters.busy),
             {},
             pipeline()};
    for (std::size_t index = 0; const Stall cause : hazard_stalls) {
      start.stalled[index++] = static_cast<std::int32_t>(counters.stalled[cause]);
    }
  }

  void choose_milestones() {
    if (starts_.empty()) {
      return;
    }
    list_.milestones.reserve(starts_.size() / Milestone::runs_apart + 1);
    for (std::size_t run = (starts_.size() - 1) % Milestone::runs_apart; run < starts_.size();
         run += Milestone::runs_apart) {
      Milestone& milestone = list_.milestones.emplace_back(starts_[run]);
      milestone.pipeline.normalise();
      list_.runs[run].milestone = &milestone;
    }
  }

  /// A core is quickest if nothing is pending and it never loses the slot. Even then it takes as
  /// long as the trace does from where that has settled.
  void look_to_events() {
    std::vector<IssueRun>& runs = list_.runs;
    std::int32_t event_beat = 0;
    for (std::size_t index = runs.size() - 1; index-- > 0;) {
      IssueRun& run = runs[index];
      const IssueRun& next = runs[index + 1];
      if (run.is_event) {
        continue;
      }
      if (next.kind == IssueRun::Kind::end) {
        run.cycles_to_event = run.least_gap() - 1;
        event_beat = run.last_beat() + run.cycles_to_event;
      } else {
        event_beat = next.is_event ? next.first_beat : event_beat;
        run.cycles_to_event = std::max(run.least_gap() + next.count - 1 + next.cycles_to_event,
                                       event_beat - std::max(run.last_beat(), run.settled_beat));
      }
      if (run.kind == IssueRun::Kind::steps && !run.hold && run.priority != Priority::high &&
          (next.is_event || next.yields_to)) {
        run.yields_to = std::max(static_cast<Priority>(number(run.priority) + 1),
                                 next.yields_to.value_or(Priority::low));
      }
    }
  }

  void on_task_start(Coord /*at*/, Cycle /*now*/, int /*task*/, bool /*is_control*/) override {
    next_.kind = IssueRun::Kind::task_start;
    find_sync_point();
    constexpr RegisterId payload_register{0};
    note_effects(next_.sync_point != nullptr ? std::optional(payload_register) : std::nullopt);
    note_settling();
    list_.runs.push_back(next_);
  }

  void on_issue(Coord /*at*/, Cycle /*now*/, const Issue& issue) override {
    const Step& step = issue.step;
    const DecodedInstruction& instruction = setup_.code->fetch(issue.pc);
    next_.instruction = &instruction;
    find_sync_point();
    note_reads(step);
    note_effects(instruction.result_register());
    if (instruction.spec->operands[0] == OperandKind::descriptor) {
      next_.result_descriptor = static_cast<DescriptorId>(instruction.operands[0]);
      next_.descriptor_latency = std::max(pipeline().pending(next_.result_descriptor), 0);
    }
    next_.written = step.written;
    next_.store_latency = step.written.empty() ? 0 : pipeline().pending_store();
    next_.hold = {step.hold_cause, step.hold_cycles};
    note_settling();

    if (!is_within_instruction_ || list_.runs.empty() || !lengthen(list_.runs.back(), next_)) {
      list_.runs.push_back(next_);
    }
    is_within_instruction_ = core().control().operation.has_value();
  }

  void find_sync_point() {
    const SyncPoint* point = next_sync_point_;
    while (point->beat < next_.first_beat) {
      ++point;
    }
    next_sync_point_ = point;
    next_.is_event = point->beat == next_.first_beat &&
                     (point->queue != no_queue || !(point->actions & clock_actions).empty());
    next_.sync_point = next_.is_event ? point : nullptr;
  }

  /// A store is over once as many steps as its latency have followed it.
  void note_reads(const Step& step) {
    const auto under_way =
        std::span(recent_stores_).first(setup_.parameters.store_to_load_cycles - 1);
    for (const ByteRange read : std::span(step.reads).first(step.read_count)) {
      if (std::ranges::any_of(under_way, [&](ByteRange store) { return store.overlaps(read); })) {
        next_.reads[next_.read_count++] = read;
      }
    }
    std::shift_right(recent_stores_.begin(), recent_stores_.end(), 1);
    recent_stores_.front() = step.written;
  }

  void note_effects(std::optional<RegisterId> result) {
    if (result) {
      next_.result_register = *result;
      next_.register_latency = pipeline().pending(*result);
    }
    next_.refill = pipeline().refilling();
    beat_after_previous_ = next_.first_beat + 1;
  }

  void note_settling() {
    const int latency = std::max<int>(
        {next_.store_latency, next_.register_latency, next_.descriptor_latency, next_.least_gap()});
    settled_beat_ = std::max(settled_beat_, next_.first_beat + latency);
  }

  void split_off_last_step() {
    IssueRun last = list_.runs.back();
    if (last.count == 1) {
      return;
    }
    const std::int32_t before = --list_.runs.back().count;
    const Address shift = before * last.written_stride;
    last.count = 1;
    last.read_count = 0;
    last.written = {last.written.first + shift, last.written.end + shift};
    last.beat_after_previous = last.first_beat += before;
    list_.runs.push_back(last);
  }

  const Trace& trace_;
  const CoreSetup& setup_;
  DryRun dry_run_;
  IssueList list_;
  /// A milestone for each run.
  std::vector<Milestone> starts_;

  /// Whatever issues in the current beat.
  IssueRun next_;
  const SyncPoint* next_sync_point_ = trace_.sync_points.data();
  std::int32_t beat_after_previous_ = 0;
  std::int32_t settled_beat_ = beats_to_settle(pipeline());
  bool is_within_instruction_ = false;
  /// Of the last few steps, the newest first.
  std::array<ByteRange, max_store_to_load_cycles> recent_stores_;
};

}  // namespace

IssueList list_issues(const Trace& trace) {
  return IssueLister(trace).run();
}

}  // namespace wse::fast
