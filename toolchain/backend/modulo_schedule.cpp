#include "toolchain/backend/modulo_schedule.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <random>
#include <utility>

#include "toolchain/backend/list_schedule.hpp"

namespace wse::compiler {
namespace {

// What a schedule is charged. Each PE along a wavefront adds its time from receive to send, so
// four cycles of that are worth one of the interval. A spill takes a load and a store.
constexpr int cost_of_interval = 16;
constexpr int cost_of_relay = 4;
constexpr int cost_of_stage = 1;
constexpr int cost_of_spill = 2 * cost_of_interval;

/// Values of outer loops would rather stay in registers too.
constexpr int usable_registers = register_count - 1;

constexpr int tries_per_line = 600;
/// Tries times the size of the graph, which bounds the time for a long loop.
constexpr int most_work = 4'000'000;
/// The search takes worse orders at first and then ever fewer, and starts over this many times.
constexpr int coolings = 4;

/// What a dependence asks of the stages.
struct StageBound {
  int from = 0;
  int to = 0;
  int distance = 0;
  /// The least stages from one line to the other, in the order that is being tried.
  int lead = 0;

  auto operator<=>(const StageBound&) const = default;
};

/// Whether two others of the sorted bounds, by way of a third line, ask for as much.
bool is_implied(const StageBound& bound, std::span<const StageBound> all) {
  const auto leads_on = [&](const StageBound& first) {
    const auto second = std::ranges::lower_bound(all, StageBound{first.to, bound.to});
    return first.to != bound.from && first.to != bound.to && second != all.end() &&
           second->from == first.to && second->to == bound.to &&
           first.distance + second->distance <= bound.distance;
  };
  return std::any_of(std::ranges::lower_bound(all, bound.from, {}, &StageBound::from),
                     std::ranges::upper_bound(all, bound.from, {}, &StageBound::from), leads_on);
}

/// Of those between the same lines only the nearest counts, and none that others imply.
std::vector<StageBound> stage_bounds_of(const DependenceGraph& graph) {
  std::vector<StageBound> bounds;
  for (const Dependence& dependence : graph.dependences) {
    bounds.push_back({dependence.from, dependence.to, dependence.distance});
  }
  std::ranges::sort(bounds);
  const auto same_lines = [](const StageBound& one, const StageBound& other) {
    return one.from == other.from && one.to == other.to;
  };
  bounds.erase(std::unique(bounds.begin(), bounds.end(), same_lines), bounds.end());
  std::vector<StageBound> needed;
  std::ranges::remove_copy_if(bounds, std::back_inserter(needed),
                              [&](const StageBound& bound) { return is_implied(bound, bounds); });
  return needed;
}

class ModuloScheduler {
 public:
  explicit ModuloScheduler(const SchedulingProblem& problem)
      : graph_(problem.graph),
        pressure_(problem.pressure),
        relays_(problem.relays),
        most_stages_(problem.most_stages),
        steady_(graph_, 1),
        bounds_(stage_bounds_of(graph_)),
        positions_(graph_.size()) {}

  CostedSchedule run() {
    CostedSchedule best{ModuloSchedule::plain(graph_.size())};
    evaluate(best);
    CostedSchedule listed{{list_schedule(graph_, pressure_)}};
    if (evaluate(listed) && listed.cost < best.cost) {
      best = listed;
    }
    return anneal(std::move(best));
  }

  CostedSchedule improve(CostedSchedule start) {
    const int limit = start.interval;
    evaluate(start);
    longest_interval_ = limit;
    return anneal(std::move(start));
  }

 private:
  CostedSchedule anneal(CostedSchedule best) {
    const int floor = steady_.bound().cycles * cost_of_interval +
                      static_cast<int>(relays_.size()) * cost_of_relay + cost_of_stage;
    const int work = graph_.size() + static_cast<int>(graph_.dependences.size());
    const int tries = std::min(tries_per_line * graph_.size(), most_work / work) / coolings;
    for (int cooling = coolings; cooling > 0 && best.cost > floor; --cooling) {
      CostedSchedule current = best;
      CostedSchedule changed;
      for (int left = tries; left > 0 && best.cost > floor; --left) {
        changed = current;
        change(changed.schedule.order);
        const int tolerance = below(cooling * cost_of_interval * 2) * left / tries;
        if (evaluate(changed, current.cost + tolerance)) {
          std::swap(current, changed);
        }
        if (current.cost < best.cost) {
          best = current;
        }
      }
    }
    return best;
  }

