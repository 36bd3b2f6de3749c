#include "models/engines/fast/fast_wafer.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "models/engines/fast/mesh/mesh_state.hpp"
#include "models/engines/fast/scheduler.hpp"
#include "models/engines/fast/timing/block_step.hpp"
#include "models/wafer/run_end.hpp"

namespace wse {
namespace {

/// Makes an epoch's values about half a second's work, on grids of up to 128 x 128 PEs. Larger ones
/// keep the epochs of that size, since shorter ones would slow the whole run.
std::int64_t responsive_epoch_cost(const Image& image) {
  constexpr std::int64_t elements = 1'200'000'000;
  constexpr std::int64_t largest_grid = std::int64_t{128} * 128;
  return elements / std::min<std::int64_t>(std::ssize(image.tiles), largest_grid);
}

}  // namespace

class FastWafer::Engine {
 public:
  Engine(const Image& image, FastOptions options, const WaferState* start)
      : image_(image),
        options_(std::move(options)),
        loader_(image),
        pool_(options_.threads, options_.shuffle_seed),
        mesh_(image, loader_,
              options_.row_bits.value_or(
                  fast::balanced_row_bits(image.tiles.area(), options_.threads)),
              pool_),
        scheduler_(image, options_, mesh_, loader_, pool_),
        watch_(image, start),
        tiles_(image.tiles.area()) {
    for (fast::Pe& pe : mesh_.pes()) {
      pe.status = &tiles_[pe.at].core;
      pe.is_watched = options_.watcher != nullptr && options_.watcher->watches(pe.at);
    }
    scheduler_.load(start);
    reached_ = scheduler_.now();
  }

  void run_until(Cycle limit) {
    if (outlasts_foreground_) {
      scheduler_.strips().promise(limit);
    }
    while (scheduler_.now() < limit && !has_ended()) {
      scheduler_.run_round(std::min(limit, watch_.next_look()));
      if (const Cycle now = scheduler_.now(); now == watch_.next_look() && run_end().at == now) {
        scheduler_.update_positions();
        watch_.look([&](Coord at) { return fast::progress_of(mesh_.site(at), now); });
      }
      if (options_.watcher != nullptr) {
        options_.watcher->on_cycle(scheduler_.now());
      }
      was_interrupted_ = options_.keep_going && !options_.keep_going(scheduler_.now()) &&
                         scheduler_.now() < limit && !has_ended();
    }
    reached_ =
        is_deadlocked() && !is_foreground_stuck() && !was_interrupted_ ? limit : scheduler_.now();
  }

  Cycle reached() const { return reached_; }
  Cycles cycles_skipped() const { return scheduler_.cycles_skipped(); }
  void outlast_foreground(bool outlasts) { outlasts_foreground_ = outlasts; }
  bool has_foreground_stopped() const { return scheduler_.strips().has_foreground_stopped(); }
  bool is_foreground_stuck() const {
    return watch_.is_foreground_stuck() && !has_finished() &&
           quiet_since() + image_.topology().longest_flight() > scheduler_.now();
  }
  bool has_ended() const { return has_finished() || was_interrupted_ || is_deadlocked(); }

  Cycle quiet_since() const {
    Cycle quiet{0};
    for (const fast::Block& block : mesh_.blocks()) {
      quiet = std::max(quiet, fast::quiet_since(block, scheduler_.now()));
      if (quiet == scheduler_.now()) {
        break;
      }
    }
    return quiet;
  }

  bool uses_edges() const {
    return std::ranges::any_of(image_.edge_ports,
                               [&](EdgePort port) { return mesh_.buffer_plan().is_used(port); });
  }

  /// The planes remember up to four times the longest flight.
  bool is_at_rest() const {
    return quiet_since() + 4 * image_.topology().longest_flight() < scheduler_.now();
  }

  void rest_until(Cycle end) {
    scheduler_.rest_until(end);
    reached_ = end;
  }

  OuterEnds outer_ends(EdgePort port) {
    if (fast::Edge* edge = mesh_.edge(port)) {
      return {edge->inward, edge->outward};
    }
    throw std::invalid_argument("the image has no such edge port");
  }

