#include "models/isa/descriptor.hpp"

#include <algorithm>

#include "models/isa/instruction.hpp"

namespace wse {
namespace {

struct BitField {
  int shift;
  int bits;

  constexpr Word put(Word value) const { return (value & ((1U << bits) - 1)) << shift; }
  constexpr Word get(Word word) const { return (word >> shift) & ((1U << bits) - 1); }
};

// The first word
constexpr BitField kind_field{0, 3};
constexpr BitField dimension_count_field{3, 3};
constexpr BitField queue_field{6, 3};
constexpr BitField keeps_place_field{9, 1};
constexpr BitField advances_switch_field{10, 1};
constexpr BitField moves_control_field{11, 1};
constexpr BitField is_packed_field{12, 1};
constexpr BitField ends_on_control_field{13, 1};
constexpr BitField notifies_on_demand_field{14, 1};
constexpr BitField allows_endless_field{15, 1};
constexpr BitField length_field{16, 16};

// The second word. A task is stored as its number plus one, so that 0 means none.
constexpr BitField index_field{0, 16};
constexpr BitField base_field{0, 20};
constexpr BitField push_task_field{20, 6};
constexpr BitField pop_task_field{26, 6};

// A word for each dimension
constexpr BitField count_field{0, 16};
constexpr BitField stride_field{16, 16};

constexpr int header_words = 2;

Word task_code(std::optional<std::uint8_t> task) {
  return task ? *task + 1U : 0U;
}

std::optional<std::uint8_t> task_from(Word code) {
  return code == 0 ? std::nullopt : std::optional<std::uint8_t>(code - 1);
}

bool is_valid(const Descriptor& descriptor) {
  const auto is_empty = [](const Descriptor::Dimension& dimension) { return dimension.count == 0; };
  if (std::ranges::any_of(descriptor.dimensions, is_empty) ||
      std::max(descriptor.push_task.value_or(0), descriptor.pop_task.value_or(0)) >= task_count) {
    return false;
  }
  switch (descriptor.kind) {
    case DescriptorKind::walk:
      return descriptor.dimension_count >= 1;
    case DescriptorKind::fifo:
      return descriptor.dimension_count == 1;
    case DescriptorKind::fabric_in:
    case DescriptorKind::fabric_out:
      return descriptor.dimension_count == 0;
    case DescriptorKind::none:
      break;
  }
  return false;
}

}  // namespace

std::vector<Word> encode(const Descriptor& descriptor) {
  std::vector<Word> record(header_words);
  record[0] = kind_field.put(number(descriptor.kind)) |
              dimension_count_field.put(descriptor.dimension_count) |
              queue_field.put(descriptor.queue) |
              keeps_place_field.put(descriptor.keeps_place ? 1 : 0) |
              advances_switch_field.put(descriptor.advances_switch ? 1 : 0) |
              moves_control_field.put(descriptor.moves_control ? 1 : 0) |
              is_packed_field.put(descriptor.is_packed ? 1 : 0) |
              ends_on_control_field.put(descriptor.ends_on_control ? 1 : 0) |
              notifies_on_demand_field.put(descriptor.notifies_on_demand ? 1 : 0) |
              allows_endless_field.put(descriptor.allows_endless ? 1 : 0) |
              length_field.put(descriptor.length);
  record[1] = descriptor.kind == DescriptorKind::fabric_out
                  ? index_field.put(descriptor.index)
                  : base_field.put(descriptor.base) |
                        push_task_field.put(task_code(descriptor.push_task)) |
                        pop_task_field.put(task_code(descriptor.pop_task));
  for (int i = 0; i < descriptor.dimension_count; ++i) {
    const Descriptor::Dimension& dimension = descriptor.dimensions[i];
    record.push_back(count_field.put(dimension.count) |
                     stride_field.put(static_cast<Word>(dimension.stride_bytes)));
  }
  return record;
}

int descriptor_words(Word first_word) {
  const auto dimensions = static_cast<int>(dimension_count_field.get(first_word));
  return header_words + std::min(dimensions, max_walk_dimensions);
}

std::optional<Descriptor> decode_descriptor(std::span<const Word> record) {
  if (record.empty() || record.size() != header_words + dimension_count_field.get(record[0]) ||
      record.size() > max_descriptor_words) {
    return std::nullopt;
  }
  Descriptor descriptor;
  descriptor.kind = static_cast<DescriptorKind>(kind_field.get(record[0]));
  descriptor.dimension_count = dimension_count_field.get(record[0]);
  descriptor.queue = queue_field.get(record[0]);
  descriptor.keeps_place = keeps_place_field.get(record[0]) != 0;
  descriptor.advances_switch = advances_switch_field.get(record[0]) != 0;
  descriptor.moves_control = moves_control_field.get(record[0]) != 0;
  descriptor.is_packed = is_packed_field.get(record[0]) != 0;
  descriptor.ends_on_control = ends_on_control_field.get(record[0]) != 0;
  descriptor.notifies_on_demand = notifies_on_demand_field.get(record[0]) != 0;
  descriptor.allows_endless = allows_endless_field.get(record[0]) != 0;
  descriptor.length = length_field.get(record[0]);
  if (descriptor.kind == DescriptorKind::fabric_out) {
    descriptor.index = index_field.get(record[1]);
  } else {
    descriptor.base = base_field.get(record[1]);
    descriptor.push_task = task_from(push_task_field.get(record[1]));
    descriptor.pop_task = task_from(pop_task_field.get(record[1]));
  }
  for (int i = 0; i < descriptor.dimension_count; ++i) {
    const Word word = record[header_words + i];
    descriptor.dimensions[i] = {static_cast<std::uint16_t>(count_field.get(word)),
                                static_cast<std::int16_t>(stride_field.get(word))};
  }
  return is_valid(descriptor) ? std::optional(descriptor) : std::nullopt;
}

}  // namespace wse