  int below(int end) { return static_cast<int>(random_() % end); }

  /// Moves one line elsewhere in the round, or the end of the round to another place.
  void change(std::vector<int>& order) {
    constexpr int one_in = 8;
    constexpr int nearby = 4;
    const int size = graph_.size();
    const int from = below(size);
    if (below(one_in) == 0) {
      std::rotate(order.begin(), order.begin() + from, order.end());
      return;
    }
    const int to = below(2) == 0 ? below(size)
                                 : (from + size * nearby + below(2 * nearby + 1) - nearby) % size;
    const int line = order[from];
    order.erase(order.begin() + from);
    order.insert(order.begin() + to, line);
  }

  /// Gives each line its earliest stage. False if the order breaks a dependence whatever they are.
  bool assign_stages(ModuloSchedule& schedule) {
    for (int position = 0; position < graph_.size(); ++position) {
      positions_[schedule.order[position]] = position;
    }
    for (StageBound& bound : bounds_) {
      bound.lead = (positions_[bound.to] <= positions_[bound.from] ? 1 : 0) - bound.distance;
    }
    std::vector<int>& stages = schedule.stages;
    stages.assign(graph_.size(), 0);
    for (bool has_moved = true; has_moved;) {
      has_moved = false;
      for (const StageBound& bound : bounds_) {
        if (const int stage = stages[bound.from] + bound.lead; stage > stages[bound.to]) {
          if (stage >= most_stages_) {
            return false;
          }
          stages[bound.to] = stage;
          has_moved = true;
        }
      }
    }
    return true;
  }

  /// The first pass backward finds the values that live on into the next round.
  int registers_needed(const std::vector<int>& order) {
    is_live_.assign(pressure_.locals, 0);
    int live = 0;
    int most = 0;
    for (int pass = 0; pass < 2; ++pass) {
      for (auto line = order.rbegin(); line != order.rend(); ++line) {
        if (const int written = pressure_.written[*line]; written != none) {
          live -= std::exchange(is_live_[written], 0);
        }
        for (const int local : pressure_.read[*line]) {
          live += 1 - std::exchange(is_live_[local], 1);
        }
        most = std::max(most, live);
      }
    }
    return most + pressure_.others;
  }

  /// Returns whether the order can be used, at no more than that cost.
  bool evaluate(CostedSchedule& candidate, int most_cost = std::numeric_limits<int>::max()) {
    ModuloSchedule& schedule = candidate.schedule;
    if (!assign_stages(schedule)) {
      return false;
    }
    candidate.interval = steady_.run(schedule);
    candidate.cost =
        candidate.interval * cost_of_interval + (schedule.stage_count() - 1) * cost_of_stage;
    for (const Relay relay : relays_) {
      candidate.cost += steady_.cycles_of(relay, schedule) * cost_of_relay;
    }
    if (candidate.cost > most_cost) {
      return false;
    }
    const int spills = std::max(registers_needed(schedule.order) - usable_registers, 0);
    candidate.cost += spills * cost_of_spill;
    return candidate.cost <= most_cost && candidate.interval <= longest_interval_;
  }

  const DependenceGraph& graph_;
  const Pressure& pressure_;
  std::span<const Relay> relays_;
  int most_stages_;
  int longest_interval_ = std::numeric_limits<int>::max();
  SteadyState steady_;
  std::vector<StageBound> bounds_;
  std::minstd_rand random_;
  std::vector<int> positions_;
  std::vector<int> is_live_;
};

}  // namespace

CostedSchedule modulo_schedule(const SchedulingProblem& problem) {
  return ModuloScheduler(problem).run();
}

CostedSchedule improve_schedule(const SchedulingProblem& problem, const CostedSchedule& start) {
  return ModuloScheduler(problem).improve(start);
}

}  // namespace wse::compiler
