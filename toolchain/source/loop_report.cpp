#include "toolchain/source/loop_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace wse {
namespace {

std::string_view name_of(LoopReport::Form form) {
  switch (form) {
    case LoopReport::Form::vector:
      return "vector";
    case LoopReport::Form::pipelined:
      return "pipelined";
    case LoopReport::Form::nest:
      return "nest";
  }
  throw std::logic_error("not a form of loop");
}

}  // namespace

std::string to_string(std::span<const LoopReport> loops) {
  std::size_t width = 0;
  for (const LoopReport& loop : loops) {
    width = std::max(width, to_string(loop.where).size());
  }
  std::string text = fmt::format("{:{}}  form       cycles  bound  limited by\n", "loop", width);
  for (const LoopReport& loop : loops) {
    text += fmt::format("{:{}}  {:9}  {:6}  {:5}  {}", to_string(loop.where), width,
                        name_of(loop.form), loop.cycles, loop.bound, loop.limit);
    if (loop.iterations > 1) {
      text += fmt::format("; {} iterations a round", loop.iterations);
    }
    if (loop.stages > 1) {
      text += fmt::format("; {} stages", loop.stages);
    }
    if (loop.receive_to_send) {
      text += fmt::format("; {} from receive to send", *loop.receive_to_send);
    }
    if (loop.skips_branches) {
      text += "; with each if false";
    }
    if (loop.spills > 0) {
      text += fmt::format("; {} loads and stores for want of registers", loop.spills);
    }
    text += '\n';
  }
  return text;
}

}  // namespace wse
