#pragma once

#include <memory_resource>
#include <mutex>

#include "models/engines/fast/host/huge_pages.hpp"

namespace wse::fast {

/// Room in the host's huge pages, none of which is given back before all is.
///
/// Any thread may draw on it, but each should mostly keep to its own. Where two first touch the
/// same huge page at once, the kernel clears a page for each.
class Arena : public std::pmr::memory_resource {
 public:
  explicit Arena(std::size_t first_bytes) : room_(first_bytes, &huge_pages_) {}

 private:
  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    const std::scoped_lock lock(mutex_);
    return room_.allocate(bytes, alignment);
  }
  void do_deallocate(void* /*block*/, std::size_t /*bytes*/, std::size_t /*alignment*/) override {}
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::mutex mutex_;
  HugePageResource huge_pages_;
  std::pmr::monotonic_buffer_resource room_;
};

}  // namespace wse::fast
