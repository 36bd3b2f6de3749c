#pragma once

#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "toolchain/csl/lowering/scalars.hpp"

namespace wse::csl {

/// Where objects live while the program runs.
///
/// A local variable is one variable of the IR for each of its scalars, unless it holds an array or
/// its address is taken. Any other object becomes an array when it is first needed, so what the
/// program never uses takes no memory.
///
/// A field of a DSD variable that never changes is not stored at all. The queue and the stride of
/// such a variable are therefore known wherever it is used.
class Storage {
 public:
  explicit Storage(Emitter& code) : code_(code) {}

  /// An array is not read, but gives a value that says where it lies.
  Value load(const Place& place);
  /// The value must have the place's type.
  void store(const Place& place, const Value& value);
  /// A variable of the compiler's own. A shared one is in memory, where any function can reach it.
  static Place temporary(const Type* type, bool is_shared = false);
  /// The same value, which no longer changes with the arrays that it was loaded from.
  Value snapshot(const Value& value);

  /// A place with the same contents, at which a pointer can point.
  Place addressable(const Place& place);
  NodeId address_of(const Pointer& pointer);
  int array_of(const std::shared_ptr<Object>& object);
  /// The same, for an address that gets about by other means than `address_of`.
  int escaping_array_of(const std::shared_ptr<Object>& object);
  /// The name is made unique.
  int add_array(const std::string& name, ElementType type, int count, int alignment, int origin);

  /// How a value is passed to a function: scalar by scalar, and an array as its address.
  static void append_slots(const Type* type, std::vector<ElementType>& slots);
  void append_nodes(const Value& value, std::vector<NodeId>& nodes);
  /// Takes its nodes from the front.
  Value take_value(const Type* type, std::span<const NodeId>& nodes);

  /// Tells the debugger of a local that is a number of up to 32 bits, or an array of such.
  void publish(const std::shared_ptr<Object>& local);
  /// The same once all code has been made, for a known number or what has been put in memory.
  void publish_global(const std::shared_ptr<Object>& global);

  /// The names of the locals that have been given memory, as they came. Each has just one place
  /// there, so a recursive function can have none.
  std::vector<std::string>& locals_in_memory() { return locals_in_memory_; }

  const std::map<std::shared_ptr<Object>, int>& arrays() const { return arrays_; }

 private:
  struct Element {
    compiler::Buffer buffer;
    NodeId index{};
  };

  bool is_in_registers(const Pointer& at) const;
  bool keeps_first_value(const Place& place, int field) const;
  int variable_at(const Pointer& at, ElementType type);
  Element element_at(const Pointer& at, ElementType type);
  /// In units of so many bytes, if the pointer's offset is a multiple of them.
  std::optional<NodeId> offset_in(const Pointer& at, int unit);
  NodeId load_slot(const Pointer& at, ElementType slot, const Type* type);
  void store_slot(const Pointer& at, NodeId node, const Type* type);
  /// The half word that holds a byte, and the byte's place in it in bits.
  std::pair<Element, NodeId> half_word_around(const Pointer& at);
  void store_array(const Place& place, const Value& value);
  void note_contents(const Value& value);

  Emitter& code_;
  std::map<std::shared_ptr<Object>, int> arrays_;
  std::map<std::pair<std::shared_ptr<Object>, std::int64_t>, int> variables_;
  std::set<std::string> names_;
  std::vector<std::string> locals_in_memory_;
};

}  // namespace wse::csl
