#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "models/chip/counters.hpp"
#include "models/chip/parameters.hpp"
#include "models/pe/code.hpp"

namespace wse {

/// The bytes from `first` up to `end`.
struct ByteRange {
  Address first = 0;
  Address end = 0;

  bool empty() const { return first >= end; }
  bool overlaps(ByteRange other) const { return first < other.end && other.first < end; }
  bool operator==(const ByteRange&) const = default;
};

/// From an element at one address to one at another, which may be the lower.
constexpr ByteRange bytes_between(Address one, Address other, Address element_bytes) {
  return {std::min(one, other), std::max(one, other) + element_bytes};
}

/// A stall that lasts for a known number of beats. There is none unless that is positive.
struct Hazard {
  Stall cause{};
  int beats = 0;

  explicit operator bool() const { return beats > 0; }
};

/// What the main thread has in flight, and so what its next instruction must wait for.
///
/// Time here is counted in beats. The pipeline beats once a cycle, but stands still as a whole
/// while the main thread waits for the fabric, a microthread or a task. The stalls of a stretch of
/// code therefore do not depend on when its wavelets arrive.
class Pipeline {
 public:
  void beat(int count = 1) {
    if (beat_ + count > last_beat) [[unlikely]] {
      start_again_at(beat_ + count);
    } else {
      beat_ += count;
    }
  }

  /// The main thread issues nothing until `cycles` after this one.
  void refill(Stall cause, int cycles) {
    refill_cause_ = cause;
    refilled_ = beat_ + cycles;
  }
  void write_register(RegisterId id, int latency) { write(registers_[id], latency); }
  void write_descriptor(DescriptorId id, int latency) { write(descriptors_[id], latency); }
  void store(ByteRange bytes, int latency);

  Hazard refilling() const { return {refill_cause_, refilled_ - beat_}; }
  Hazard operands_pending(const DecodedInstruction& instruction) const;
  bool is_storing(ByteRange bytes) const;

  // The beats that are left of each; none unless positive.
  int pending(RegisterId id) const { return registers_[id] - beat_; }
  int pending(DescriptorId id) const { return descriptors_[id] - beat_; }
  int pending_store() const { return stores_[newest_store_].readable - beat_; }

  /// Forgets the past, so that pipelines which will behave alike compare equal.
  void normalise() { start_again_at(beat_); }

  bool operator==(const Pipeline&) const = default;

 private:
  template <class>
  friend struct StoredFields;

  /// Narrow, so that many cores fit the host's cache. The count starts again after `last_beat`,
  /// which leaves room for the longest latency.
  using Beat = std::int16_t;
  static constexpr int last_beat = 1 << 14;

  struct Store {
    ByteRange bytes;
    Beat readable = 0;

    bool operator==(const Store&) const = default;
  };

  void write(Beat& usable, int latency) {
    usable = beat_ + latency;
    drained_ = std::max(drained_, usable);
  }
  void start_again_at(int beat);

  Beat beat_ = 0;
  Beat refilled_ = 0;
  /// No register or descriptor is pending from then on.
  Beat drained_ = 0;
  Stall refill_cause_ = Stall::branch;
  std::uint8_t newest_store_ = 0;
  /// When each becomes usable.
  EnumArray<RegisterId, Beat, register_count> registers_;
  /// A ring. There is at most one store a beat, so any older one is over.
  std::array<Store, max_store_to_load_cycles> stores_{};
  EnumArray<DescriptorId, Beat, max_descriptor_registers> descriptors_;
};

inline void Pipeline::store(ByteRange bytes, int latency) {
  newest_store_ = (newest_store_ + stores_.size() - 1) % stores_.size();
  stores_[newest_store_] = {bytes, static_cast<Beat>(beat_ + latency)};
}

inline Hazard Pipeline::operands_pending(const DecodedInstruction& instruction) const {
  if (beat_ >= drained_) {
    return {};
  }
  Beat usable = beat_;
  for (const DescriptorId id : instruction.descriptors_used) {
    usable = std::max(usable, descriptors_[id]);
  }
  if (usable > beat_) {
    return {Stall::descriptor, usable - beat_};
  }
  for (const RegisterId id : instruction.registers_read) {
    usable = std::max(usable, registers_[id]);
  }
  return {Stall::dependency, usable - beat_};
}

inline bool Pipeline::is_storing(ByteRange bytes) const {
  for (std::size_t age = 0; age < stores_.size(); ++age) {
    const Store& store = stores_[(newest_store_ + age) % stores_.size()];
    if (store.readable <= beat_) {
      break;
    }
    if (store.bytes.overlaps(bytes)) {
      return true;
    }
  }
  return false;
}

}  // namespace wse
