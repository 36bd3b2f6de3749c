#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <functional>
#include <thread>
#include <vector>

namespace wse::fast {

/// The caller's thread and some helpers, which take on jobs together. Jobs follow each other too
/// quickly to start threads for each.
class Crew {
 public:
  explicit Crew(int size) : failures_(std::max(size, 1)) {}
  Crew(const Crew&) = delete;
  ~Crew();

  int size() const { return static_cast<int>(failures_.size()); }

  /// Has the first `members` do the job, each under its number, and rethrows what one throws.
  void run(int members, const std::function<void(int)>& job);

  /// Calls `job(member, index)` for all indices below `count`, dealt out `batch` at a time.
  template <class Job>
  void for_each(std::size_t count, std::size_t batch, const Job& job) {
    std::atomic<std::size_t> next = 0;
    run(std::min<std::size_t>(size(), (count + batch - 1) / batch), [&](int member) {
      for (std::size_t first = 0; (first = next.fetch_add(batch)) < count;) {
        for (std::size_t index = first; index < std::min(first + batch, count); ++index) {
          job(member, index);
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
  static constexpr int busy_tries = 2000;

  void serve(int member, unsigned last_job);
  void take_part(int member);

  std::vector<std::exception_ptr> failures_;
  std::vector<std::thread> helpers_;
  /// Null tells the helpers to go.
  const std::function<void(int)>* job_ = nullptr;
  int members_ = 0;
  std::atomic<unsigned> jobs_given_ = 0;
  std::atomic<unsigned> helpers_at_work_ = 0;
  std::atomic<bool> has_failed_ = false;
};

}  // namespace wse::fast
