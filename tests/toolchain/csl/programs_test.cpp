// The rules of the language are tested in the language, by `@assert`.

#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <fstream>
#include <set>

#include "models/chip/region.hpp"
#include "tests/toolchain/csl/csl_run.hpp"

namespace wse::test {
namespace {

const std::filesystem::path csl_tests = WSESIM_CSL_TESTS;

/// Each PE must get as far as setting its `finished`.
void check_finishes(const csl::Request& request) {
  const CslRun run(request);
  BOOST_TEST(run.fault() == "");
  Region(run.outcome.tiles.area()).for_each([&](Coord at) {
    BOOST_TEST(run.word("finished", at) == 1U, "PE " << to_string(at) << " has not finished");
  });
  BOOST_TEST(run.compilation.warnings.empty());
}

/// A file of rules/ has a function `check`, which one PE runs.
void check_rules(const std::string& name) {
  const std::string imports =
      fmt::format(R"(export var finished = false; const rules = @import_module("<{}>");)", name);
  for (const std::string chip : {"wse3", "wse2"}) {
    csl::Request request = request_for(
        Files{{"pe.csl", with_main_task(imports, "rules.check(); finished = true;")}}, chip);
    request.import_paths = {csl_tests / "rules"};
    request.read_file = [in_memory = request.read_file](const std::string& path) {
      std::ifstream file(path);
      return path.starts_with('/') ? InputFile{path, {std::istreambuf_iterator<char>(file), {}}}
                                   : in_memory(path);
    };
    BOOST_TEST_CONTEXT(chip) {
      check_finishes(request);
    }
  }
}

void check_program(const std::string& name,
                   std::initializer_list<std::string> chips = {"wse3", "wse2"}) {
  for (const std::string& chip : chips) {
    BOOST_TEST_CONTEXT(chip) {
      check_finishes(request_for((csl_tests / "programs" / (name + ".csl")).string(), chip));
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(csl_rules)
BOOST_AUTO_TEST_CASE(integers) {
  check_rules("integers");
}
BOOST_AUTO_TEST_CASE(wide_integers) {
  check_rules("wide_integers");
}
BOOST_AUTO_TEST_CASE(reals) {
  check_rules("reals");
}
BOOST_AUTO_TEST_CASE(control_flow) {
  check_rules("control_flow");
}
BOOST_AUTO_TEST_CASE(aggregates) {
  check_rules("aggregates");
}
BOOST_AUTO_TEST_CASE(functions) {
  check_rules("functions");
}
BOOST_AUTO_TEST_CASE(recursion) {
  check_rules("recursion");
}
BOOST_AUTO_TEST_CASE(linkage) {
  check_rules("linkage");
}
BOOST_AUTO_TEST_CASE(comptime) {
  check_rules("comptime");
}
BOOST_AUTO_TEST_CASE(memory_dsds) {
  check_rules("memory_dsds");
}
BOOST_AUTO_TEST_CASE(libraries) {
  check_rules("libraries");
}
BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(csl_programs)
BOOST_AUTO_TEST_CASE(tasks) {
  check_program("tasks");
}
BOOST_AUTO_TEST_CASE(exchange) {
  check_program("exchange");
}
BOOST_AUTO_TEST_CASE(switches) {
  check_program("switches");
}
BOOST_AUTO_TEST_CASE(packed_until_control) {
  check_program("packed_until_control");
}
BOOST_AUTO_TEST_CASE(control_without_task) {
  check_program("control_without_task");
}
BOOST_AUTO_TEST_CASE(control_task_31) {
  check_program("control_task_31");
}
BOOST_AUTO_TEST_CASE(endless_relay) {
  check_program("endless_relay");
}
BOOST_AUTO_TEST_CASE(control_as_data) {
  check_program("control_as_data");
}
BOOST_AUTO_TEST_CASE(polling) {
  check_program("polling");
}
BOOST_AUTO_TEST_CASE(teardown) {
  check_program("teardown");
}
BOOST_AUTO_TEST_CASE(queue_reuse) {
  check_program("queue_reuse", {"wse3"});
}
BOOST_AUTO_TEST_CASE(colors_of_wse2) {
  check_program("colors_of_wse2", {"wse2"});
}
BOOST_AUTO_TEST_CASE(many_colors) {
  check_program("many_colors", {"wse2"});
}
BOOST_AUTO_TEST_CASE(one_queue_for_three_threads) {
  check_program("one_queue_for_three_threads", {"wse3"});
}
BOOST_AUTO_TEST_CASE(late_routes) {
  check_program("late_routes");
}
BOOST_AUTO_TEST_CASE(fifo_tasks) {
  check_program("fifo_tasks");
}
BOOST_AUTO_TEST_CASE(filter) {
  check_program("filter");
}
BOOST_AUTO_TEST_CASE(a_family_shares_its_compilations) {
  check_program("family", {"wse3"});
  const csl::Compilation compiled =
      csl::compile(request_for((csl_tests / "programs/family.csl").string()));
  std::set<const Executable*> executables;
  for (const TileImage& tile : compiled.image.tiles) {
    executables.insert(tile.executable.get());
  }
  BOOST_TEST(executables.size() == 2U);
}
BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
