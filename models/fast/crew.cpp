#include "models/fast/crew.hpp"

#include <utility>

namespace wse::fast {
namespace {

/// Waking a sleeping thread takes longer than most of these waits.
void await_change(const std::atomic<unsigned>& value, unsigned old) {
  constexpr int tries_before_sleep = 1000;
  for (int tries = 0; tries < tries_before_sleep && value == old; ++tries) {
    std::this_thread::yield();
  }
  value.wait(old);
}

}  // namespace

Crew::~Crew() {
  job_ = nullptr;
  ++jobs_given_;
  jobs_given_.notify_all();
  for (std::thread& helper : helpers_) {
    helper.join();
  }
}

void Crew::run(int members, const std::function<void(int)>& job) {
  if (members <= 1) {
    job(0);
    return;
  }
  while (std::ssize(helpers_) + 1 < members) {
    helpers_.emplace_back(&Crew::serve, this, std::ssize(helpers_) + 1, jobs_given_.load());
  }
  job_ = &job;
  members_ = members;
  helpers_at_work_ = helpers_.size();
  ++jobs_given_;
  jobs_given_.notify_all();

  take_part(0);
  for (unsigned at_work = 0; (at_work = helpers_at_work_) > 0;) {
    await_change(helpers_at_work_, at_work);
  }
  for (const std::exception_ptr& failure : failures_) {
    if (failure) {
      std::rethrow_exception(failure);
    }
  }
}

void Crew::serve(int member, unsigned last_job) {
  while (true) {
    await_change(jobs_given_, last_job++);
    if (job_ == nullptr) {
      return;
    }
    if (member < members_) {
      take_part(member);
    }
    --helpers_at_work_;
    helpers_at_work_.notify_one();
  }
}

void Crew::take_part(int member) {
  try {
    (*job_)(member);
  } catch (...) {
    failures_[member] = std::current_exception();
    has_failed_ = true;
  }
}

}  // namespace wse::fast
