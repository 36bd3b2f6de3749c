#include "models/pe/memory.hpp"

#include <algorithm>

namespace wse {
namespace {

/// Nobody owns it, so it is always shared, and a copy has no count to keep up among threads.
std::shared_ptr<Memory::Page> page_of_zeros() {
  static Memory::Page zeros{};
  return {std::shared_ptr<void>(), &zeros};
}

}  // namespace

Memory::Memory(Address bytes)
    : size_(bytes), pages_((bytes + page_bytes - 1) / page_bytes, page_of_zeros()) {}

void Memory::read(Address address, std::span<std::byte> into) const {
  while (!into.empty()) {
    const Address offset = address % page_bytes;
    const std::size_t count = std::min<std::size_t>(into.size(), page_bytes - offset);
    std::copy_n(readable(address), count, into.begin());
    into = into.subspan(count);
    address += count;
  }
}

void Memory::write(Address address, std::span<const std::byte> from) {
  while (!from.empty()) {
    const Address offset = address % page_bytes;
    const std::size_t count = std::min<std::size_t>(from.size(), page_bytes - offset);
    std::copy_n(from.begin(), count, writable(address));
    from = from.subspan(count);
    address += count;
  }
}

bool Memory::operator==(const Memory& other) const {
  const auto same = [](const auto& mine, const auto& theirs) {
    return mine == theirs || *mine == *theirs;
  };
  return size_ == other.size_ && std::ranges::equal(pages_, other.pages_, same);
}

}  // namespace wse
