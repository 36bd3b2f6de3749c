#include "models/engines/fast/trace/known_registers.hpp"

#include <functional>
#include <tuple>

#include "models/engines/fast/trace/control_flow.hpp"

namespace wse::fast {
namespace {

/// A register that has changed so often at one place is taken for a counter.
constexpr int changes_of_counter = 3;

RegisterSet only(std::int32_t operand) {
  return {static_cast<RegisterId>(operand)};
}

/// The registers that instructions other than data instructions and stores depend on, directly or
/// through scalar arithmetic.
RegisterSet steering_registers(const Code& code) {
  RegisterSet steering;
  for (bool has_grown = true; has_grown;) {
    const RegisterSet before = steering;
    for (const DecodedInstruction& instruction : code.instructions()) {
      if (instruction.spec == nullptr) {
        continue;
      }
      const auto first = static_cast<RegisterId>(instruction.operands[0] % register_count);
      const Action action = instruction.spec->action;
      if (action == Action::store_indexed) {
        steering.insert(static_cast<RegisterId>(instruction.operands[1]));
      } else if (instruction.is_data_instruction()
                     ? instruction.descriptors_used.empty() && steering.contains(first)
                     : action != Action::store) {
        steering |= instruction.registers_read;
      }
    }
    has_grown = steering != before;
  }
  return steering;
}

/// The registers that a trace must guard by their very value.
RegisterSet used_by_value(const DecodedInstruction& instruction) {
  constexpr EnumSet<Action, std::uint64_t> by_second{Action::load_indexed, Action::store_indexed,
                                                     Action::set_base, Action::set_length,
                                                     Action::send_control};
  const Action action = instruction.spec->action;
  if (action == Action::repeat || action == Action::jump_register) {
    return only(instruction.operands[0]);
  }
  return by_second.contains(action) ? only(instruction.operands[1]) : RegisterSet{};
}

/// Those that it must guard by a comparison.
RegisterSet compared(const DecodedInstruction& instruction) {
  const Action action = instruction.spec->action;
  if (action == Action::branch || action == Action::count_down) {
    return instruction.registers_read;
  }
  const std::int32_t divisor = instruction.operands[2];
  return instruction.spec->faults_on_zero_divisor && !names_descriptor(divisor) ? only(divisor)
                                                                                : RegisterSet{};
}

/// Finds, backwards through the code, the registers and words whose values may go into some uses.
/// A mistake here would cost only speed.
class UseFlow {
 public:
  /// The registers that an instruction uses, at a vertex of the flow.
  using Uses = std::function<RegisterSet(const DecodedInstruction&, std::size_t)>;
  enum class Memory : std::uint8_t { ignored, followed };

  UseFlow(const ControlFlow& flow, const Uses& uses, Memory memory)
      : memory_(memory), before_(flow.size()), results_(flow.size()) {
    for (bool has_grown = true; has_grown;) {
      const std::tuple old{before_, words_.size()};
      for (std::size_t vertex = flow.size(); vertex-- > 0;) {
        RegisterSet used;
        for (const std::size_t next : flow.successors(vertex)) {
          used |= before_[next];
        }
        if (const DecodedInstruction* instruction = flow.instruction(vertex)) {
          used = through(*instruction, vertex, used) | uses(*instruction, vertex);
        }
        before_[vertex] = used;
      }
      has_grown = old != std::tuple{before_, words_.size()};
    }
  }

  /// Before each instruction.
  const std::vector<RegisterSet>& registers() const { return before_; }
  /// For each instruction, whether its result is among those after it.
  const std::vector<bool>& results() const { return results_; }
  /// Anywhere.
  const std::set<Address>& words() const { return words_; }

 private:
  RegisterSet through(const DecodedInstruction& instruction, std::size_t vertex,
                      RegisterSet after) {
    const auto [a, b, c, unused] = instruction.operands;
    const Action action = instruction.spec->action;
    if (const std::optional<RegisterId> result = instruction.result_register();
        result && after.contains(*result)) {
      results_[vertex] = true;
      if (action == Action::load && memory_ == Memory::followed) {
        words_.insert(b);
      }
      return (after - only(a)) | instruction.registers_read;
    }
    return action == Action::store && words_.contains(b) ? after | instruction.registers_read
                                                         : after;
  }

  Memory memory_;
  std::vector<RegisterSet> before_;
  std::vector<bool> results_;
  std::set<Address> words_;
};

}  // namespace

KnownRegisterPolicy::KnownRegisterPolicy(const Code& code) : steering_(steering_registers(code)) {
  const ControlFlow flow(code);
  const auto addresses = [](const DecodedInstruction& instruction, std::size_t /*vertex*/) {
    return used_by_value(instruction);
  };
  addressing_ = UseFlow(flow, addresses, UseFlow::Memory::ignored).registers();

  const auto guards = [](const DecodedInstruction& instruction, std::size_t /*vertex*/) {
    return used_by_value(instruction) | compared(instruction);
  };
  const UseFlow guarded(flow, guards, UseFlow::Memory::followed);
  guarded_ = guarded.registers();
  guarded_results_ = guarded.results();
  guarded_words_ = guarded.words();

  // Memory is not foreseen, and in such a loop a foreseen register would end a trace each round.
  const std::vector<bool> loops = flow.loops_without_microthreads();
  const auto needs_known = [&](const DecodedInstruction& instruction, std::size_t vertex) {
    if (instruction.spec->action == Action::store && steers(instruction.operands[1])) {
      return instruction.registers_read;
    }
    return loops[vertex] ? compared(instruction) : RegisterSet{};
  };
  unforeseeable_ = UseFlow(flow, needs_known, UseFlow::Memory::ignored).registers();
}

RegisterSet KnownRegisterPolicy::to_foresee(Address pc, RegisterSet known,
                                            const Registers& values) {
  return to_forget(pc, known - before(unforeseeable_, pc), values);
}

RegisterSet KnownRegisterPolicy::to_forget(Address pc, RegisterSet known, const Registers& values) {
  const std::scoped_lock lock(histories_mutex_);
  History& history = histories_.try_emplace(pc, History{values}).first->second;
  RegisterSet counters;
  for (const RegisterId id : known - before(addressing_, pc)) {
    const int index = number(id);
    history.changes[index] +=
        std::exchange(history.last[index], values[index]) != values[index] ? 1 : 0;
    if (history.changes[index] >= changes_of_counter) {
      counters.insert(id);
    }
  }
  return counters;
}

}  // namespace wse::fast
