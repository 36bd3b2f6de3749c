#pragma once

#include <sys/mman.h>

#include <memory_resource>

#include "models/support/thread_pool.hpp"

namespace wse::fast {

/// Large blocks that the kernel is asked to back with huge pages. A few blocks of tiles are spread
/// over more small pages than the host's TLB holds.
class HugePageResource : public std::pmr::memory_resource {
 public:
  static constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

  /// With a pool, its threads are the first to touch each block, which is what takes the time.
  explicit HugePageResource(ThreadPool* pool = nullptr) : pool_(pool) {}

 private:
  static std::size_t alignment_for(std::size_t bytes, std::size_t least) {
    return bytes >= huge_page_bytes ? huge_page_bytes : least;
  }

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    void* block = std::pmr::new_delete_resource()->allocate(bytes, alignment_for(bytes, alignment));
    if (bytes >= huge_page_bytes) {
      madvise(block, bytes, MADV_HUGEPAGE);
    }
    if (pool_ != nullptr) {
      pool_->for_each(bytes / huge_page_bytes, 1, [&](int /*member*/, std::size_t page) {
        static_cast<std::byte*>(block)[page * huge_page_bytes] = {};
      });
    }
    return block;
  }
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override {
    std::pmr::new_delete_resource()->deallocate(block, bytes, alignment_for(bytes, alignment));
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  ThreadPool* pool_;
};

}  // namespace wse::fast
