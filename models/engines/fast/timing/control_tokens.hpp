#pragma once

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <vector>

#include "models/engines/fast/core/buffer_id.hpp"
#include "models/engines/fast/host/prefetch.hpp"
#include "models/fabric/wavelet.hpp"

namespace wse::fast {

/// The planes only count wavelets. A control token follows one that is more than data.
constexpr bool needs_token(Wavelet wavelet) {
  return wavelet.is_control || wavelet.advances_sender;
}

constexpr bool may_start_task(const Wavelet& wavelet) {
  return wavelet.is_control && control_word::may_start_task(wavelet.payload);
}

/// The control tokens in the buffers that one tile empties.
class ControlTokens {
 public:
  /// `ahead` wavelets of the buffer have arrived before it.
  void add(BufferId buffer, int ahead, Wavelet wavelet) {
    tokens_.push_back({wavelet, ahead, buffer});
  }

  void prefetch() const { fast::prefetch(tokens_.data()); }

  bool any_in(BufferId buffer) const {
    return std::ranges::count(tokens_, buffer, &Token::buffer) > 0;
  }

  /// Nothing if the buffer's oldest wavelet has none.
  std::optional<Wavelet> front(BufferId buffer) const { return behind(buffer, 0); }
  std::optional<Wavelet> behind(BufferId buffer, int ahead) const {
    const auto found = std::ranges::find_if(tokens_, [&](const Token& token) {
      return token.buffer == buffer && token.ahead == ahead;
    });
    return found != tokens_.end() ? std::optional(found->wavelet) : std::nullopt;
  }

  template <class Visit>
  void for_each_in(BufferId buffer, const Visit& visit) const {
    for (const Token& token : tokens_) {
      if (token.buffer == buffer) {
        visit(token.ahead, token.wavelet);
      }
    }
  }

  /// The buffer's oldest wavelet has gone.
  void pop(BufferId buffer) {
    for (Token& token : tokens_) {
      token.ahead -= token.buffer == buffer ? 1 : 0;
    }
    std::erase_if(tokens_, [](const Token& token) { return token.ahead < 0; });
  }

 private:
  struct Token {
    Wavelet wavelet;
    int ahead = 0;
    BufferId buffer{};
  };

  std::vector<Token> tokens_;
};

/// Control tokens on their way into a block. Other threads may post them.
class TokenInbox {
 public:
  struct Message {
    Cycle arrival{};
    unsigned bit = 0;
    BufferId buffer{};
    /// The wavelets that reach the buffer before it in the same cycle.
    int earlier = 0;
    Wavelet wavelet;
  };

  void post(const Message& message) {
    const std::scoped_lock lock(mutex_);
    messages_.push_back(message);
    next_arrival_ = std::min(next_arrival_.load(), message.arrival);
  }

  /// Only while no thread is at work.
  const std::vector<Message>& messages() const { return messages_; }
  bool is_empty() const { return next_arrival_ == end_of_time; }
  bool has_arrivals(Cycle now) const { return next_arrival_ <= now; }

  std::vector<Message> collect(Cycle now) {
    const std::scoped_lock lock(mutex_);
    std::vector<Message> arrived;
    Cycle next = end_of_time;
    std::erase_if(messages_, [&](const Message& message) {
      if (message.arrival <= now) {
        arrived.push_back(message);
      } else {
        next = std::min(next, message.arrival);
      }
      return message.arrival <= now;
    });
    next_arrival_ = next;
    return arrived;
  }

 private:
  std::atomic<Cycle> next_arrival_ = end_of_time;
  std::mutex mutex_;
  std::vector<Message> messages_;
};

}  // namespace wse::fast
