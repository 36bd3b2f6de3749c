#include "models/pe/stretch.hpp"

#include <algorithm>
#include <cstdlib>

#include "models/isa/element_loops.hpp"

namespace wse {

Stretch::Stretch(const CoreParameters& core, const Operation& operation,
                 const DescriptorFile& descriptors, const AddressSpace& space,
                 const Pipeline& pipeline)
    : elements_(operation.remaining), width_(operation.width) {
  for (int index = 0; index < operation.operand_count; ++index) {
    if (const Operation::Operand& operand = operation.operands[index];
        operand.kind == DescriptorKind::walk) {
      const auto& [descriptor, place, level, is_awaited] = descriptors[operand.descriptor()];
      const Descriptor::Dimension& row = descriptor.dimensions[0];
      walks_[index] = {descriptor.base + place.offset, row.stride_bytes,
                       operation.spec().element_bytes[index]};
      elements_ = elements_in_page(walks_[index].first, row.stride_bytes,
                                   std::min(elements_, row.count - place.index[0]));
    }
  }
  if (elements_ < operation.remaining && width_ > 1) {
    elements_ -= elements_ % width_;
  }

  const auto waits_for_store = [&](const Walk& read) {
    return read.bytes > 0 &&
           (pipeline.is_storing(read.span(0, elements_)) || reads_own_stores(read));
  };
  if (elements_ == 0 || !is_allowed(operation, space) ||
      std::ranges::any_of(std::span(walks_).subspan(1), waits_for_store)) {
    elements_ = 0;
    return;
  }
  fit_to_hold(core, operation);
}

ByteRange Stretch::Walk::span(int from, int end) const {
  return bytes_between(address_of(from), address_of(end - 1), bytes);
}

/// The elements between two that are allowed are allowed too, if they are aligned.
bool Stretch::is_allowed(const Operation& operation, const AddressSpace& space) const {
  for (int index = 0; index < operation.operand_count; ++index) {
    const Walk& walk = walks_[index];
    const auto faults = [&](int element) {
      return space.fault_at(walk.address_of(element), walk.bytes, index == 0,
                            operation.operands[index].number);
    };
    if (walk.bytes > 0 &&
        ((walk.stride & (walk.bytes - 1)) != 0 || faults(0) || faults(elements_ - 1))) {
      return false;
    }
  }
  return true;
}

/// Whether a step might read what an earlier one has written. One that works in place does not.
bool Stretch::reads_own_stores(const Walk& read) const {
  const Walk& write = walks_[0];
  const bool is_in_place = read.first == write.first && read.stride == write.stride &&
                           std::abs(read.stride) >= std::max(read.bytes, write.bytes);
  return write.bytes > 0 && !is_in_place &&
         read.span(0, elements_).overlaps(write.span(0, elements_));
}

Hazard Stretch::hold_at(const CoreParameters& core, const Operation& operation, int element) const {
  std::array<Address, max_sources> reads{};
  std::size_t count = 0;
  for (int index = 1; index < operation.operand_count; ++index) {
    if (walks_[index].bytes > 0 && operation.operands[index].first_mention == index) {
      reads[count++] = walks_[index].address_of(element);
    }
  }
  return hold_after(core, operation, std::min(width_, elements_ - element),
                    std::span(reads).first(count));
}

/// Reads of one stride keep their distance, and so their conflicts.
void Stretch::fit_to_hold(const CoreParameters& core, const Operation& operation) {
  hold_ = hold_at(core, operation, 0);
  const Walk* previous = nullptr;
  bool has_one_stride = true;
  for (const Walk& read : std::span(walks_).subspan(1)) {
    if (read.bytes > 0) {
      has_one_stride = has_one_stride && (previous == nullptr || previous->stride == read.stride);
      previous = &read;
    }
  }
  const auto holds_alike = [&](int element) {
    const Hazard hold = hold_at(core, operation, element);
    return hold.beats == hold_.beats && hold.cause == hold_.cause;
  };
  for (int element = width_; !has_one_stride && element < elements_; element += width_) {
    if (!holds_alike(element)) {
      elements_ = element;
    }
  }
  // A last step with fewer elements may get them from memory sooner.
  if (hold_.cause == Stall::memory_port && elements_ > width_) {
    elements_ -= elements_ % width_;
  }
}

void Stretch::count(const Operation& operation, Counters& counters) const {
  operation.spec().count(elements_, counters);
  counters.memory_bytes_written += std::int64_t{elements_} * walks_[0].bytes;
  for (int index = 1; index < operation.operand_count; ++index) {
    if (operation.operands[index].first_mention == index) {
      counters.memory_bytes_read += std::int64_t{elements_} * walks_[index].bytes;
    }
  }
}

ByteRange Stretch::written_by(int step) const {
  const int from = step * width_;
  return walks_[0].bytes > 0 ? walks_[0].span(from, std::min(from + width_, elements_))
                             : ByteRange{};
}

void Stretch::compute(Operation& operation, DescriptorFile& descriptors, Registers& registers,
                      Memory& memory) const {
  const auto in_register = [&](int index) {
    return reinterpret_cast<std::byte*>(&registers[operation.operands[index].number]);
  };
  const Walk& write = walks_[0];
  // This comes first, since it may move the page.
  const Elements<std::byte> results{write.bytes > 0 ? memory.writable(write.first) : in_register(0),
                                    write.stride};
  SourceElements sources;
  for (int index = 1; index < operation.operand_count; ++index) {
    const Walk& read = walks_[index];
    sources[index - 1] = {read.bytes > 0 ? memory.readable(read.first) : in_register(index),
                          read.stride};
  }

  if (write.bytes == 0) {
    Word& result = registers[operation.operands[0].number];
    if (operation.spec().action == Action::dot && !operation.has_issued) {
      result = 0;
    } else if (operation.spec().element_bytes[0] < word_bytes) {
      result = static_cast<std::uint16_t>(result);
    }
  }
  compute_elements(operation.row, results, sources, elements_);

  operation.has_issued = true;
  operation.remaining -= elements_;
  for (const DescriptorId id : operation.claims.descriptors) {
    auto& [descriptor, place, level, is_awaited] = descriptors[id];
    place.index[0] += elements_ - 1;
    place.offset += (elements_ - 1) * descriptor.dimensions[0].stride_bytes;
    step_forward(place, descriptor);
  }
}

}  // namespace wse
