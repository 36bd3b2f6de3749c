#include "models/engines/fast/deferred_values.hpp"

#include <algorithm>

namespace wse::fast {
namespace {

using Turn = WavePlanner::Turn;

// Less work than this is not worth sharing among threads.
constexpr std::size_t least_shared_ops = 2000;
constexpr std::size_t least_shared_looks = 128;
constexpr std::size_t least_shared_payloads = 512;
/// Smaller groups would leave many lanes idle.
constexpr std::size_t least_group_pes = 4 * max_lanes;

/// One job at a time for each thread, or all for the caller.
template <class Job>
void for_each(ThreadPool& pool, std::size_t count, bool is_shared, const Job& job) {
  pool.for_each(count, is_shared ? 1 : std::max<std::size_t>(count, 1), job);
}

}  // namespace

DeferredValues::DeferredValues(Mesh& mesh, std::size_t kept_payloads, ThreadPool& pool)
    : groups_{mesh.pes(),
              std::clamp<std::size_t>(mesh.pes().size() / least_group_pes, 1, pool.size())},
      stream_switches_(mesh.stream_switches()),
      pool_(pool),
      planners_(groups_.count) {
  const std::size_t kept_words =
      std::min(kept_payloads / std::max<std::size_t>(mesh.pes().size(), 1), most_waiting_payloads);
  while (std::ssize(couriers_) < pool.size()) {
    couriers_.emplace_back(groups_, kept_words);
  }
}

void DeferredValues::catch_up() {
  executors_.resize(pool_.size());
  pool_.for_each(max_colors, 1, [&](int member, std::size_t color) {
    couriers_[member].run(stream_switches_[static_cast<Color>(color)]);
  });
  wake_all();
  while (plan_wave()) {
    compute_wave();
    deliver();
  }
  // The last plan may have drained some streams.
  deliver();
}

void DeferredValues::wake_all() {
  pool_.for_each(groups_.count, 1, [&](int /*member*/, std::size_t group) {
    for (Pe& pe : groups_.members_of(group)) {
      planners_[group].wake(pe);
    }
  });
}

bool DeferredValues::plan_wave() {
  return std::ranges::any_of(std::array{Turn::ready, Turn::held_back, Turn::stuck}, [&](Turn turn) {
    plan(turn);
    return std::ranges::any_of(
        planners_, [](const WavePlanner& planner) { return !planner.batches().empty(); });
  });
}

void DeferredValues::plan(Turn turn) {
  std::size_t looks = 0;
  for (std::size_t group = 0; group < planners_.size(); ++group) {
    looks += planners_[group].candidates(turn);
    for (Courier& courier : couriers_) {
      looks += courier.woken_in(group).size();
    }
  }
  for_each(pool_, planners_.size(), looks >= least_shared_looks,
           [&](int member, std::size_t group) {
             for (Courier& courier : couriers_) {
               for (Pe* pe : courier.woken_in(group)) {
                 planners_[group].wake(*pe);
               }
               courier.woken_in(group).clear();
             }
             planners_[group].plan(turn, couriers_[member]);
           });
}

void DeferredValues::compute_wave() {
  std::size_t count = 0;
  std::size_t op_count = 0;
  for (const WavePlanner& planner : planners_) {
    count += planner.batches().size();
    op_count += planner.op_count();
  }
  for_each(pool_, count, op_count >= least_shared_ops, [&](int member, std::size_t index) {
    auto planner = planners_.begin();
    for (; index >= planner->batches().size(); ++planner) {
      index -= planner->batches().size();
    }
    compute_batch(planner->batches()[index], executors_[member], couriers_[member]);
  });
}

void DeferredValues::deliver() {
  ColorSet in_use;
  std::size_t payload_count = 0;
  for (const Courier& courier : couriers_) {
    in_use |= courier.colors();
    payload_count += courier.payload_count();
  }
  const bool is_shared = planners_.size() > 1 && payload_count >= least_shared_payloads;
  std::vector<Color> colors;
  for (const Color color : in_use) {
    colors.push_back(color);
  }
  for_each(pool_, colors.size(), is_shared, [&](int member, std::size_t index) {
    couriers_[member].deliver(colors[index], couriers_);
  });
  if (std::ranges::any_of(couriers_, &Courier::has_direct_parcels)) {
    for_each(pool_, couriers_.size(), is_shared, [&](int member, std::size_t sender) {
      couriers_[member].deliver_direct(couriers_[sender]);
    });
  }
  std::ranges::for_each(couriers_, &Courier::end_wave);
}

}  // namespace wse::fast
