#include "models/engines/fast/trace/pc_spans.hpp"

#include <algorithm>

namespace wse::fast {

void PcSpans::add(Address pc, std::optional<Stall> stall, std::int32_t length) {
  const std::int32_t beat = spans_.empty() ? 0 : spans_.back().beat + spans_.back().length;
  if (!spans_.empty() && spans_.back().pc == pc && spans_.back().stall == stall) {
    spans_.back().length += length;
  } else {
    spans_.push_back({beat, length, pc, stall, spans_.empty() ? 0 : busy_within(beat)});
    Chunk& chunk = chunks_.back();
    std::fill(chunk.offsets.begin() + beat % chunk_beats, chunk.offsets.end(),
              spans_.size() - 1 - chunk.first_span);
  }
  chunks_.resize((beat + length) / chunk_beats + 1,
                 {static_cast<std::uint32_t>(spans_.size() - 1)});
}

void PcSpans::shrink_to_fit() {
  spans_.shrink_to_fit();
  chunks_.shrink_to_fit();
}

}  // namespace wse::fast
