#include <fmt/core.h>

#include "tests/models/engines/generator/listing.hpp"

namespace wse::test {

void Listing::work(int most, bool is_in_loop) {
  for (int pieces = draw_.between(0, most); pieces > 0; --pieces) {
    piece_of_work(is_in_loop);
  }
}

void Listing::piece_of_work(bool is_in_loop) {
  if (draw_.maybe(Feature::clock_reads, 10)) {
    emit(draw_.chance(90) ? "clock" : "clockh", {"scratch"});
    emit("add", {draw_.chance(80) ? "stamps" : value(), "stamps", "scratch"});
    emit("st", {"stamps", "results[8]"});
  } else if (draw_.maybe(Feature::data_branches, 15)) {
    branch_on_data();
  } else if (draw_.maybe(Feature::data_addresses, 15)) {
    address_from_data();
  } else if (draw_.maybe(Feature::data_lengths, 10)) {
    length_from_data();
  } else if (!is_in_loop && draw_.maybe(Feature::loops_and_calls, 20)) {
    draw_.chance(65) ? loop() : subroutine();
  } else if (draw_.maybe(Feature::fifos, 5)) {
    overfill_fifo();
  } else if (draw_.chance(30)) {
    scalar_work();
  } else {
    const int longest = draw_.pick({12, 12, 40});
    emit_line(data_instruction({.length = draw_.chance(50) ? 1 : draw_.between(0, longest)}));
  }
}

/// Most are near the start, so that loads meet the stores before them.
std::string Listing::any_address(int element_bytes) {
  const int bytes = draw_.pick({4, 4, data_words / 2}) * word_bytes;
  return fmt::format("data + {}", draw_.below(bytes / element_bytes) * element_bytes);
}

void Listing::scalar_work() {
  switch (draw_.below(6)) {
    case 0:
      emit(draw_.pick({"li", "lui"}), {value(), std::to_string(draw_.below(1 << 16))});
      break;
    case 1:
      emit("addi", {value(), value(), std::to_string(draw_.between(-100, 100))});
      break;
    case 2:
      emit(draw_.pick({"ld16", "st16"}), {value(), any_address(2)});
      break;
    case 3:
      emit("drewind", {load(any_walk(1, word_bytes), true)});
      break;
    default:
      emit("st", {value(), any_address(word_bytes)});
      emit("ld", {value(), any_address(word_bytes)});
  }
}

void Listing::branch_on_data() {
  const std::string skip = new_label();
  emit(draw_.pick({"beq", "bne", "blt", "bge", "fblt", "fbge"}), {value(), value(), skip});
  work(2, true);
  if (draw_.chance(50)) {
    place(skip);
    return;
  }
  const std::string end = new_label();
  emit("jump", {end});
  place(skip);
  work(2, true);
  place(end);
}

void Listing::address_from_data() {
  mask_value(0x3c);
  if (draw_.chance(25)) {
    use_spilled_address();
    return;
  }
  if (draw_.chance(60)) {
    emit(draw_.pick({"ldx", "stx", "ldx16", "stx16"}),
         {value(), "scratch", any_address(word_bytes)});
    return;
  }
  const std::string walk =
      load({".walk", fmt::format("data, length={}", draw_.between(1, 8))}, true);
  emit("addi", {"scratch", "scratch", any_address(word_bytes)});
  emit("dbase", {walk, "scratch"});
  emit("add", {walk, walk, load(any_walk(1, word_bytes))});
}

/// It is loaded again for each use, and may have changed since the last.
void Listing::use_spilled_address() {
  emit("st", {"scratch", "results[10]"});
  for (int uses = draw_.between(2, 4); uses > 0; --uses) {
    emit("ld", {"scratch", "results[10]"});
    emit(draw_.pick({"ldx", "stx"}), {value(), "scratch", any_address(word_bytes)});
    if (draw_.chance(40)) {
      mask_value(0x1c);
      emit(draw_.pick({"st", "st16"}), {"scratch", "results[10]"});
    }
  }
}

void Listing::overfill_fifo() {
  const std::string array = new_array(draw_.between(1, 4));
  const std::string fifo = load({".fifo", fmt::format("{}, length={}{}", array, draw_.between(1, 6),
                                                      draw_.pick({"", ", on_demand"}))},
                                true);
  emit("mov", {fifo, value()});
  if (draw_.chance(50)) {
    emit("mov", {value(), fifo});
  }
}

void Listing::length_from_data() {
  const std::string walk = load(any_walk(8, word_bytes), true);
  mask_value(7);
  emit("dlength", {walk, "scratch"});
  emit(draw_.pick({"add", "fmul"}), {walk, walk, value()});
}

/// A copy also goes among the data, where other work may overwrite it before a branch reads it.
void Listing::work_with_spilled(const std::string& reg) {
  if (draw_.chance(50)) {
    work(2, true);
    return;
  }
  const std::string copy = any_address(word_bytes);
  emit("st", {reg, "results[9]"});
  emit("st", {reg, copy});
  work(2, true);
  emit("ld", {reg, "results[9]"});
  if (draw_.has(Feature::data_branches)) {
    const std::string is_intact = new_label();
    emit("ld", {"scratch", copy});
    emit("beq", {"scratch", reg, is_intact});
    emit("add", {value(), value(), "scratch"});
    place(is_intact);
  }
}

void Listing::loop() {
  const std::string label = new_label();
  if (draw_.chance(50)) {
    emit("li", {"turns", std::to_string(draw_.between(1, 5))});
    place(label);
    work_with_spilled("turns");
    emit("djnz", {"turns", label});
    return;
  }
  if (draw_.maybe(Feature::data_lengths, 50)) {
    mask_value(3);
  } else {
    emit("li", {"scratch", std::to_string(draw_.between(-1, 6))});
  }
  emit("repeat", {"scratch", label});
  work(2, true);
  emit("next");
  place(label);
}

void Listing::subroutine() {
  const std::string start = new_label();
  const std::string end = new_label();
  const std::string parameter = "array_of_" + start;
  const bool takes_array = draw_.chance(40);
  emit("jump", {end});
  place(start);
  work_with_spilled("link");
  if (takes_array) {
    declarations_ += fmt::format(".parameter {}\n", parameter);
    emit(".bounds", {parameter});
    emit_line(fmt::format("ld {}, data[3]", value()));
  }
  emit("return", {"link"});
  place(end);
  for (int call = 0; call < 2; ++call) {
    if (takes_array) {
      emit(".pass", {parameter, draw_.maybe(Feature::fault, 20) ? "results" : "data"});
    }
    emit("call", {"link", start});
  }
}

void Listing::fault() {
  const std::string spared = new_label();
  if (draw_.chance(40)) {
    emit("blt", {value(), value(), spared});
  }
  const int memory_end = draw_.chip.memory_bytes;
  emit("li", {"scratch", std::to_string(memory_end - 6 * word_bytes)});
  const std::string walk = load({".walk", "data, length=20"}, true);
  const std::vector<std::vector<std::string>> mistakes{
      {"ldx r1, scratch, 64"},
      {"addi scratch, scratch, 1", "stx16 r1, scratch, 0"},
      {"li scratch, 0", "stx r1, scratch, 4"},
      {"li scratch, 0", "div r1, r2, scratch"},
      {fmt::format("dbase {}, scratch", walk), fmt::format("add {0}, {0}, r1", walk)},
      {fmt::format("drewind d{}", max_descriptor_registers - 1)},
      {"li scratch, -1", fmt::format("dlength {}, scratch", walk)},
      {fmt::format("advance {}", walk)},
      {fmt::format("dload {}, {}", walk, memory_end - 2 * word_bytes)},
      {"return scratch"},
      {"trap"},
      {"li scratch, 0", "route 0, 0, scratch"},
      {"async 7, LOW", "add r1, r2, r3"},
      {"activate 31", "done"},
      {"li scratch, -4", ".bounds data", "ldx r1, scratch, data"},
      {fmt::format("li scratch, data + {}", (data_words - 9) * word_bytes),
       fmt::format("dbase {}, scratch", walk), fmt::format(".bounds data, {}", walk),
       fmt::format("add {0}, {0}, r1", walk)},
  };
  for (const std::string& line : draw_.pick(mistakes)) {
    emit_line(line);
  }
  place(spared);
}

}  // namespace wse::test
