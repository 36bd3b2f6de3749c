#include "models/wafer/profile.hpp"

#include <boost/test/unit_test.hpp>

namespace wse::test {
namespace {

BOOST_AUTO_TEST_SUITE(profiles)

BOOST_AUTO_TEST_CASE(activity_stays_bounded_and_loses_no_cycle) {
  Activity activity({-1, -1, 768, 1172});
  activity.add(activity.block_of({766, 1170}), Cycle{3}, 1'000'000);
  activity.add(activity.block_of({-1, -1}), Cycle{0}, 1);
  BOOST_TEST(activity.blocks().height <= Activity::max_blocks_across);
  BOOST_TEST(std::ssize(activity.spans()) <= Activity::max_spans);
  Cycles total = 0;
  for (const std::vector<Cycles>& span : activity.spans()) {
    total += span.back();
  }
  BOOST_TEST(total == 1'000'000);
  BOOST_TEST(activity.spans().front().front() == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace wse::test
