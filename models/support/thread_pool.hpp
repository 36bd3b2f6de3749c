#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <exception>
#include <functional>
#include <optional>
#include <thread>
#include <vector>

#include "models/support/work_queue.hpp"

namespace wse {

/// The caller's thread and some helpers, which take on jobs together. Jobs follow each other too
/// quickly to start threads for each.
class ThreadPool {
 public:
  /// With a `shuffle_seed`, `for_each` takes its indices in a random order. Tests use that to reach
  /// the orders that work stealing gives only now and then.
  explicit ThreadPool(int size, std::optional<std::uint32_t> shuffle_seed = std::nullopt)
      : members_(std::max(size, 1)), shuffle_seed_(shuffle_seed) {}
  ThreadPool(const ThreadPool&) = delete;
  ~ThreadPool();

  int size() const { return static_cast<int>(members_.size()); }
  /// How many take part in a `for_each` of so many batches.
  int members_for(std::size_t batches) const {
    return static_cast<int>(std::clamp<std::size_t>(batches, 1, members_.size()));
  }

  /// Has the first `members` do the job, each under its number, and rethrows what one throws.
  void run(int members, const std::function<void(int)>& job) {
    share(members, Latecomers::awaited, job);
  }

  /// Calls `job(member, index)` for all indices below `count`, handed out `batch` at a time. A
  /// helper that the host has not let run by the time all are taken holds nobody up.
  template <class Job>
  void for_each(std::size_t count, std::size_t batch, const Job& job) {
    const std::size_t batches = (count + batch - 1) / batch;
    const int members = members_for(batches);
    WorkQueue queue(batches, members);
    const std::vector<std::size_t> shuffled = shuffled_indices(count);
    share(members, Latecomers::excused, [&](int member) {
      while (const std::optional<std::size_t> taken = queue.take(member)) {
        const std::size_t first = *taken * batch;
        for (std::size_t index = first; index < std::min(first + batch, count); ++index) {
          job(member, shuffled.empty() ? index : shuffled[index]);
        }
      }
    });
  }

  /// For a member that needs another to get on. Returns false if one has failed, and never will.
  template <class Condition>
  bool wait_until(const Condition& holds) const {
    for (int tries = 0; !holds(); ++tries) {
      if (has_failed_) {
        return false;
      }
      if (tries > busy_tries) {
        std::this_thread::yield();
      }
    }
    return true;
  }

 private:
  enum class Latecomers { awaited, excused };
  enum class Status { idle, asked, at_work, dismissed };

  /// The first is the caller, and has no thread. The others get theirs when first asked.
  struct alignas(64) Member {
    std::atomic<Status> status = Status::idle;
    std::exception_ptr failure;
    std::thread thread;

    void set_status(Status next);
    bool answer_request(Status next);
    Status await_change(Status old) const;
  };

  static constexpr int busy_tries = 2000;

  /// Empty without a seed.
  std::vector<std::size_t> shuffled_indices(std::size_t count);
  void share(int members, Latecomers latecomers, const std::function<void(int)>& job);
  void serve(int member);
  void take_part(int member);

  std::vector<Member> members_;
  std::optional<std::uint32_t> shuffle_seed_;
  const std::function<void(int)>* job_ = nullptr;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace wse
