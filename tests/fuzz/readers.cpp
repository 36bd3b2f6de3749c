#include "tests/fuzz/readers.hpp"

#include "platforms/config/chip_profile.hpp"
#include "platforms/config/imported.hpp"
#include "programs/arrays/npy.hpp"
#include "programs/life/pattern.hpp"
#include "programs/qcd/input/gauge_file.hpp"
#include "programs/snap/input/deck.hpp"
#include "programs/sweep3d/input_file.hpp"
#include "toolchain/csl/compile.hpp"
#include "toolchain/translate.hpp"

namespace wse::test {
namespace {

const Chip& fuzzed_chip() {
  static const Chip chip = builtin_chip(default_chip);
  return chip;
}

/// Every file includes itself, whatever it names.
FileReader reader_of(const std::string& contents) {
  return [&contents](const std::string& path) { return InputFile{path, contents}; };
}

void read_kernel(const std::string& contents) {
  translate({"fuzz.kernel", contents}, fuzzed_chip(),
            {.read_include = reader_of(contents), .on_pass = [](auto, const auto&) {}});
}

void read_assembly(const std::string& contents) {
  translate({"fuzz.s", contents}, fuzzed_chip(), {.read_include = reader_of(contents)});
}

void read_csl(const std::string& contents) {
  csl::compile({.layout_file = "fuzz.csl",
                .chip = fuzzed_chip(),
                .limits = {.comptime_steps = 10'000, .inlined_iterations = 100},
                .read_file = reader_of(contents)});
}

void read_snap_deck(const std::string& contents) {
  if (snap::deck_format.recognises(contents)) {
    imported_platform(snap::deck_format.read({"fuzz.inp", contents}, {}), {"fuzz.inp"}, "snap");
  }
}

void read_sweep3d_input(const std::string& contents) {
  if (sweep3d::input_format.recognises(contents)) {
    imported_platform(sweep3d::input_format.read({"input", contents}, {}), {"input"}, "sweep3d");
  }
}

void read_life_pattern(const std::string& contents) {
  life::read_drawing({"pattern", contents}, {0, 0, 64, 64});
}

void read_gauge(const std::string& contents) {
  qcd::read_gauge_file({"gauge", contents});
}

void read_numpy(const std::string& contents) {
  read_npy({"fuzz.npy", contents}, {});
}

}  // namespace

const std::map<std::string_view, Reader>& readers() {
  static const std::map<std::string_view, Reader> table{
      {"assembly", read_assembly}, {"csl", read_csl},
      {"deck", read_snap_deck},    {"kernel", read_kernel},
      {"numpy", read_numpy},       {"pattern", read_life_pattern},
      {"gauge", read_gauge},       {"sweep3d", read_sweep3d_input}};
  return table;
}

}  // namespace wse::test
