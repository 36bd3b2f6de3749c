#include "platforms/page/maps.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "platforms/page/blocks.hpp"

namespace wse {
namespace {

// These keep a page to about 10 MB.
constexpr std::size_t most_map_blocks = 32'768;
constexpr std::size_t most_activity_values = 393'216;
constexpr std::size_t most_picture_values = 524'288;
constexpr std::size_t least_picture_frames = 16;

// The significant digits that a map's values keep.
constexpr int digits_of_counts = 15;
constexpr int digits_of_results = 7;
constexpr int digits_of_means = 4;

/// A value for each block. One that is not finite stands for none.
using Frame = std::vector<double>;

void append_rounded(std::string& text, double value, int digits) {
  if (!std::isfinite(value)) {
    text += "null";
    return;
  }
  // Whole numbers are the usual ones, and much quicker to write.
  constexpr double most_whole = 1e7;
  const bool is_whole = std::abs(value) < most_whole && value == static_cast<int>(value);
  std::array<char, 32> room{};
  const std::to_chars_result written =
      is_whole ? std::to_chars(room.begin(), room.end(), static_cast<int>(value))
               : std::to_chars(room.begin(), room.end(), value, std::chars_format::general, digits);
  text.append(room.data(), written.ptr - room.data());
}

/// As the text of a JSON array of arrays. A tree of so many values would take longer to build than
/// a short run does.
std::string frames_text(const std::vector<Frame>& frames, int digits) {
  std::string text = "[";
  for (const Frame& frame : frames) {
    text += &frame == frames.data() ? "[" : ",[";
    for (const double value : frame) {
      append_rounded(text, value, digits);
      text += ',';
    }
    text.back() = ']';
  }
  return text += ']';
}

/// For frames of means, which keep all their `digits` only where each block is one place.
int digits_for(const Blocks& blocks, int digits) {
  return blocks.side() == 1 ? digits : digits_of_means;
}

Json map_json(const Blocks& blocks, const std::vector<Frame>& frames, int digits) {
  const Area area = blocks.area();
  return {{"x", area.x},
          {"y", area.y},
          {"width", area.width},
          {"height", area.height},
          {"side", blocks.side()},
          {"columns", blocks.grid().width},
          {"rows", blocks.grid().height},
          {"frames", frames_text(frames, digits)}};
}

/// The sum over each block of `value(at)`.
template <class Value>
Frame sums_by_block(const Blocks& blocks, Value value) {
  Frame sums(blocks.grid().size());
  blocks.for_each_place(
      [&](Coord at, std::size_t block) { sums[block] += static_cast<double>(value(at)); });
  return sums;
}

/// A block that counts no place gets 0 / 0, and so no value.
Frame means_of(Frame sums, const Frame& places) {
  std::ranges::transform(sums, places, sums.begin(), std::divides());
  return sums;
}

}  // namespace

Json heat_maps_json(const Image& image, const Outcome& outcome) {
  const Blocks blocks = Blocks::at_most(outcome.tiles.area(), most_map_blocks);
  Json subjects = Json::array();
  std::vector<Frame> frames;
  const auto add = [&](std::string_view name, bool is_link, auto applies, auto count) {
    const Frame sums =
        sums_by_block(blocks, [&](Coord at) { return applies(at) ? count(outcome.tiles[at]) : 0; });
    if (frames.empty() || std::ranges::any_of(sums, [](double sum) { return sum > 0; })) {
      subjects.push_back({{"name", name}, {"is_link", is_link}});
      frames.push_back(means_of(sums, sums_by_block(blocks, applies)));
    }
  };

  const auto is_working = [&](Coord at) { return image.tiles[at].is_working(); };
  add("busy", /*is_link=*/false, is_working,
      [](const TileOutcome& tile) { return tile.counters.busy; });
  for (const Stall cause : all_stall_causes) {
    add(name_of(cause), /*is_link=*/false, is_working,
        [&](const TileOutcome& tile) { return tile.counters.stalled[cause]; });
  }
  for (const Port port : compass_ports) {
    // A router counts if it has a working PE or none.
    const auto has_link = [&](Coord at) {
      return (is_working(at) || !image.tiles[at].executable) &&
             image.topology().beyond(at, port).has_value();
    };
    add(name_of(port), /*is_link=*/true, has_link,
        [&](const TileOutcome& tile) { return tile.forwarded[port]; });
  }
  Json maps = map_json(blocks, frames, digits_for(blocks, digits_of_counts));
  maps["subjects"] = std::move(subjects);
  return maps;
}

Json hardware_json(const Image& image) {
  const Topology topology = image.topology();
  const Blocks blocks = Blocks::at_most(topology.area(), most_map_blocks);
  Json subjects = Json::array();
  std::vector<Frame> frames;
  for (const Port side : {Port::east, Port::north}) {
    const auto has_link = [&](Coord at) { return topology.beyond(at, side).has_value(); };
    const auto cycles = [&](Coord at) { return has_link(at) ? topology.hop(at, side).cycles : 0; };
    subjects.push_back(name_of(side));
    frames.push_back(means_of(sums_by_block(blocks, cycles), sums_by_block(blocks, has_link)));
  }
  if (image.hardware && !image.hardware->zone_chips.empty()) {
    const Frame kinds =
        sums_by_block(blocks, [&](Coord at) { return image.hardware->tiles[at].kind; });
    subjects.push_back("kind");
    frames.push_back(means_of(kinds, sums_by_block(blocks, [](Coord /*at*/) { return 1; })));
  }
  Json maps = map_json(blocks, frames, digits_for(blocks, digits_of_counts));
  maps["subjects"] = std::move(subjects);
  return maps;
}

Json activity_json(const Activity& activity, const Image& image, Cycle first, Cycle end) {
  const Blocks blocks(image.tiles.area(), activity.block_side());
  const std::size_t block_count = blocks.grid().size();
  const std::vector<std::vector<Cycles>>& spans = activity.spans();
  const Cycles first_span = number(first) / activity.span_cycles();
  const auto most_frames = static_cast<Cycles>(most_activity_values / block_count);
  const Cycles spans_a_frame = (std::ssize(spans) - first_span + most_frames - 1) / most_frames;

  std::vector<Cycles> starts;
  std::vector<Frame> frames;
  // The spans end with the last busy cycle. One empty frame stands for the rest of the run.
  for (Cycles span = first_span; span * activity.span_cycles() < number(end);
       span += spans_a_frame) {
    starts.push_back(std::max(span * activity.span_cycles(), number(first)));
    Frame& frame = frames.emplace_back(block_count);
    if (span >= std::ssize(spans)) {
      break;
    }
    for (Cycles part = span; part < std::min(span + spans_a_frame, std::ssize(spans)); ++part) {
      std::ranges::transform(frame, spans[part], frame.begin(), std::plus());
    }
  }

  const Frame working_pes =
      sums_by_block(blocks, [&](Coord at) { return image.tiles[at].is_working(); });
  Json map = map_json(blocks, frames, digits_of_counts);
  map["starts"] = starts;
  map["working_pes"] = std::vector<int>(working_pes.begin(), working_pes.end());
  return map;
}

Json picture_json(const Picture& picture) {
  // Values that may have an exponent take twice the room.
  const std::size_t most_values = most_picture_values / (picture.is_logarithmic ? 2 : 1);
  const std::size_t promised = std::clamp<std::size_t>(picture.frames, 1, least_picture_frames);
  const Blocks blocks =
      Blocks::at_most(picture.cells, std::min(most_map_blocks, most_values / promised));
  const Frame cells = sums_by_block(blocks, [](Coord /*cell*/) { return 1; });

  std::vector<Frame> frames(std::min(picture.frames, most_values / cells.size()));
  for (std::size_t frame = 0; frame < frames.size(); ++frame) {
    frames[frame] = means_of(
        sums_by_block(blocks, [&](Coord cell) { return picture.value(cell, frame); }), cells);
  }
  Json map = map_json(blocks, frames, digits_for(blocks, digits_of_results));
  map["title"] = picture.title;
  map["frame_name"] = picture.frame_name;
  map["all_frames"] = picture.frames;
  map["is_logarithmic"] = picture.is_logarithmic;
  return map;
}

}  // namespace wse
