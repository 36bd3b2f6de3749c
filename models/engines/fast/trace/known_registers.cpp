#include "models/engines/fast/trace/known_registers.hpp"

#include <tuple>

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

/// Where control may come to from a `return`, a `next` or a `done`.
struct Landings {
  RegisterSet returns;
  RegisterSet loops;
  RegisterSet tasks;

  bool operator==(const Landings&) const = default;
};

/// Finds, backwards through the code, the registers and words whose values may go into one kind of
/// use. A mistake here would cost only speed.
class UseFlow {
 public:
  enum class Use : std::uint8_t { address_or_length, that_or_branch, spill };

  /// A spill is a store into one of the `words`.
  UseFlow(const Code& code, Use use, std::set<Address> words = {})
      : code_(code),
        use_(use),
        before_(code.instructions().size()),
        results_(before_.size()),
        words_(std::move(words)) {
    for (bool has_grown = true; has_grown;) {
      const std::tuple old{before_, landings_, words_.size()};
      for (Address pc = code_.bytes(); pc > 0;) {
        pc -= instruction_bytes;
        if (const DecodedInstruction* instruction = code_.find(pc)) {
          const RegisterSet later = after(*instruction, pc);
          const std::optional<RegisterId> result = instruction->result_register();
          results_[pc / instruction_bytes] = result && later.contains(*result);
          before_[pc / instruction_bytes] = through(*instruction, later);
        }
      }
      has_grown = old != std::tuple{before_, landings_, words_.size()};
    }
  }

  /// Before each instruction.
  const std::vector<RegisterSet>& registers() const { return before_; }
  /// For each instruction, whether its result is among those after it.
  const std::vector<bool>& results() const { return results_; }
  /// Anywhere.
  const std::set<Address>& words() const { return words_; }

 private:
  RegisterSet at(Address pc) const {
    return pc < code_.bytes() ? before_[pc / instruction_bytes] : RegisterSet{};
  }

  RegisterSet after(const DecodedInstruction& instruction, Address pc) {
    const Action action = instruction.spec->action;
    const RegisterSet following = at(pc + instruction_bytes);
    RegisterSet at_label;
    for (int index = 0; index < instruction.spec->operand_count(); ++index) {
      if (instruction.spec->operands[index] == OperandKind::label) {
        at_label = at(instruction.operands[index]);
      }
    }

    if (action == Action::bind_task || action == Action::bind_control_task) {
      landings_.tasks |= at_label;
      return following;
    }
    if (action == Action::call) {
      landings_.returns |= following;
      return at_label;
    }
    if (action == Action::repeat) {
      landings_.loops |= following;
    }
    if (action == Action::end_repeat) {
      return following | landings_.loops;
    }
    if (action == Action::jump_register || action == Action::end_task) {
      return action == Action::end_task ? landings_.tasks : landings_.returns;
    }
    return action == Action::jump || action == Action::halt ? at_label : following | at_label;
  }

  RegisterSet through(const DecodedInstruction& instruction, RegisterSet after) {
    constexpr EnumSet<Action, std::uint64_t> addressed_by_second{
        Action::load_indexed, Action::store_indexed, Action::set_base, Action::set_length};
    const auto [a, b, c, unused] = instruction.operands;
    const Action action = instruction.spec->action;
    RegisterSet before = after;
    if (const std::optional<RegisterId> result = instruction.result_register();
        result && after.contains(*result)) {
      before = (after - only(a)) | instruction.registers_read;
      if (action == Action::load) {
        words_.insert(b);
      }
    }
    const bool branches = action == Action::branch || action == Action::count_down;
    const bool spills = action == Action::store && words_.contains(b);
    if ((branches && use_ == Use::that_or_branch) || (spills && use_ != Use::address_or_length)) {
      before |= instruction.registers_read;
    }
    if (addressed_by_second.contains(action)) {
      before |= only(b);
    } else if (action == Action::repeat || action == Action::jump_register) {
      before |= only(a);
    }
    return before;
  }

  const Code& code_;
  Use use_;
  std::vector<RegisterSet> before_;
  std::vector<bool> results_;
  std::set<Address> words_;
  Landings landings_;
};

}  // namespace

KnownRegisterPolicy::KnownRegisterPolicy(const Code& code)
    : steering_(steering_registers(code)),
      addressing_(UseFlow(code, UseFlow::Use::address_or_length).registers()) {
  const UseFlow steering(code, UseFlow::Use::that_or_branch);
  steering_words_ = steering.words();
  steering_results_ = steering.results();
  spilled_ = UseFlow(code, UseFlow::Use::spill, steering_words_).registers();
}

RegisterSet KnownRegisterPolicy::to_foresee(Address pc, RegisterSet known,
                                            const Registers& values) {
  const std::size_t index = pc / instruction_bytes;
  return index < spilled_.size() ? to_forget(pc, known - spilled_[index], values) : RegisterSet{};
}

RegisterSet KnownRegisterPolicy::to_forget(Address pc, RegisterSet known, const Registers& values) {
  if (pc / instruction_bytes >= addressing_.size()) {
    return {};
  }
  const std::scoped_lock lock(histories_mutex_);
  History& history = histories_.try_emplace(pc, History{values}).first->second;
  RegisterSet counters;
  for (const RegisterId id : known - addressing_[pc / instruction_bytes]) {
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
