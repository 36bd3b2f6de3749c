#include "models/support/thread_pool.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <random>
#include <stdexcept>

namespace wse {
namespace {

bool is_one(const std::atomic<int>& count) {
  return count == 1;
}

BOOST_AUTO_TEST_SUITE(thread_pool)

BOOST_AUTO_TEST_CASE(a_thread_takes_its_own_share_and_then_the_others_from_the_back) {
  WorkQueue queue(6, 2);
  BOOST_TEST(queue.take(0).value_or(6) == 0U);

  std::vector<std::size_t> taken;
  while (const std::optional<std::size_t> number = queue.take(1)) {
    taken.push_back(*number);
  }
  const std::vector<std::size_t> expected{3, 4, 5, 2, 1};
  BOOST_TEST(taken == expected, boost::test_tools::per_element());
  BOOST_TEST(!queue.take(0).has_value());
}

BOOST_AUTO_TEST_CASE(each_index_is_done_once_whichever_helpers_come) {
  std::mt19937 random(1);
  ThreadPool pool(4);
  for (int job = 0; job < 500; ++job) {
    std::vector<std::atomic<int>> calls(random() % 40);
    pool.for_each(calls.size(), 1 + random() % 5,
                  [&](int /*member*/, std::size_t index) { ++calls.at(index); });
    BOOST_REQUIRE(std::ranges::all_of(calls, is_one));
  }
}

BOOST_AUTO_TEST_CASE(no_more_members_take_part_than_there_are_batches) {
  ThreadPool pool(4);
  BOOST_TEST(pool.members_for(0) == 1);
  BOOST_TEST(pool.members_for(3) == 3);
  BOOST_TEST(pool.members_for(9) == 4);

  std::vector<int> members(6);
  pool.for_each(members.size(), 3, [&](int member, std::size_t index) { members[index] = member; });
  BOOST_TEST(std::ranges::max(members) < pool.members_for(2));
}

BOOST_AUTO_TEST_CASE(a_job_for_all_members_waits_for_each) {
  ThreadPool pool(4);
  for (int job = 0; job < 100; ++job) {
    // Helpers may still be waking for this one when the next is given.
    pool.for_each(4, 1, [](int /*member*/, std::size_t /*index*/) {});

    const int members = 1 + job % pool.size();
    std::vector<std::atomic<int>> calls(members);
    pool.run(members, [&](int member) { ++calls.at(member); });
    BOOST_REQUIRE(std::ranges::all_of(calls, is_one));
  }
}

BOOST_AUTO_TEST_CASE(a_failure_frees_those_who_wait_and_reaches_the_caller) {
  ThreadPool pool(3);
  const auto job = [&](int member) {
    if (member == 2) {
      throw std::runtime_error("no room");
    }
    pool.wait_until([] { return false; });
  };
  BOOST_CHECK_THROW(pool.run(3, job), std::runtime_error);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace wse