  WaferState state() {
    const Cycle end = run_end().at;
    WaferState state{end, std::min(quiet_since(), end), watch_.state(),
                     Grid<TileState>(tiles_.area())};
    scheduler_.read_state(end, state);
    return state;
  }

  Outcome outcome() {
    const RunEnd end = run_end();
    scheduler_.finish(end.at);
    pool_.for_each(tiles_.size(), fast::block_tiles, [&](int /*member*/, std::size_t index) {
      collect(tiles_.area().coord_of(index), end, tiles_[index]);
    });
    Outcome outcome{
        .tiles = std::move(tiles_), .profile = scheduler_.profile(), .paths = scheduler_.paths()};
    if (options_.watcher != nullptr) {
      options_.watcher->on_end(end.at);
    }
    conclude(outcome, end);
    return outcome;
  }

 private:
  bool has_finished() const { return has_foreground_stopped() && !outlasts_foreground_; }

  bool is_deadlocked() const {
    return image_.edge_ports.empty() && !outlasts_foreground_ &&
           run_end().ending == Ending::deadlock;
  }

  RunEnd run_end() const {
    return judge(image_.topology(), {.foreground_stopped = has_finished(),
                                     .interrupted = was_interrupted_,
                                     .foreground_is_stuck = watch_.is_foreground_stuck(),
                                     .reached = scheduler_.now(),
                                     .quiet_since = quiet_since()});
  }

  void collect(Coord at, RunEnd end, TileOutcome& outcome) {
    const fast::Site site = mesh_.site(at);
    if (fast::Pe* pe = site.pe()) {
      outcome.memory = std::move(pe->memory);
      outcome.counters = pe->counters;
    }
    complete(outcome, end.ending, fast::router_state(mesh_, at),
             [&] { return fast::buffer_states(mesh_, at, scheduler_.now()); });
  }

  const Image& image_;
  FastOptions options_;
  Loader loader_;
  ThreadPool pool_;
  fast::Mesh mesh_;
  fast::Scheduler scheduler_;
  DeadlockWatch watch_;
  Grid<TileOutcome> tiles_;
  Cycle reached_{};
  bool was_interrupted_ = false;
  bool outlasts_foreground_ = false;
};

FastWafer::FastWafer(const Image& image, FastOptions options, const WaferState* start)
    : engine_(std::make_unique<Engine>(image, std::move(options), start)) {}

FastWafer::~FastWafer() = default;

void FastWafer::run_until(Cycle limit) {
  engine_->run_until(limit);
}

bool FastWafer::has_ended() const {
  return engine_->has_ended();
}

bool FastWafer::has_foreground_stopped() const {
  return engine_->has_foreground_stopped();
}

bool FastWafer::is_foreground_stuck() const {
  return engine_->is_foreground_stuck();
}

Cycle FastWafer::reached() const {
  return engine_->reached();
}

Cycles FastWafer::cycles_skipped() const {
  return engine_->cycles_skipped();
}

void FastWafer::outlast_foreground(bool outlasts) {
  engine_->outlast_foreground(outlasts);
}

bool FastWafer::uses_edges() const {
  return engine_->uses_edges();
}

bool FastWafer::is_at_rest() const {
  return engine_->is_at_rest();
}

void FastWafer::rest_until(Cycle end) {
  engine_->rest_until(end);
}

Cycle FastWafer::quiet_since() const {
  return engine_->quiet_since();
}

OuterEnds FastWafer::outer_ends(EdgePort port) {
  return engine_->outer_ends(port);
}

WaferState FastWafer::state() {
  return engine_->state();
}

Outcome FastWafer::outcome() && {
  return engine_->outcome();
}

FastOptions fast_options_for(const Image& image, const RunOptions& options) {
  return {.threads = options.threads,
          .keep_going = options.keep_going,
          .watcher = options.observer,
          .profile = options.profile,
          .epoch_host_cost = responsive_epoch_cost(image)};
}

Outcome run_on_fast_engine(const Image& image, const RunOptions& options) {
  FastWafer wafer(image, fast_options_for(image, options), options.start);
  wafer.run_until(options.limit);
  return std::move(wafer).outcome();
}

}  // namespace wse
