#pragma once

#include <bitset>
#include <compare>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "models/chip/chip.hpp"
#include "toolchain/backend/actions.hpp"
#include "toolchain/ir/affine.hpp"
#include "toolchain/ir/aliases.hpp"
#include "toolchain/ir/module.hpp"

/// Machine code, from the choice of instructions to the assembly. A function's code is a flat list
/// of lines, with tables of the loops that they lie in and of the memory and channels that they
/// use. Registers are virtual, and any number of them, until `allocate_registers`.
namespace wse::compiler {

/// The elements that a descriptor gives or takes.
struct Walk {
  enum class Kind : std::uint8_t { memory, receive, send };
  struct Dimension {
    int count = 1;
    int stride = 0;

    bool operator==(const Dimension&) const = default;
  };

  Kind kind = Kind::memory;
  /// An array or a channel; `none` for the memory that a pointer points to.
  int target = 0;
  int length = 1;
  /// The first element, leaving out what is only known at run time.
  int offset = 0;
  /// Innermost first.
  std::vector<Dimension> dimensions;
  /// Of the elements in memory.
  ElementType type{};
  /// Then `length` is the most, and each instruction starts at the first element.
  bool has_run_time_length = false;

  bool operator==(const Walk&) const = default;
};

/// One use of memory or of the fabric.
struct Stream {
  Walk walk;
  /// The outermost loop over which the walk keeps its place. With `none`, each instruction walks
  /// all of it.
  int scope = none;
  /// Whether that loop may leave it anywhere but at its start.
  bool is_left_midway = false;

  /// The index of an instruction's first element, and the step to its next.
  Affine index;
  int stride = 0;
  /// What a round of the innermost counted loop adds to the index, if that is always the same.
  std::optional<std::int64_t> step;
  /// What the index counts from, if the walk has no array.
  std::optional<NodeId> pointer;

  struct BoundsCheck {
    ArrayName array;
    /// The line that a fault is to name.
    int origin = 0;
  };
  /// Where the index could leave its array.
  std::optional<BoundsCheck> check;

  Buffer buffer() const { return {walk.type, walk.target, pointer}; }
};

struct Operand {
  enum class Kind : std::uint8_t {
    reg,
    vector,      ///< a temporary vector, numbered like a register until it gets an array
    stream,      ///< through the descriptor register `value`, once that is chosen
    address,     ///< of the stream's first element
    record,      ///< the stream's descriptor in memory
    descriptor,  ///< a descriptor register that is being set up, or is handed to a microthread
    immediate,
    label,
    function,
  };

  Kind kind{};
  int value = none;
  int stream = none;
  /// The register with a stream's first address, until its descriptor is set up from it.
  int base = none;

  static Operand reg(int id) { return {Kind::reg, id}; }
  static Operand immediate(int value) { return {Kind::immediate, value}; }
  static Operand label(int id) { return {Kind::label, id}; }
  bool is_reg() const { return kind == Kind::reg; }
  bool is_temporary() const { return kind == Kind::reg || kind == Kind::vector; }
  bool operator==(const Operand&) const = default;
};

/// Which iteration of a pipelined loop a line works for.
struct Iteration {
  /// The loop's first iteration, the first of the newest stage in the hardware loop's present
  /// round, or the one after its last round.
  enum class From : std::uint8_t { start, present_round, end };

  int loop = none;
  From from{};
  int offset = 0;

  auto operator<=>(const Iteration&) const = default;
};

/// What a line tells a debugger. No choice of the compiler's may depend on it.
struct Tags {
  struct OperandValue {
    std::size_t operand = 0;
    ValueId value{};
  };
  /// A register, or the address of a spill slot.
  struct Holder {
    Operand place;
    ValueId value{};
  };

  /// Where a line stood before it was scheduled.
  struct Selected {
    int index = 0;
    /// Around it, with the one that a vector instruction stands for.
    int loops = 0;
  };

  /// What it reads from registers and writes to them.
  std::vector<OperandValue> operands;
  /// What else is known to hold after it, as after a label or a call.
  std::vector<Holder> afterwards;
  std::optional<Iteration> iteration;
  /// Pipelining copies this with the line, which therefore still runs once in each iteration.
  std::optional<Selected> selected;
};

/// An instruction or, without a `spec`, the label that is its operand. Some have operands that
/// the assembly leaves out: `next` has its loop's top, `call` its arguments and `return` the
/// result.
struct Line {
  const InstructionSpec* spec = nullptr;
  std::vector<Operand> operands;
  int origin = 0;
  /// The innermost loop around it.
  int loop = none;
  int length = 1;
  /// Then `length` is the most. The last operand has the real one, until descriptors are set up.
  bool has_run_time_length = false;
  /// In a pipelined loop, how many rounds before this one its iteration began.
  int stage = 0;
  /// In an unrolled loop, which copy of the body it belongs to.
  int copy = 0;
  /// The loop that this vector instruction stands for, or is a part of.
  int vector_loop = none;
  /// If a microthread runs it.
  std::optional<Intrinsic::Launch> launch;
  /// The front end chose it, so it stays as it is and where it is.
  bool is_intrinsic = false;
  /// As in `Intrinsic`. Its registers are the last operands.
  std::vector<std::string> directive;
  /// Of a `call`.
  std::vector<PassedArray> passed;
  Tags tags;

