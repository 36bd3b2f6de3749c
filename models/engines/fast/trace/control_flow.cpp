#include "models/engines/fast/trace/control_flow.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace wse::fast {
namespace {

enum class Hub : std::uint8_t { returns, loops, tasks };
constexpr std::size_t hub_count = number(Hub::tasks) + 1;

}  // namespace

ControlFlow::ControlFlow(const Code& code)
    : code_(code), successors_(code.instructions().size() + hub_count) {
  for (std::size_t vertex = 0; vertex < size(); ++vertex) {
    if (const DecodedInstruction* found = instruction(vertex)) {
      add_edges(*found, vertex);
    }
  }
}

const DecodedInstruction* ControlFlow::instruction(std::size_t vertex) const {
  return code_.find(vertex * instruction_bytes);
}

void ControlFlow::add_edges(const DecodedInstruction& instruction, std::size_t vertex) {
  const std::size_t instructions = size() - hub_count;
  const auto hub = [&](Hub which) { return instructions + number(which); };
  const auto add = [&](std::size_t from, std::size_t to_instruction) {
    if (to_instruction < instructions) {
      successors_[from].push_back(to_instruction);
    }
  };

  const Action action = instruction.spec->action;
  const bool binds = action == Action::bind_task || action == Action::bind_control_task;
  for (int index = 0; index < instruction.spec->operand_count(); ++index) {
    if (instruction.spec->operands[index] == OperandKind::label) {
      add(binds ? hub(Hub::tasks) : vertex, instruction.operands[index] / instruction_bytes);
    }
  }

  if (action == Action::jump_register || action == Action::end_task) {
    successors_[vertex].push_back(hub(action == Action::end_task ? Hub::tasks : Hub::returns));
  } else if (action != Action::jump && action != Action::halt) {
    add(action == Action::call ? hub(Hub::returns) : vertex, vertex + 1);
  }
  if (action == Action::repeat) {
    add(hub(Hub::loops), vertex + 1);
  } else if (action == Action::end_repeat) {
    successors_[vertex].push_back(hub(Hub::loops));
  }
}

std::vector<bool> ControlFlow::loops_without_microthreads() const {
  constexpr EnumSet<Action, std::uint64_t> ends_trace{Action::async, Action::async_activate,
                                                      Action::async_unblock, Action::join};
  boost::adjacency_list<> graph(size());
  for (std::size_t vertex = 0; vertex < size(); ++vertex) {
    const DecodedInstruction* found = instruction(vertex);
    if (found == nullptr || !ends_trace.contains(found->spec->action)) {
      for (const std::size_t next : successors(vertex)) {
        boost::add_edge(vertex, next, graph);
      }
    }
  }
  std::vector<std::size_t> component(size());
  boost::strong_components(graph, component.data());

  std::vector<bool> loops(size());
  for (const auto& edge : boost::make_iterator_range(boost::edges(graph))) {
    const std::size_t from = boost::source(edge, graph);
    loops[from] = loops[from] || component[from] == component[boost::target(edge, graph)];
  }
  return loops;
}

}  // namespace wse::fast
