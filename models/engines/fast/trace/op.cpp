#include "models/engines/fast/trace/op.hpp"

#include <algorithm>
#include <span>

#include "models/pe/pipeline.hpp"

namespace wse::fast {
namespace {

ByteRange span_of(const Operand& operand, int count) {
  return bytes_between(operand.at, operand.at + (count - 1) * operand.stride, operand.bytes);
}

}  // namespace

bool has_independent_elements(const Op& op) {
  const Operand& result = op.operands[0];
  const auto is_independent = [&](const Operand& source) {
    const bool is_in_place = source.at == result.at && source.stride == result.stride &&
                             source.bytes == result.bytes && result.stride != 0;
    return source.space != Space::memory || is_in_place ||
           !span_of(source, op.count).overlaps(span_of(result, op.count));
  };
  return result.space != Space::memory ||
         std::ranges::all_of(std::span(op.operands).subspan<1>(), is_independent);
}

}  // namespace wse::fast
