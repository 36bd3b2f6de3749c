#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "toolchain/csl/lowering/setup.hpp"
#include "toolchain/csl/program/request.hpp"

namespace wse::csl {

Endpoint endpoint_of_queue(bool is_output, Word queue);
Endpoint endpoint_of_color(bool is_output, Color color);

/// The machine's queues for a program's endpoints.
///
/// A queue of the machine serves one color, as on WSE-3, while on WSE-2 each DSD and each data task
/// names a color. So each color gets a queue of its own: the one that the program names with it if
/// that is free, or else any. Where there are too few, the colors with which the program names one
/// queue share one, and each operation first gives that queue its color.
class QueueNumbering {
 public:
  using Colors = std::array<std::optional<Color>, max_queues>;

  QueueNumbering(const TileSetup& setup, const Request& request, Facts& facts);

  int queue_of(Endpoint endpoint);
  std::optional<Color> color_of(Endpoint endpoint) const;
  /// False if either names neither a color nor a queue.
  bool have_same_queue(Endpoint a, Endpoint b) const;
  /// The color by which the router knows the endpoint's queue, if several colors share that.
  std::optional<Color> shared_queue_of(Endpoint endpoint) const;
  /// The color by which the router knows a queue of the program's.
  Color own_color(bool is_output, Word queue) const;
  const Colors& input_colors() const { return inputs_.own_colors; }
  const Colors& output_colors() const { return outputs_.own_colors; }
  /// The color on which the router tells of teardowns and flushes, if the program must know.
  std::optional<Color> notice_color() const { return notice_color_; }

 private:
  /// The inputs, or the outputs.
  struct Side {
    std::vector<Endpoint> wanted;
    /// The colors that must keep their queue all the time.
    ColorSet permanent;
    std::set<int> free;
    std::set<int> shared;
    std::map<Color, int> queues;
    Colors own_colors;
  };

  const Side& side_of(Endpoint endpoint) const { return endpoint.is_output ? outputs_ : inputs_; }
  std::optional<int> find_queue(Endpoint endpoint) const;
  Side survey(bool is_output) const;
  void assign(Side& side);
  int queue_to_share(const Side& side, Endpoint endpoint) const;
  Color take_spare_color();

  const TileSetup& setup_;
  const Request& request_;
  Facts& facts_;
  Side inputs_;
  Side outputs_;
  ColorSet colors_in_use_;
  std::optional<Color> notice_color_;
};

}  // namespace wse::csl
