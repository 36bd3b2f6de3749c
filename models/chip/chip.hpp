#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "models/chip/floorplan.hpp"
#include "models/chip/geometry.hpp"
#include "models/chip/types.hpp"

namespace wse {

/// Goes up whenever a change to the timing rules can move a cycle count.
inline constexpr int timing_model_revision = 5;

/// What one core is like, with the ramps and queues that join it to its router.
struct CoreParameters {
  // Resources
  int memory_bytes = 0;
  int memory_banks = 0;
  int memory_port_bytes = 16;
  int descriptor_registers = 0;
  int microthreads = 0;
  int fabric_inputs_per_instruction = 0;

  // The way to the router
  int ramp_wavelets = 1;
  int ramp_out_cycles = 0;
  int ramp_in_cycles = 0;
  int ramp_credit_cycles = 0;
  int route_write_cycles = 0;
  std::vector<int> input_queue_wavelets;
  std::vector<int> output_queue_wavelets;

  // Latencies
  int decode_cycles = 0;
  int integer_latency_cycles = 0;
  int fp_latency_cycles = 0;
  int dot_drain_cycles = 0;
  int divide_cycles = 0;
  int store_to_load_cycles = 0;
  int descriptor_load_cycles = 0;
  int branch_taken_cycles = 0;
  int branch_not_taken_cycles = 0;
  int jump_cycles = 0;
  int task_switch_cycles = 0;

  // Elements a cycle
  int move16_width = 0;
  int move32_width = 0;
  int arithmetic16_width = 0;
  int add32_width = 0;
  int multiply32_width = 0;
  int mixed_width = 0;
  int compare16_width = 0;
  int compare32_width = 0;

  // Power throttle
  bool throttle = false;
  int throttle_refill_credits = 0;
  int throttle_reserve_credits = 0;
  int throttle_issue_credits = 0;
  int throttle_read_byte_credits = 0;
  int throttle_write_byte_credits = 0;

  bool operator==(const CoreParameters&) const = default;
};

/// What the links between routers are like.
struct LinkParameters {
  int hop_cycles = 0;
  /// Unless they are 0, these two take its place on one axis.
  int hop_x_cycles = 0;
  int hop_y_cycles = 0;
  int router_buffer_wavelets = 0;

  int hop_cycles_towards(Port side) const {
    const int on_axis = is_along_x(side) ? hop_x_cycles : hop_y_cycles;
    return on_axis > 0 ? on_axis : hop_cycles;
  }
  bool operator==(const LinkParameters&) const = default;
};

/// What is the same all over a wafer.
struct WaferParameters {
  int clock_mhz = 0;
  int launch_skew_cycles = 0;
  int link_wavelets = 1;
  int colors = 0;
  std::vector<int> switch_colors;
  int switch_positions = 0;
  int filters = 0;

  bool operator==(const WaferParameters&) const = default;
};

/// Every size, depth and latency of the modelled machine. The values come from a profile;
/// parameters.cpp gives each one's meaning and range. Engines do not read those of cores and links
/// here, but ask the `Topology` what lies at each place.
struct Chip : CoreParameters, LinkParameters, WaferParameters {
  std::string name;
  Floorplan floorplan;

  bool operator==(const Chip&) const = default;
};

/// The wavelets that a router's ports carry each way in a cycle.
struct PortWidths {
  int link = 1;
  int ramp = 1;

  int of(Port port) const { return port == Port::ramp ? ramp : link; }
  int widest() const { return std::max(link, ramp); }
};

inline PortWidths port_widths(const Chip& chip) {
  return {chip.link_wavelets, chip.ramp_wavelets};
}

/// Banks are interleaved by 16-bit word.
inline constexpr int bank_word_bytes = 2;
inline constexpr int max_vector_width = 16;
inline constexpr int max_port_wavelets = 16;

/// The cycles that one operand takes to read or write so many bytes. It has one port, and gets a
/// word a cycle from each bank.
inline int access_cycles(const CoreParameters& core, int bytes) {
  const int bytes_a_cycle = std::min(core.memory_port_bytes, core.memory_banks * bank_word_bytes);
  return bytes <= bytes_a_cycle ? 1 : (bytes + bytes_a_cycle - 1) / bytes_a_cycle;
}

/// No step of the main thread holds up a later one for longer than this.
inline int longest_hazard(const CoreParameters& core) {
  constexpr int reads_in_conflict = 3;
  const int longest_access = access_cycles(core, max_vector_width * word_bytes);
  return std::max(core.divide_cycles, reads_in_conflict * longest_access - 1) +
         std::max({core.integer_latency_cycles, core.fp_latency_cycles + core.dot_drain_cycles,
                   core.store_to_load_cycles, core.descriptor_load_cycles, core.branch_taken_cycles,
                   core.branch_not_taken_cycles, core.jump_cycles, core.task_switch_cycles});
}

/// A core's flops in a cycle if it does nothing but FP32 multiply-adds, which count as two.
inline int peak_fp32_flops(const CoreParameters& core) {
  return 2 * core.multiply32_width;
}

/// The same for whichever arithmetic is widest, in FP32 or FP16.
inline int peak_flops_of_any_kind(const CoreParameters& core) {
  return std::max(
      {peak_fp32_flops(core), core.add32_width, 2 * core.arithmetic16_width, 2 * core.mixed_width});
}

}  // namespace wse
