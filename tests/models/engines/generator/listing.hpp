#pragma once

#include <initializer_list>
#include <optional>
#include <string>

#include "models/isa/instruction.hpp"
#include "tests/models/engines/generator/plan.hpp"

namespace wse::test {

/// Every random program computes on the array `data`, which each tile fills differently.
inline constexpr int data_words = 256;

/// A random program's text as it grows, with work that has no bearing on other PEs.
///
/// r0 to r7 hold values and the others are named in the text. Microthreads own d0 to d11, the next
/// six are loaded where they are used, and the rest are loaded once at the start.
class Listing {
 public:
  /// Gives a descriptor's directive, such as ".walk", and what follows its name.
  struct Stream {
    std::string directive;
    std::string arguments;
  };

  /// The operands of a data instruction that are not left to chance.
  struct Shape {
    int length = 1;
    std::optional<Stream> result;
    std::vector<Stream> sources;
    /// Of the result's elements, if it matters.
    std::optional<int> result_bytes;
    /// If a microthread will run it: which of the `microthread_slots` has its descriptors.
    std::optional<int> slot;
  };
  static constexpr int microthread_slots = 3;

  explicit Listing(Draw& draw)
      : draw_(draw),
        preloads_(draw.chance(60)),
        has_own_buffers_(draw.maybe(Feature::microthreads, 75)) {}

  void emit(std::string_view mnemonic, std::initializer_list<std::string> operands = {});
  void emit_line(const std::string& line);
  std::string new_label();
  void place(const std::string& label);
  /// Gives the new array's name.
  std::string new_array(int words);

  /// Any register that holds a value.
  std::string value();
  /// Sets `scratch` to some bits of a value.
  void mask_value(int mask);
  /// Loads a descriptor register, and gives its name. One that will be changed must be `fresh`.
  std::string load(const Stream& stream, bool fresh = false);
  std::string load_into(int descriptor_register, const Stream& stream);
  Stream any_walk(int length, int element_bytes);
  /// Loads what a random data instruction needs, and gives the instruction without emitting it.
  std::string data_instruction(const Shape& shape);

  /// Up to `most` pieces of work. Inside a loop they start no other.
  void work(int most, bool is_in_loop = false);
  void fault();

  std::string text() const;

 private:
  std::string declare(const Stream& stream);
  const InstructionSpec& any_instruction(const Shape& shape);
  Stream own_buffer(int length, int element_bytes);
  std::string any_address(int element_bytes);

  void piece_of_work(bool is_in_loop);
  void scalar_work();
  void branch_on_data();
  void address_from_data();
  void use_spilled_address();
  void overfill_fifo();
  void length_from_data();
  void work_with_spilled(const std::string& reg);
  void loop();
  void subroutine();

  Draw& draw_;
  bool preloads_;
  /// Whether microthreads keep to memory that nothing else uses while they run.
  bool has_own_buffers_;
  std::string declarations_;
  std::string preamble_;
  std::string code_;
  int names_ = 0;
  int loaded_in_place_ = 0;
  int preloaded_ = 0;
};

/// A program that does the tile's errands, in random ways and with random work between them.
std::string random_program(Draw& draw, const TilePlan& tile, int rounds);

}  // namespace wse::test
