#pragma once

#include "models/image/image.hpp"
#include "models/wafer/outcome.hpp"
#include "platforms/host/json.hpp"
#include "programs/workload/workload.hpp"

/// The data behind a report's maps. Each is bounded in size, whatever the wafer and the run: where
/// there are too many PEs or cells, it has the means of blocks of them, with fewer digits.
namespace wse {

/// The cycles that each working PE was busy or stalled by each cause, and the wavelets that each
/// link carried.
Json heat_maps_json(const Image& image, const Outcome& outcome);

/// The latency of the links to the east and to the north, and where there are zones of other
/// cores, each PE's kind.
Json hardware_json(const Image& image);

/// The busy cycles of each block's working PEs in each span of time. The spans cover what was
/// simulated, from `first` to just before `end`. Some PE must have been busy.
Json activity_json(const Activity& activity, const Image& image, Cycle first, Cycle end);

Json picture_json(const Picture& picture);

}  // namespace wse
