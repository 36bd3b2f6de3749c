#include "models/fast/values/stream.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace wse::fast {

void Stream::append(std::span<const Word> payloads) {
  if (listeners_.empty()) {
    return;
  }
  const std::uint32_t unread = most_unread();
  if (unread + payloads.size() > mask_ + 1) {
    const std::size_t size = std::bit_ceil(unread + payloads.size());
    auto larger = std::make_unique_for_overwrite<Word[]>(size);
    move_to({larger.get(), size}, unread);
    grown_ = std::move(larger);
  }
  write(payloads);
}

void Stream::shrink() {
  if (!grown_) {
    return;
  }
  if (const std::uint32_t unread = most_unread(); unread <= home_words_) {
    move_to({home(), home_words_}, unread);
    grown_.reset();
  }
}

std::uint32_t Stream::most_unread() const {
  std::uint32_t unread = 0;
  for (const Listener& listener : listeners_) {
    unread = std::max(unread, end_ - listener.reader->position);
  }
  return unread;
}

void Stream::write(std::span<const Word> payloads) {
  const std::size_t before_wrap = piece(end_, payloads.size()).size();
  std::ranges::copy(payloads.first(before_wrap), slots_ + (end_ & mask_));
  std::ranges::copy(payloads.subspan(before_wrap), slots_);
  end_ += payloads.size();
}

void Stream::move_to(std::span<Word> slots, std::uint32_t unread) {
  end_ -= unread;
  const std::span<const Word> older = piece(end_, unread);
  const std::span<const Word> newer(slots_, unread - older.size());
  slots_ = slots.data();
  mask_ = slots.size() - 1;
  write(older);
  write(newer);
}

}  // namespace wse::fast
