#pragma once

#include <memory>

#include "models/engines/fast/host/arena.hpp"
#include "models/pe/memory.hpp"

namespace wse::fast {

/// Room for the pages that PEs write.
class PageArena : public Arena, public std::enable_shared_from_this<PageArena> {
 public:
  PageArena() : Arena(Memory::page_bytes) {}

  /// Keeps the arena alive, since pages outlive the engine in the run's outcome.
  template <class Value>
  struct Allocator {
    using value_type = Value;

    explicit Allocator(PageArena& source) : arena(source.shared_from_this()) {}
    template <class Other>
    explicit Allocator(const Allocator<Other>& other) : arena(other.arena) {}

    Value* allocate(std::size_t count) {
      return static_cast<Value*>(arena->allocate(count * sizeof(Value), alignof(Value)));
    }
    void deallocate(Value* /*first*/, std::size_t /*count*/) {}
    bool operator==(const Allocator&) const = default;

    std::shared_ptr<PageArena> arena;
  };
};

}  // namespace wse::fast
