#include <fmt/core.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cstdint>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "platforms/host/child_runs.hpp"
#include "tests/support/command_fixture.hpp"

namespace wse::test {
namespace {

std::int64_t column_sum(const std::string& csv, int column) {
  std::istringstream rows(csv.substr(csv.find('\n') + 1));
  std::int64_t sum = 0;
  for (std::string row; std::getline(rows, row);) {
    std::istringstream cells(row);
    std::string cell;
    for (int i = 0; i <= column; ++i) {
      std::getline(cells, cell, ',');
    }
    sum += std::stoll(cell);
  }
  return sum;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(command, CommandFixture)

BOOST_AUTO_TEST_CASE(help_version_and_list) {
  BOOST_TEST(wsesim("") == 0);
  BOOST_TEST(mentions(out, "Examples:"));
  BOOST_TEST(wsesim("run --help") == 0);
  BOOST_TEST(mentions(out, "--set KEY=VALUE"));
  BOOST_TEST(wsesim("--version") == 0);
  BOOST_TEST(mentions(out, "timing model revision"));
  BOOST_TEST(wsesim("list") == 0);
  BOOST_TEST(mentions(out, "snap/s1m2"));
}

BOOST_AUTO_TEST_CASE(a_kernel_can_be_started_run_and_compiled) {
  BOOST_TEST(wsesim("new mine --kernel") == 0);
  BOOST_TEST(wsesim("run mine/platform.yaml") == 0);
  BOOST_TEST(wsesim("compile mine/program.kernel --set program.constants.LENGTH=40") == 0);
  BOOST_TEST(mentions(out, "length=40"));
  BOOST_TEST(mentions(out, "; mine/program.kernel:10  vector         40"));
  BOOST_TEST(wsesim("compile mine/program.kernel --set chip.multiply32_width=4 --print loops") ==
             0);
  BOOST_TEST(mentions(out, "vector          1"));
  BOOST_TEST(wsesim("compile mine/program.kernel --set program.constants.LENGHT=4") == 2);
  BOOST_TEST(mentions(err, "did you mean 'LENGTH'?"));
}

BOOST_AUTO_TEST_CASE(a_source_and_its_platform_are_told_apart) {
  BOOST_TEST(wsesim("new mine --kernel") == 0);
  BOOST_TEST(wsesim("run mine/program.kernel") == 2);
  BOOST_TEST(mentions(err, "run the platform file that places it"));
  BOOST_TEST(wsesim("compile mine/platform.yaml") == 2);
  BOOST_TEST(mentions(err, "this is a platform"));
  BOOST_TEST(wsesim("run mine/platform.yaml --set LENGTH=4") == 2);
  BOOST_TEST(mentions(err, "did you mean 'program.constants.LENGTH'?"));
}

BOOST_AUTO_TEST_CASE(assembly_is_disassembled) {
  folder.write("short.s", ".default COUNT = 2\n.reg left = r5\nli left, COUNT * 3\nhalt\n");
  BOOST_TEST(wsesim("compile short.s --set program.constants.COUNT=7") == 0);
  BOOST_TEST(mentions(out, "r5, 21"));
  BOOST_TEST(wsesim("compile short.s --print loops") == 2);
}

BOOST_AUTO_TEST_CASE(the_summary_is_all_that_a_plain_run_leaves) {
  BOOST_TEST(wsesim("run small.yaml") == 0);
  for (const char* part : {"Verdict", "ok: ", "Cycles", "input_empty", "PE-cycles/s"}) {
    BOOST_TEST(mentions(out, part));
  }
  BOOST_TEST(err == "");
  BOOST_TEST(std::distance(std::filesystem::directory_iterator(folder.path("")), {}) == 3);
}

BOOST_AUTO_TEST_CASE(the_report_accounts_for_settings_inputs_and_cycles) {
  BOOST_TEST(wsesim("run --set chip.hop_cycles=3 small.yaml --json") == 0);
  Json first = report();
  const Json& settings = first["provenance"]["settings"];
  BOOST_TEST(first["status"] == "ok");
  BOOST_TEST(first["pes"] == 5 * 4);
  BOOST_TEST(settings["chip"]["hop_cycles"] == 3);
  BOOST_TEST(settings["chip"]["colors"] == 24);
  BOOST_TEST(settings["program"].contains("schedule"));
  BOOST_TEST(first["provenance"]["inputs"].contains("small.yaml"));

  // The resolved settings are a platform themselves.
  folder.write("resolved.yaml", to_text(settings));
  BOOST_TEST(wsesim("run resolved.yaml --json --no-check") == 0);
  BOOST_TEST(report()["digest"] == first["digest"]);
  BOOST_TEST(report()["check"].is_null());

  wsesim("run --set chip.hop_cycles=3 small.yaml --json");
  Json second = report();
  first.erase("host");
  second.erase("host");
  BOOST_TEST(first == second);
}

BOOST_AUTO_TEST_CASE(out_holds_the_report_and_counters_that_add_up) {
  BOOST_TEST(wsesim("run small.yaml --json --out results/one") == 0);
  const Json counters = report()["counters"];
  BOOST_TEST(folder.read("results/one/report.json") == out);
  BOOST_TEST(counters["busy_cycles"] == column_sum(folder.read("results/one/pes.csv"), 2));
  BOOST_TEST(counters["wavelet_hops"] == column_sum(folder.read("results/one/links.csv"), 3));
  BOOST_TEST(mentions(folder.read("results/one/flux.csv"), "moment"));
}

BOOST_AUTO_TEST_CASE(a_shown_profile_serves_as_a_users_own) {
  BOOST_TEST(wsesim("show wse2 > mine.yaml") == 0);
  BOOST_TEST(wsesim("run small.yaml --set chip=mine.yaml --json") == 0);
  BOOST_TEST(report()["provenance"]["settings"]["chip"]["clock_mhz"] == 850);
  BOOST_TEST(report()["provenance"]["inputs"].contains("mine.yaml"));
}

BOOST_AUTO_TEST_CASE(a_shown_kernel_compiles) {
  BOOST_TEST(wsesim("show life.kernel > mine.kernel") == 0);
  BOOST_TEST(wsesim("compile mine.kernel --set program.constants.GENERATIONS=3") == 0);
  BOOST_TEST(wsesim("show DEEP.s") == 0);
  BOOST_TEST(mentions(out, ".macro group_loop"));
  BOOST_TEST(wsesim("show jacobi.kernal") == 2);
  BOOST_TEST(mentions(err, "did you mean 'jacobi.kernel'?"));
}

BOOST_AUTO_TEST_CASE(every_refusal_has_a_message_and_a_report) {
  const std::pair<const char*, const char*> cases[] = {
      {"rnu small.yaml", "did you mean 'run'?"},
      {"run small.yaml --set chip.switch_colors.15=4", "set 'switch_colors' as a whole"},
      {"run small.yaml --max-cycle=5", "did you mean '--max-cycles'?"},
      {"run small.yaml small.yaml", "unexpected 'small.yaml'"},
      {"run small.yaml --max-cycles -5", "'--max-cycles' must be a whole number"},
      {"run small.yaml --engine turbo", "'--engine' must be one of"},
      {"run small.yaml --out small.yaml/x", "small.yaml/x: cannot write here"},
      {"run gone.yaml", "gone.yaml: no such file"},
      {"run small.yaml --set program.directions=4000 --set program.groups=21 --out x", "memory"},
      {"run small.yaml --set grid.width=1e5 --set grid.height=1e5 --engine modules", "GiB"},
  };
  for (const auto& [arguments, message] : cases) {
    BOOST_TEST(wsesim(fmt::format("{} --json", arguments)) == 2, arguments);
    BOOST_TEST(mentions(err, message));
    BOOST_TEST(report()["status"] == "refused");
    BOOST_TEST(report()["error"]["message"].get<std::string>() + "\n" == err);
  }
  BOOST_TEST(!std::filesystem::exists(folder.path("x")));
}

BOOST_AUTO_TEST_CASE(a_cycle_limit_still_gives_the_report) {
  BOOST_TEST(wsesim("run small.yaml --max-cycles 5e1 --json") == 3);
  BOOST_TEST(report()["status"] == "cycle_limit");
  BOOST_TEST(report()["cycles"] == 50);
  BOOST_TEST(report()["result_digest"].is_null());
  BOOST_TEST(mentions(err, report()["explanation"].at(0).get<std::string>()));
}

BOOST_AUTO_TEST_CASE(an_interrupt_still_gives_the_report) {
  // Waits until the kernel lists SIGINT among the signals that the process catches. The shell
  // that it is forked from catches that too, so the executable is looked at first.
  BOOST_TEST(shell(R"sh(
    "$wsesim" run snap/s1m2 --set program.inner_iterations=1000 --json &
    until [ /proc/$!/exe -ef "$wsesim" ] && grep -q '^SigCgt:.*[2367abef]$' /proc/$!/status; do
      [ -e /proc/$!/exe ] || break
    done
    kill -INT $!
    wait $!)sh") == 130);
  BOOST_TEST(report()["status"] == "interrupted");
  BOOST_TEST(report().contains("counters"));
}

BOOST_AUTO_TEST_CASE(children_report_in_the_order_asked) {
  const std::string yaml(small_platform);
  const std::vector<ChildRun> runs{
      {.platform = folder.path("small.yaml"), .overrides = {"chip.hop_cycles=9"}},
      {.yaml = yaml},
      {.yaml = yaml, .overrides = {"grid.width=0"}},
      {.yaml = yaml, .flags = {"--max-cycles", "7"}}};
  const std::vector<Json> reports = run_in_children(runs, {.jobs = 2, .executable = WSESIM_BINARY});
  BOOST_TEST(reports[0]["cycles"] > reports[1]["cycles"]);
  BOOST_TEST(reports[0]["result_digest"] == reports[1]["result_digest"]);
  BOOST_TEST(reports[2]["status"] == "refused");
  BOOST_TEST(reports[3]["cycles"] == 7);
  const std::vector<Json> failures = run_in_children(runs, {.jobs = 2, .executable = "/bin/false"});
  BOOST_TEST(failures[3]["status"] == "internal_error");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
