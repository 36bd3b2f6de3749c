#include "models/pe/pipeline.hpp"

#include <algorithm>
#include <utility>

namespace wse {

[[gnu::noinline]] void Pipeline::start_again_at(int beat) {
  const auto rebase = [beat](Beat& when) { when = std::max(when - beat, 0); };
  rebase(refilled_);
  if (drained_ <= beat) {
    registers_ = {};
    descriptors_ = {};
    drained_ = 0;
  } else {
    std::ranges::for_each(registers_, rebase);
    std::ranges::for_each(descriptors_, rebase);
    drained_ = std::max(std::ranges::max(registers_), std::ranges::max(descriptors_));
  }
  if (refilled_ == 0) {
    refill_cause_ = Stall::branch;
  }

  const auto ring = std::exchange(stores_, {});
  for (std::size_t age = 0; age < ring.size(); ++age) {
    if (const Store& store = ring[(newest_store_ + age) % ring.size()]; store.readable > beat) {
      stores_[age] = {store.bytes, static_cast<Beat>(store.readable - beat)};
    }
  }
  newest_store_ = 0;
  beat_ = 0;
}

}  // namespace wse
