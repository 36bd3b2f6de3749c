#include "models/engines/fast/trace/trace_cache.hpp"

#include <xxhash.h>

#include "models/engines/fast/trace/repeat_pattern.hpp"

namespace wse::fast {
namespace {

constexpr int max_alternatives = 64;
/// What recording costs the host, in interpreted cycles of one core.
constexpr std::int64_t cost_of_trace = 600;
constexpr std::int64_t cost_of_beat = 4;

std::size_t hash_of(const NodeState& state) {
  const ControlState& control = state.control;
  std::array<Word, 3 + register_count + 2 * max_descriptor_registers> words{
      control.pc, control.loop_rounds,
      static_cast<Word>(control.operation ? control.operation->remaining : 0)};
  auto* word = std::ranges::copy(state.values, words.begin() + 3).out;
  for (const DescriptorRegister& each : control.descriptors) {
    const auto [inner, middle, outer, outermost] = each.place.index;
    *word++ = each.descriptor.base + each.place.offset + (Word{each.level} << 16);
    *word++ = inner + (middle << 8) + (Word{outer} << 16) + (Word{outermost} << 24);
  }
  const std::span known = state.words.all();
  return XXH3_64bits_withSeed(words.data(), sizeof words, std::hash<const void*>{}(state.program)) ^
         XXH3_64bits(known.data(), known.size_bytes());
}

int count_alternatives(const Node& node) {
  int count = 0;
  for (const Trace* trace = node.traces; trace != nullptr; trace = trace->alternative) {
    ++count;
  }
  return count;
}

std::size_t approximate_bytes(const Trace& trace) {
  // One with microthreads will get an issue list, which has about a run for each span.
  const std::size_t runs =
      trace.from->state.outstanding.ids().empty() ? 0 : trace.spans.all().size();
  return sizeof(Trace) + runs * (sizeof(IssueRun) + sizeof(Milestone) / Milestone::runs_apart) +
         trace.ops.capacity() * (sizeof(Op) + sizeof(BeatRange)) +
         trace.sync_points.capacity() * sizeof(SyncPoint) + trace.spans.bytes();
}

void link(Trace& trace) {
  if (trace.choice) {
    trace.from->chosen_by(*trace.choice).store(&trace, std::memory_order_release);
    return;
  }
  trace.alternative = nullptr;
  std::atomic<Trace*>* end = &trace.from->traces;
  while (*end != nullptr) {
    end = &end->load()->alternative;
  }
  end->store(&trace, std::memory_order_release);
}

}  // namespace

TracedProgram& TraceCache::program_of(const CoreSetup& setup) {
  const Queues queues({}, setup.fabric, nullptr);
  const std::tuple key{&setup.parameters, setup.code.get(), queues.bound_inputs(),
                       queues.bound_outputs()};
  if (const auto found = programs_.find(key); found != programs_.end()) {
    return found->second;
  }
  TracedProgram& program = programs_.try_emplace(key, setup, queues.bound_inputs()).first->second;
  program.start = &node_for({.program = &program, .known = RegisterSet::from_bits(0xffff)});
  return program;
}

/// Any register may be taken as known, at the price that only PEs with the same value share the
/// node. Loop counters are worth that: unknown, each would end a trace at every use.
Node& TraceCache::node_at(const CoreSetup& setup, const CoreState& core) {
  const std::scoped_lock lock(mutex_);
  const TracedProgram& program = program_of(setup);
  const RegisterSet steering = program.known_registers.steering();
  NodeState state{
      &program,
      steering - program.known_registers.to_forget(core.control.pc, steering, core.registers),
      {},
      core.control,
      core.scheduler};
  for (const RegisterId id : state.known) {
    state.values[number(id)] = core.registers[number(id)];
  }
  return node_for(state);
}

Trace* TraceCache::add(Node& node, const Registers& registers, const Memory& memory) {
  std::unique_lock lock(node.recording);
  if (Trace* added_meanwhile = find(node, registers, memory)) {
    return added_meanwhile;
  }
  if (count_alternatives(node) >= max_alternatives || bytes_ > most_bytes_ || !is_recording_) {
    return nullptr;
  }
  Trace* const trace = keep(record(node, std::nullopt, registers, memory));
  lock.unlock();
  // Later, in step with the planes, this would hold up the other threads too.
  if (!node.state.outstanding.ids().empty() && !trace->is_empty() && !trace->candidates) {
    trace->list_issues_once();
  }
  return trace;
}

Trace* TraceCache::add_chosen(Node& node, Choice choice, const Registers& registers,
                              const Memory& memory) {
  const std::scoped_lock lock(node.recording);
  Trace* added_meanwhile = node.chosen_by(choice);
  return added_meanwhile != nullptr ? added_meanwhile
                                    : keep(record(node, choice, registers, memory));
}

Trace* TraceCache::keep(Recording recording) {
  RepeatPattern pattern = find_repeat_pattern(recording.trace->sync_points);
  const std::scoped_lock lock(mutex_);
  Trace& trace = *traces_.emplace_back(std::move(recording.trace));
  trace.number = traces_.size() - 1;
  trace.to = recording.end ? &node_for(*recording.end) : nullptr;
  if (!pattern.empty()) {
    trace.pattern = &*patterns_.insert(std::move(pattern)).first;
  }
  bytes_ += approximate_bytes(trace);
  recording_cost_ += cost_of_trace + cost_of_beat * trace.beats;
  link(trace);
  return &trace;
}

Node& TraceCache::node_for(const NodeState& state) {
  const std::size_t hash = hash_of(state);
  for (auto [entry, end] = nodes_.equal_range(hash); entry != end; ++entry) {
    if (entry->second->state == state) {
      return *entry->second;
    }
  }
  Node& node = *nodes_.emplace(hash, std::make_unique<Node>())->second;
  node.state = state;
  bytes_ += sizeof(Node);
  return node;
}

void TraceCache::review(std::int64_t pe_cycles, std::int64_t allowance) {
  constexpr int share_for_retries = 16;
  is_recording_ =
      recording_cost_ <= (is_recording_ ? pe_cycles + allowance : pe_cycles / share_for_retries);
}

void TraceCache::keep_only(const std::unordered_set<const Trace*>& in_use,
                           std::unordered_set<const AsyncOp*> microthreads) {
  std::erase_if(traces_, [&](const auto& trace) { return !in_use.contains(trace.get()); });

  std::unordered_set<const Node*> needed;
  for (const auto& [key, program] : programs_) {
    needed.insert(program.start);
  }
  for (const std::unique_ptr<Trace>& trace : traces_) {
    needed.insert({trace->from, trace->to});
  }
  std::erase_if(nodes_, [&](const auto& entry) { return !needed.contains(entry.second.get()); });

  for (auto& [hash, node] : nodes_) {
    node->traces = nullptr;
    std::ranges::fill(node->chosen, nullptr);
    for (const MicrothreadId id : node->state.outstanding.ids()) {
      microthreads.insert(&node->state.outstanding[id]);
    }
  }
  for (auto& [key, program] : programs_) {
    program.async_ops.keep_only(microthreads);
  }
  bytes_ = nodes_.size() * sizeof(Node);
  for (std::size_t number = 0; const std::unique_ptr<Trace>& trace : traces_) {
    trace->number = number++;
    link(*trace);
    bytes_ += approximate_bytes(*trace);
  }
  kept_bytes_ = bytes_;
}

}  // namespace wse::fast
