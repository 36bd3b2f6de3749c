#pragma once

#include <span>
#include <vector>

#include "models/fast/tape/cue.hpp"

namespace wse::fast {

/// In a loop, a cue at one gate is mostly followed by the same cue. This finds those successions,
/// at most one for each gate, and sets each cue's `run` by them.
std::vector<Succession> find_refrain(std::span<Cue> cues);

}  // namespace wse::fast
