#include "toolchain/backend/liveness.hpp"

#include <algorithm>

namespace wse::compiler {
namespace {

using Live = VirtualRegisters;

bool is_dead(const Code& code, const Line& line, const Live& live_after) {
  // Once a line has its descriptors, a copy of it in an epilogue may rely on it to move them.
  const auto moves_descriptor = [](const Operand& operand) {
    return operand.kind == Operand::Kind::stream && operand.value != none;
  };
  const int written = line.register_written();
  return written != none && !live_after.contains(written) && !line.is_control() &&
         !line.is_intrinsic && !code.uses_fabric(line) &&
         std::ranges::none_of(line.operands, moves_descriptor);
}

/// Turns what is live at the next line into what is live after this one.
void follow_flow(const Line& line, const std::vector<Live>& at_labels, Live& live) {
  const auto at_target = [&]() -> const Live& { return at_labels[line.operands.back().value]; };
  switch (line.flow()) {
    case Flow::branch:
      return live.insert(boost::container::ordered_unique_range, at_target().begin(),
                         at_target().end());
    case Flow::jump:
      live = at_target();
      return;
    case Flow::stop:
      return live.clear();
    case Flow::straight:
    case Flow::barrier:
    case Flow::call:
    case Flow::unsupported:
      return;
  }
}

/// One pass from the last line to the first. Tells whether any label's registers grew.
template <class Visit>
bool walk_backward(const Code& code, std::vector<Live>& at_labels, const Visit& visit) {
  bool has_grown = false;
  Live live;
  for (std::size_t i = code.lines.size(); i-- > 0;) {
    const Line& line = code.lines[i];
    if (line.spec == nullptr) {
      Live& at_label = at_labels[line.operands[0].value];
      has_grown = has_grown || at_label.size() != live.size();
      at_label = live;
      continue;
    }
    follow_flow(line, at_labels, live);
    visit(i, live);
    if (line.is(Action::call)) {
      // The call itself gives the result's register its value.
      live.erase(std::remove_if(live.begin(), live.end(),
                                [&](int id) { return code.precolored.contains(id); }),
                 live.end());
    }
    if (!is_dead(code, line, live)) {
      live.erase(line.register_written());
      for (const int id : line.registers_read()) {
        live.insert(id);
      }
    }
    if (live.size() > max_live_values) {
      throw TooManyValues{line.origin};
    }
  }
  return has_grown;
}

/// Gives each instruction's number, and the registers that are needed after it.
template <class Visit>
void visit_liveness(const Code& code, const Visit& visit) {
  std::vector<Live> at_labels = find_live_at_labels(code);
  walk_backward(code, at_labels, visit);
}

}  // namespace

std::vector<Live> find_live_at_labels(const Code& code) {
  std::vector<Live> at_labels(code.labels);
  while (walk_backward(code, at_labels, [](std::size_t, const Live&) {})) {
  }
  return at_labels;
}

Interference find_interference(const Code& code) {
  std::vector<std::vector<int>> neighbours(code.registers);
  visit_liveness(code, [&](std::size_t i, const Live& live) {
    const Line& line = code.lines[i];
    const int written = line.register_written();
    if (written == none) {
      return;
    }
    // A copy holds the same value as its source, so the two may share.
    const int copied = line.is_move() && line.operands[1].is_reg() ? line.operands[1].value : none;
    const auto keep_apart = [&](int other) {
      if (other != written && other != copied) {
        neighbours[written].push_back(other);
        neighbours[other].push_back(written);
      }
    };
    std::ranges::for_each(live, keep_apart);
    if (line.length > 1 || line.is_intrinsic) {
      // The first element's result is written before the later elements' sources are read.
      std::ranges::for_each(line.registers_read(), keep_apart);
    }
  });
  Interference interference;
  for (const std::vector<int>& each : neighbours) {
    interference.emplace_back(each.begin(), each.end());
  }
  return interference;
}

std::vector<RegisterSet> find_clobbered(const Code& code) {
  std::vector<RegisterSet> clobbered(code.registers);
  if (std::ranges::any_of(code.lines, [](const Line& line) { return line.is(Action::call); })) {
    visit_liveness(code, [&](std::size_t i, const Live& live) {
      if (code.lines[i].is(Action::call)) {
        for (const int id : live) {
          clobbered[id] |= code.clobbers_of(code.lines[i]).registers;
        }
      }
    });
  }
  return clobbered;
}

void remove_dead_code(Code& code) {
  std::vector<bool> dead(code.lines.size());
  visit_liveness(
      code, [&](std::size_t i, const Live& live) { dead[i] = is_dead(code, code.lines[i], live); });
  Lines kept;
  for (std::size_t i = 0; i < dead.size(); ++i) {
    if (!dead[i]) {
      kept.push_back(std::move(code.lines[i]));
    }
  }
  code.lines = std::move(kept);
}

}  // namespace wse::compiler
