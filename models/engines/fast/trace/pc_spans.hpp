#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "models/chip/counters.hpp"

namespace wse::fast {

/// Beats that the main thread spends at one instruction, busy or stalled for one cause.
struct PcSpan {
  std::int32_t beat = 0;
  std::int32_t length = 0;
  Address pc = 0;
  std::optional<Stall> stall;
  std::int32_t busy_before = 0;

  /// How many of the trace's beats before one of this span are busy.
  std::int32_t busy_up_to(std::int32_t own_beat) const {
    return busy_before + static_cast<std::int32_t>(!stall) * (own_beat - beat);
  }
};

/// What the main thread does in each beat of a trace.
class PcSpans {
 public:
  /// For the beats after all that it has so far.
  void add(Address pc, std::optional<Stall> stall, std::int32_t length);
  void shrink_to_fit();

  /// In order.
  const std::vector<PcSpan>& all() const { return spans_; }
  std::size_t bytes() const {
    return spans_.capacity() * sizeof(PcSpan) + chunks_.capacity() * sizeof(Chunk);
  }

  /// The beat after the last counts for the last span.
  const PcSpan& at(std::int32_t beat) const {
    const Chunk& chunk = chunks_[beat / chunk_beats];
    return spans_[chunk.first_span + chunk.offsets[beat % chunk_beats]];
  }
  /// How many of the first beats are busy.
  std::int32_t busy_within(std::int32_t beat_count) const {
    return at(beat_count).busy_up_to(beat_count);
  }

 private:
  static constexpr unsigned chunk_beats = 64;

  /// A profile looks up a beat at every wait, which is too often for a search.
  struct Chunk {
    std::uint32_t first_span = 0;
    /// For each beat, how many spans after that its own is.
    std::array<std::uint8_t, chunk_beats> offsets{};
  };

  std::vector<PcSpan> spans_;
  std::vector<Chunk> chunks_{1};
};

}  // namespace wse::fast
