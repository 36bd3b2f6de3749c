#include "models/wafer/profile.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <utility>

namespace wse {
namespace {

constexpr int blocks_for(int tiles, int block_side) {
  return (tiles + block_side - 1) / block_side;
}

}  // namespace

Cycles InstructionProfile::total() const {
  return std::accumulate(stalled.begin(), stalled.end(), busy);
}

InstructionProfile& InstructionProfile::operator+=(const InstructionProfile& other) {
  busy += other.busy;
  std::ranges::transform(stalled, other.stalled, stalled.begin(), std::plus());
  return *this;
}

Activity::Activity(Area tiles)
    : tiles_(tiles),
      block_side_(blocks_for(std::max({tiles.width, tiles.height, 1}), max_blocks_across)),
      blocks_{0, 0, blocks_for(tiles.width, block_side_), blocks_for(tiles.height, block_side_)},
      most_spans_(
          std::min<Cycles>(max_spans, max_counts / std::max<std::size_t>(blocks_.size(), 1))) {}

std::size_t Activity::block_of(Coord at) const {
  return blocks_.index_of({(at.x - tiles_.x) / block_side_, (at.y - tiles_.y) / block_side_});
}

void Activity::extend_to(Cycle cycle) {
  while (number(cycle) >= most_spans_ << span_shift_) {
    merge_spans();
  }
  spans_.resize((number(cycle) >> span_shift_) + 1, std::vector<Cycles>(blocks_.size()));
}

Activity& Activity::operator+=(Activity other) {
  while (span_shift_ != other.span_shift_) {
    (span_shift_ < other.span_shift_ ? *this : other).merge_spans();
  }
  if (other.spans_.size() > spans_.size()) {
    std::swap(spans_, other.spans_);
  }
  for (std::size_t span = 0; span < other.spans_.size(); ++span) {
    std::ranges::transform(spans_[span], other.spans_[span], spans_[span].begin(), std::plus());
  }
  return *this;
}

Profile& Profile::operator+=(Profile other) {
  for (const auto& [executable, theirs] : other.instructions) {
    std::vector<InstructionProfile>& mine = instructions.at(executable);
    for (std::size_t index = 0; index < mine.size(); ++index) {
      mine[index] += theirs[index];
    }
  }
  activity += std::move(other.activity);
  return *this;
}

void Activity::merge_spans() {
  std::vector<std::vector<Cycles>> merged;
  for (std::size_t span = 0; span < spans_.size(); ++span) {
    if (span % 2 == 0) {
      merged.push_back(std::move(spans_[span]));
    } else {
      std::ranges::transform(merged.back(), spans_[span], merged.back().begin(), std::plus());
    }
  }
  spans_ = std::move(merged);
  ++span_shift_;
}

}  // namespace wse
