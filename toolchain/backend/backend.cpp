#include "toolchain/backend/backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "toolchain/assembler/assembler.hpp"
#include "toolchain/backend/calls.hpp"
#include "toolchain/backend/debug_info.hpp"
#include "toolchain/backend/descriptors.hpp"
#include "toolchain/backend/emit.hpp"
#include "toolchain/backend/fold.hpp"
#include "toolchain/backend/liveness.hpp"
#include "toolchain/backend/loop_report.hpp"
#include "toolchain/backend/placement.hpp"
#include "toolchain/backend/registers.hpp"
#include "toolchain/backend/schedule.hpp"
#include "toolchain/backend/select.hpp"
#include "toolchain/backend/stack.hpp"
#include "toolchain/backend/transfers.hpp"
#include "toolchain/backend/value_tags.hpp"
#include "toolchain/backend/verify_code.hpp"
#include "toolchain/ir/dead_code.hpp"
#include "toolchain/ir/hoist.hpp"
#include "toolchain/ir/print.hpp"
#include "toolchain/ir/verify.hpp"

namespace wse::compiler {
namespace {

/// The assembler learns from `.loc` where each line is, but not what it says.
void add_source_text(Executable& executable, const Listing& listing, const SourceMap& origins) {
  for (SourceLine& line : executable.lines) {
    line.compiled_from = listing.source_text.at({line.where.file, line.where.line});
  }
  for (auto& [address, debug] : executable.debug_lines) {
    debug.line = origins[listing.origins[debug.line.where.line - 1]];
  }
}

/// The passes on machine code.
class CodeGenerator {
 public:
  CodeGenerator(Module& module, const Aliases& aliases, const Chip& chip,
                const PassObserver& on_pass)
      : module_(module),
        chip_(chip),
        on_pass_(on_pass),
        context_{module, aliases, chip, find_transfer_channels(module),
                 clobbers_of_recursion(module)} {}

  Translation run() {
    check_transfers_fit(context_);
    for (int function = 0; function <= module_.entry(); ++function) {
      select_with_descriptors(function);
    }
    show("select", selected_);
    std::ranges::for_each(functions_, tag_values);
    run_pass("coalesce_copies", coalesce_copies);
    place_arrays(functions_, context_);
    show("descriptors", functions_);
    // The assembler refuses the rest, and names what is too large.
    if (data_bytes() <= chip_.memory_bytes) {
      run_pass("schedule", schedule);
    }
    run_pass("remove_dead_code", remove_dead_code);
    std::ranges::for_each(functions_, drop_dead_holders);
    show("schedule", functions_);
    run_pass("allocate_registers", allocate_registers);
    save_spills_on_stack(functions_);

    Listing listing = emit(module_, functions_);
    std::vector<LoopReport> loops = report_all_loops();
    const auto executable = std::make_shared<Executable>(*assemble_listing(listing));
    add_source_text(*executable, listing, module_.origins);
    executable->debug_info = make_debug_info(functions_, listing, *executable);
    return {
        .executable = executable, .assembly = std::move(listing.text), .loops = std::move(loops)};
  }

 private:
  void run_pass(std::string_view name, void (*pass)(Code&)) {
    for (Code& code : functions_) {
      pass(code);
      verify(code, name);
    }
  }

  void show(std::string_view pass, std::span<const Code> functions) const {
    if (on_pass_) {
      on_pass_(pass, emit(module_, functions).text);
    }
  }

  /// Where descriptor registers run short, walks span fewer loops and are loaded more often.
  void select_with_descriptors(int function) {
    const std::size_t arrays = module_.arrays.size();
    for (const int reach : {std::numeric_limits<int>::max(), 2, 1, 0}) {
      module_.arrays.resize(arrays);  // drops the temporary vectors of the attempt before
      Code code = select_instructions(context_, function, reach);
      verify(code, "select_instructions");
      remove_dead_code(code);
      fold_moves(code);
      verify(code, "fold_moves");
      check_size(code);
      if (on_pass_) {
        selected_.push_back(code);
      }
      if (allocate_descriptors(code, reach > 0)) {
        verify(code, "allocate_descriptors");
        return functions_.push_back(std::move(code));
      }
      if (on_pass_) {
        selected_.pop_back();
      }
    }
    throw Refusal({module_.name, 1},
                  fmt::format("an instruction of this program needs more than the chip's {} "
                              "descriptor registers",
                              chip_.descriptor_registers));
  }

  std::int64_t data_bytes() const {
    std::int64_t bytes = 0;
    for (const Array& array : module_.arrays) {
      bytes += std::int64_t{array.count} * size_of(array.type);
    }
    return bytes;
  }

  /// Refuses at once what could never fit, so that no later pass labours over it.
  void check_size(const Code& code) const {
    const auto instructions = std::ranges::count_if(
        code.lines, [](const Line& line) { return line.spec != nullptr && !line.is_move(); });
    if (instructions * instruction_bytes > chip_.memory_bytes) {
      throw Refusal({module_.name, 1},
                    fmt::format("the program's {} instructions do not fit a PE's {} bytes",
                                instructions, chip_.memory_bytes));
    }
  }

  /// What the assembler refuses is reported at the line of the source.
  std::shared_ptr<const Executable> assemble_listing(const Listing& listing) const {
    try {
      return assemble({module_.name, listing.text}, chip_);
    } catch (const Refusal& refusal) {
      const auto line = std::clamp<std::size_t>(refusal.where().line, 1, listing.origins.size());
      throw Refusal(module_.origins[listing.origins[line - 1]].where, refusal.cause());
    }
  }

  std::vector<LoopReport> report_all_loops() const {
    std::vector<LoopReport> loops;
    for (const Code& code : functions_) {
      const std::vector<LoopReport> own = report_loops(code);
      loops.insert(loops.end(), own.begin(), own.end());
    }
    return loops;
  }

  Module& module_;
  const Chip& chip_;
  const PassObserver& on_pass_;
  Context context_;
  std::vector<Code> functions_;
  /// For the observer: the functions before they got descriptor registers.
  std::vector<Code> selected_;
};

}  // namespace

Translation generate_code(Module module, const Chip& chip, const PassObserver& on_pass) {
  verify(module, "the front end");
  forget_shared_variables(module);
  remove_dead_statements(module);
  verify(module, "remove_dead_statements");
  const Aliases aliases(module);
  hoist_statements(module, aliases);
  verify(module, "hoist_statements");
  note_passed_arrays(module, aliases);
  lower_to_memory(module);
  verify(module, "lower_to_memory");
  if (on_pass) {
    on_pass("tidy", to_string(module));
  }
  try {
    return CodeGenerator(module, aliases, chip, on_pass).run();
  } catch (const TooManyValues& where) {
    throw Refusal(module.origins[where.origin].where,
                  fmt::format("more than {} values are needed at once; keep them in an array",
                              max_live_values));
  }
}

}  // namespace wse::compiler
