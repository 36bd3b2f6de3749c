#pragma once

#include "models/engines/fast/trace/sync_point_builder.hpp"

namespace wse::fast {

/// Writes the steps that a dry-running core issues into a trace, as operations and sync points, and
/// keeps track of which registers and words hold the same value on every PE.
class TraceBuilder : public CoreObserver {
 public:
  TraceBuilder(Trace& trace, const NodeState& from);

  /// Called before each cycle of the core.
  void before_cycle(const Core& core);
  /// Whether the trace has no room for another step.
  bool is_full() const;
  /// Once the trace has its length.
  void finish();

  /// Whether the last step has touched what a microthread may be working on. It is then left out.
  bool has_raced() const { return has_raced_; }

  RegisterSet known() const { return known_; }
  RegisterSet foreseen() const { return foreseen_; }
  const KnownWords& known_words() const { return words_; }
  void learn(RegisterId id, Word value);
  /// Of a word that a guard has fixed. It is known only within this trace, so that PEs meet again
  /// after it.
  void learn(MemoryWord guarded) { guarded_words_.learn(guarded); }
  bool knows(Address word) const { return words_.contains(word) || guarded_words_.contains(word); }
  bool has_loaded_guarded_word() const { return has_loaded_guarded_word_; }
  /// Once the trace has its length: has it end by giving known registers their values.
  void forget(RegisterSet registers);
  /// Spans all that the trace has stored so far.
  ByteRange stored() const { return stored_; }

 private:
  void on_send(Coord at, Cycle now, Color color, Wavelet wavelet) override;
  void on_receive(Coord /*at*/, Cycle /*now*/, Color /*color*/, Wavelet /*wavelet*/) override {
    has_received_ = true;
  }
  void on_task_start(Coord at, Cycle now, int task, bool is_control) override;
  void on_issue(Coord at, Cycle now, const Issue& issue) override;
  void on_stall(Coord at, Cycle from, Cycles length, Stall cause, Address pc) override;

  bool races(const Step& step) const;
  void note_known();
  void mark_foreseen(Op& op);
  void build_control(const DecodedInstruction& instruction, const Step& step);
  void build_load(std::int32_t id, Operand memory);
  void build_store(std::int32_t id, Operand memory);
  void build_data(const DecodedInstruction& instruction, const Step& step);
  void build_element(const DecodedInstruction& instruction, const Step& step, int element);
  Operand source_of(const DecodedInstruction& instruction, int index, Address address);
  void send_result(const DecodedInstruction& instruction, Op op);
  void join_or_emit(const Op& op, int element);

  void emit(std::string_view mnemonic, Operand result, Operand first, Operand second = {});
  void emit(Op op);
  void write_known(std::int32_t id);
  Operand constant(Word value);
  Operand read_register(std::int32_t id);
  Operand write_register(std::int32_t id);
  const Descriptor* descriptor_of(const DecodedInstruction& instruction, int index) const;

  Trace& trace_;
  SyncPointBuilder sync_points_;
  const Code& code_;
  const KnownRegisterPolicy& policy_;
  const Core* core_ = nullptr;
  RegisterSet known_;
  RegisterSet foreseen_;
  /// Of the known registers, before the current step.
  Registers values_;
  KnownWords words_;
  KnownWords guarded_words_;
  bool has_loaded_guarded_word_ = false;
  ByteRange stored_{max_memory_bytes, 0};

  // Of the current cycle
  std::int32_t beat_ = 0;
  bool starts_instruction_ = true;
  bool has_received_ = false;
  bool has_raced_ = false;
  Wavelet sent_;
  /// Whether the last operation is a vector that this instruction began, and may lengthen.
  bool has_open_vector_ = false;
  bool split_step_ = false;
};

}  // namespace wse::fast
