#include "toolchain/backend/walks.hpp"

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "models/isa/descriptor.hpp"
#include "toolchain/backend/rows.hpp"

namespace wse::compiler {
namespace {

using Dimensions = std::vector<Walk::Dimension>;

constexpr int longest_dimension = std::numeric_limits<std::uint16_t>::max();
constexpr int longest_stride = std::numeric_limits<std::int16_t>::max() / word_bytes;

/// False if no descriptor could hold the result.
bool add_dimension(Dimensions& dimensions, int count, std::int64_t stride) {
  if (!dimensions.empty()) {
    Walk::Dimension& last = dimensions.back();
    if (stride == std::int64_t{last.count} * last.stride &&
        count <= longest_dimension / last.count) {
      last.count *= count;
      return true;
    }
  }
  if (dimensions.size() == max_walk_dimensions || count > longest_dimension ||
      std::abs(stride) > longest_stride) {
    return false;
  }
  dimensions.push_back({count, static_cast<int>(stride)});
  return true;
}

bool is_zero(const Affine& sum) {
  return sum.terms.empty() && sum.constant == 0;
}

Stream stream_of(const Buffer& buffer, Affine index) {
  return {.walk = {.target = buffer.array, .type = buffer.type},
          .index = std::move(index),
          .pointer = buffer.pointer};
}

}  // namespace

Operand WalkPlanner::plan(const Buffer& buffer, NodeId index, const VectorLoop* vector) {
  auto& accesses = nest_.frame(nest_.top()).accesses;
  const bool restarts = vector != nullptr && vector->has_run_time_length;
  const int length = vector != nullptr ? vector->length : 1;
  const std::tuple key{buffer, index, restarts ? -length : length};
  if (const auto known = accesses.find(key); known != accesses.end()) {
    return known->second;
  }
  Stream stream = stream_of(buffer, affine_form(graph_, index));
  if (const std::optional<ArrayName> array = code_.context.aliases.name_of(buffer);
      array && (buffer.pointer || !stays_inside(buffer.array, stream.index, vector))) {
    stream.check = {*array, nest_.origin()};
  }
  Walk& walk = stream.walk;
  if (vector != nullptr) {
    walk.length = length;
    walk.has_run_time_length = restarts;
    stream.stride = static_cast<int>(stream.index.take(vector->counter));
    walk.dimensions = {{walk.length, stream.stride}};
  }
  note_step(stream);
  Affine rest = stream.index;
  const int level = restarts ? nest_.top() : span_loops(stream, rest);
  if (!buffer.pointer || walk.dimensions.empty()) {
    take_offset(walk, rest);
  }

  const bool is_computed = buffer.pointer || !is_zero(rest);
  if (is_computed && !buffer.pointer && walk.dimensions.empty() && !can_index(buffer.type)) {
    walk.dimensions.emplace_back();
  }
  const bool is_walked = !walk.dimensions.empty();
  Operand operand{is_walked ? Operand::Kind::stream : Operand::Kind::address, none,
                  code_.add(stream)};
  if (is_computed) {
    operand.base =
        (is_walked ? start_of(operand.stream, rest, level) : bytes_of(stream, rest, level)).value;
  }
  return accesses[key] = operand;
}

Operand WalkPlanner::address_of(const Buffer& buffer, NodeId index) {
  Stream stream = stream_of(buffer, affine_form(graph_, index));
  Affine rest = stream.index;
  if (!buffer.pointer) {
    take_offset(stream.walk, rest);
  }
  return start_of(code_.add(stream), rest, nest_.top());
}

void WalkPlanner::take_offset(Walk& walk, Affine& rest) const {
  // The assembler takes no address outside memory.
  const int end = walk.target != none ? code_.module().arrays[walk.target].count
                                      : field_of(OperandKind::offset16).most() / size_of(walk.type);
  if (rest.constant >= 0 && rest.constant < end) {
    walk.offset = static_cast<int>(std::exchange(rest.constant, 0));
  }
}

int WalkPlanner::extent_of(const Buffer& buffer) const {
  return buffer.pointer ? memory_bytes_ / size_of(buffer.type)
                        : code_.module().arrays[buffer.array].count;
}

bool WalkPlanner::stays_inside(int array, Affine index, const VectorLoop* vector) {
  constexpr std::int64_t beyond_any_array = std::int64_t{1} << 40;
  std::int64_t least = index.constant;
  std::int64_t most = index.constant;
  const auto span = [&](NodeId counter, int count) {
    const std::int64_t reach = index.take(counter) * (count - 1);
    (reach < 0 ? least : most) += std::clamp(reach, -beyond_any_array, beyond_any_array);
  };
  if (vector != nullptr) {
    span(vector->counter, vector->length);
  }
  for (int level = 0; level <= nest_.top(); ++level) {
    const Nest::Frame& frame = nest_.frame(level);
    if (frame.counter && code_.loops[frame.loop].count) {
      span(*frame.counter, *code_.loops[frame.loop].count);
    }
  }
  return index.terms.empty() && least >= 0 && most < code_.module().arrays[array].count;
}

bool WalkPlanner::can_index(ElementType type) const {
  const int size = size_of(type);
  const OperandKind offset = size == word_bytes ? OperandKind::offset32 : OperandKind::offset16;
  return field_of(offset).holds(memory_bytes_ - size);
}

void WalkPlanner::note_step(Stream& stream) {
  Affine others = stream.index;
  // Branches and `while` loops are pipelined as a part of the counted loop around them.
  int level = nest_.top();
  while (level > 0 && !nest_.frame(level).counter) {
    --level;
  }
  const std::optional<NodeId> counter = nest_.frame(level).counter;
  const std::int64_t step = counter ? others.take(*counter) : 0;
  if (is_fixed_within(stream, others, level)) {
    stream.step = step;
  }
}

bool WalkPlanner::is_fixed_within(const Stream& stream, const Affine& rest, int level) {
  const auto is_fixed = [&](NodeId id) { return nest_.level_of(id) < level; };
  return (!stream.pointer || is_fixed(*stream.pointer)) &&
         std::ranges::all_of(rest.terms, [&](const auto& term) { return is_fixed(term.first); });
}

int WalkPlanner::span_loops(Stream& stream, Affine& rest) {
  int outside = nest_.top();
  // A loop that does not move the index needs a dimension only if one further out does.
  Dimensions dimensions = stream.walk.dimensions;
  for (int level = nest_.top(); nest_.top() - level < reach_ && nest_.frame(level).counter;
       --level) {
    const Nest::Frame& frame = nest_.frame(level);
    const std::optional<int> count = code_.loops[frame.loop].count;
    Affine remaining = rest;
    const std::int64_t stride = remaining.take(*frame.counter);
    const bool could_outrun = !count && extent_of(stream.buffer()) > longest_dimension;
    if (!is_fixed_within(stream, remaining, level) || could_outrun ||
        !add_dimension(dimensions, count.value_or(longest_dimension), stride)) {
      break;
    }
    if (stride != 0) {
      stream.walk.dimensions = dimensions;
      stream.scope = frame.loop;
      stream.is_left_midway = !count || frame.can_exit;
      rest = remaining;
      outside = level - 1;
    } else if (stream.scope == none && !stream.walk.dimensions.empty() &&
               (stream.pointer || !rest.terms.empty())) {
      // The same vector in each round: its address is worked out just once.
      stream.scope = frame.loop;
      outside = level - 1;
    }
    if (!count) {
      break;
    }
  }
  return outside;
}

Operand WalkPlanner::bytes_of(const Stream& stream, const Affine& rest, int level) {
  const int size = size_of(stream.walk.type);
  NodeId bytes = graph_.integer(rest.constant * size);
  for (const auto& [term, factor] : rest.terms) {
    const NodeId scaled = graph_.apply(Op::multiply, {term, graph_.integer(factor * size)});
    bytes = graph_.apply(Op::add, {bytes, scaled});
  }
  return nest_.value(stream.pointer ? graph_.apply(Op::add, {*stream.pointer, bytes}) : bytes,
                     level);
}

Operand WalkPlanner::start_of(int stream, const Affine& rest, int level) {
  if (code_.streams[stream].pointer) {
    return bytes_of(code_.streams[stream], rest, level);
  }
  const std::optional<Operand> bytes =
      is_zero(rest) ? std::nullopt : std::optional(bytes_of(code_.streams[stream], rest, level));
  const Operand first = Operand::reg(code_.new_register());
  nest_.emit(level, rows::li, {first, {Operand::Kind::address, none, stream}});
  if (!bytes) {
    return first;
  }
  const Operand start = Operand::reg(code_.new_register());
  nest_.emit(level, rows::add, {start, first, *bytes});
  return start;
}

}  // namespace wse::compiler