  bool is(Action action) const { return spec != nullptr && spec->action == action; }
  bool is_data() const { return is(Action::compute) || is(Action::dot); }
  bool is_move() const;
  /// For an instruction.
  Flow flow() const { return launch || is_intrinsic ? Flow::barrier : flow_of(spec->action); }
  bool is_barrier() const { return spec != nullptr && flow() == Flow::barrier; }
  /// A label, or an instruction that may go elsewhere than to the next.
  bool is_control() const;
  /// The function that a `call` goes to.
  int callee() const { return operands[1].value; }
  /// Whether a register that is the result is also a source, element after element.
  bool is_reduction() const;
  bool reads(std::size_t operand) const;
  bool writes(std::size_t operand) const;
  /// Whether an operand of an instruction moves data to or from its stream.
  bool accesses(std::size_t operand) const;
  std::vector<int> registers_read() const;
  /// `none` if there is none.
  int register_written() const;
};

using Lines = std::vector<Line>;

/// The line gets the origin, the loop, the stage and the iteration of `beside`.
Line make_line(const InstructionSpec* spec, std::vector<Operand> operands, const Line& beside);
Line make_label(int label, const Line& beside);

/// The longest chain of dependences that goes round a loop, in cycles a round.
struct Recurrence {
  int cycles = 0;
  std::string_view cause;
  /// Whether more registers would break the chain.
  bool is_of_registers = false;
};

struct Loop {
  enum class Kind : std::uint8_t { vector, hardware, software };

  Kind kind{};
  int origin = 0;
  int parent = none;
  /// 1 for a loop that lies in no other.
  int depth = 1;
  std::optional<int> count;
  /// Labels: the start of a round, and what follows the loop.
  int top = none;
  int end = none;
  /// The iterations of the source that make up a round, and the rounds that overlap.
  int copies = 1;
  int stages = 1;
  /// For a loop that is pipelined.
  std::optional<Recurrence> recurrence;
  /// For the debugger, in a counted loop. Only one that counts in a register has `rounds_left`.
  std::optional<NodeId> counter;
  NodeId iterations{};
  std::optional<ValueId> rounds_left;
};

using RegisterSet = std::bitset<register_count>;

/// What a call of a function may change, through the function's own calls too.
struct Clobbers {
  RegisterSet registers;
  std::bitset<max_descriptor_registers> descriptors;
  bool hardware_loop = false;
};

/// What the code of all functions shares.
struct Context {
  /// The back end adds arrays of its own to it, and addresses to its graph.
  Module& module;
  const Aliases& aliases;
  const Chip& chip;
  /// The channels that have transfers. A channel's place here is the number of its microthread.
  std::vector<int> transfer_channels;
  /// By function. A pass fills in its part for a function before it comes to the callers.
  std::vector<Clobbers> clobbers;
};

/// One function.
struct Code {
  Context& context;
  int function = 0;
  Lines lines;
  std::vector<Stream> streams;
  std::vector<Loop> loops;
  int registers = 0;
  int labels = 0;
  /// Whether registers are the machine's own by now.
  bool is_allocated = false;
  /// The virtual registers that stand for one of the machine's, and for which.
  std::map<int, int> precolored;
  /// The nodes that virtual registers were made for, until copies are coalesced.
  std::map<int, NodeId> nodes;
  /// The array that spilled values are kept in.
  int spill_array = none;

  Module& module() const { return context.module; }
  bool is_entry() const { return function == context.module.entry(); }
  Clobbers& clobbers() const { return context.clobbers[function]; }
  const Clobbers& clobbers_of(const Line& call) const { return context.clobbers[call.callee()]; }
  /// The virtual register that stands for this one of the machine's.
  Operand machine_register(int number);
  int new_register() { return registers++; }
  int new_label() { return labels++; }
  int add(Stream stream);
  int depth_of(int loop) const { return loop == none ? 0 : loops[loop].depth; }
  /// A guess at how often a line runs, for choosing between lines.
  double weight_of(const Line& line) const;
  bool uses_fabric(const Line& line, Walk::Kind direction) const;
  bool uses_fabric(const Line& line) const;
};

}  // namespace wse::compiler
