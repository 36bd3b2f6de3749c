#include "models/engines/fast/trace/op_sequence.hpp"

#include <algorithm>
#include <numeric>

namespace wse::fast {
namespace {

/// Gives each operation its level: how many of the receives must come before it.
class Levels {
 public:
  explicit Levels(const Footprint& footprint)
      : words_(footprint.touched.empty() ? 0 : footprint.touched.back().end / word_bytes) {}

  /// For operations that must stay together. Calls come in the program's order.
  int add(std::span<const Op> group) {
    int level = 0;
    for_each_use(group, [&](const Use& use, bool is_write) {
      level = std::max(level, is_write ? use.latest : use.written);
    });
    const auto receives = [](const Op& op) {
      return std::ranges::count(op.operands, Space::received, &Operand::space) > 0;
    };
    if (std::ranges::any_of(group, receives)) {
      level = ++receive_count_;
    }
    for_each_use(group, [&](Use& use, bool is_write) {
      use = {is_write ? level : use.written, std::max(use.latest, level)};
    });
    return level;
  }

 private:
  /// The levels of the last write of a place, and of its latest use of any kind.
  struct Use {
    int written = 0;
    int latest = 0;
  };

  template <class Visit>
  void for_each_use(std::span<const Op> group, const Visit& visit) {
    for (const Op& op : group) {
      for (const Operand& operand : op.operands) {
        const bool is_write = &operand == op.operands.data();
        if (operand.space == Space::registers) {
          visit(registers_[operand.index()], is_write);
        } else if (operand.space == Space::sent) {
          visit(outputs_[operand.queue()], is_write);
        }
        for (int element = 0; operand.space == Space::memory && element < op.count; ++element) {
          visit(words_[(operand.at + element * operand.stride) / word_bytes], is_write);
        }
      }
    }
  }

  std::vector<Use> words_;
  std::array<Use, register_count> registers_;
  std::array<Use, max_queues> outputs_;
  int receive_count_ = 0;
};

}  // namespace

void OpSequence::index() {
  footprint = footprint_of(ops);
  for (std::int32_t number = 0; number < std::ssize(ops); ++number) {
    if (ops[number].is_foreseen) {
      foreseen_ops.push_back(number);
    }
    for (const Operand& operand : ops[number].operands) {
      if (operand.space == Space::received) {
        receipts[operand.queue()].push_back(number);
      }
    }
  }
}

OpSequence with_sends_first(const OpSequence& sequence) {
  const std::span<const Op> ops = sequence.ops;
  Levels levels(sequence.footprint);
  std::vector<int> level_of;
  while (level_of.size() < ops.size()) {
    // What one operation leaves in the temporary is for the next.
    std::size_t end = level_of.size() + 1;
    while (ops[end - 1].operands[0].space == Space::temporary) {
      ++end;
    }
    level_of.resize(end, levels.add(ops.first(end).subspan(level_of.size())));
  }

  std::vector<std::size_t> order(ops.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {}, [&](std::size_t index) { return level_of[index]; });
  OpSequence reordered;
  reordered.ops.reserve(ops.size());
  for (const std::size_t index : order) {
    reordered.ops.push_back(ops[index]);
  }
  reordered.index();
  return reordered;
}

}  // namespace wse::fast
