#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>
#include <nlohmann/json.hpp>

#include "platforms/command/observation_flags.hpp"
#include "platforms/command/run_flags.hpp"
#include "platforms/host/console.hpp"
#include "platforms/host/interrupt.hpp"
#include "platforms/output/run_folder.hpp"
#include "platforms/report/report.hpp"
#include "platforms/report/summary.hpp"
#include "programs/csl_host/session.hpp"

namespace wse {
namespace {

struct CslFlags {
  std::vector<std::string> command;
  Overrides overrides;
  std::optional<std::string> engine;
  std::optional<std::string> threads;
  std::optional<std::string> max_cycles;
  std::optional<std::string> out;
  ObservationFlags observation;
};

RunRequest csl_request(const CslFlags& flags) {
  RunRequest request{.is_interrupted = interrupted,
                     .profile = flags.out.has_value(),
                     .observation = flags.observation.read()};
  request.observation.print = [](const std::string& line) { console::print(stderr, "{}\n", line); };
  if (request.observation.check_memory) {
    throw Refusal({"--check-memory"},
                  "wsesim cannot tell what memory has been written by a host script");
  }
  if (flags.engine) {
    request.engine = read_engine(*flags.engine);
  }
  if (flags.threads) {
    request.threads = read_threads(*flags.threads);
  }
  if (flags.max_cycles) {
    request.max_cycles = read_max_cycles(*flags.max_cycles);
  }
  return request;
}

/// What the report shows of a run. Its chip is that of the program's `--arch`, but for `--set`.
Platform csl_platform(const CslFlags& flags, csl::Architecture architecture) {
  constexpr std::array settable{"chip", "topology", "zones", "defects", "program.params"};
  for (const std::string& assignment : flags.overrides) {
    if (std::ranges::none_of(settable,
                             [&](const char* key) { return assignment.starts_with(key); })) {
      throw Refusal({"--set " + assignment},
                    fmt::format("here a key starts with one of '{}'", fmt::join(settable, "', '")));
    }
  }
  const Json program{{"name", "csl"},
                     {"command", fmt::format("{}", fmt::join(flags.command, " "))},
                     {"track_sources", false}};
  return parse_platform(to_text({{"chip", csl::sdk::name_of(architecture)}, {"program", program}}),
                        flags.overrides, "wsesim csl");
}

std::map<std::string, std::string> params_of(const Platform& platform) {
  std::map<std::string, std::string> params;
  for (const auto& [path, value] : platform.settings) {
    if (path.size() == 3 && path[1] == Setting::Step("params")) {
      params[std::get<std::string>(path[2])] = std::get<std::string>(value);
    }
  }
  return params;
}

void report_csl_run(const Run& run, const std::optional<RunFolder>& folder) {
  console::print_lines(stderr, run.warnings);
  console::print(stderr, "{}", summary_of(run));
  if (folder) {
    folder->write(run, to_text(report_of(run)));
  }
}

ExitCode execute_csl(const CslFlags& flags) {
  if (flags.command.empty()) {
    throw Refusal({"wsesim csl"}, "name a command, as in 'wsesim csl -- bash commands.sh'");
  }
  const RunRequest request = csl_request(flags);
  Platform for_wse2 = csl_platform(flags, csl::Architecture::wse2);
  Platform for_wse3 = csl_platform(flags, csl::Architecture::wse3);
  std::optional<RunFolder> folder;
  if (flags.out) {
    folder.emplace(flag_value("--out", *flags.out).text(), for_wse3);
  }
  check_files(for_wse3, request, folder ? folder->files() : std::vector<std::filesystem::path>{});

  catch_interrupts();
  const auto session = std::make_shared<csl::sdk::Session>(
      csl::sdk::Setup{for_wse2.chip, for_wse3.chip, params_of(for_wse3), request.max_cycles},
      csl::sdk::CommandLine{.words = flags.command, .is_interrupted = interrupted});
  if (session->start()) {
    const csl::sdk::CompiledProgram& program = session->runtime()->program();
    Platform& platform = program.architecture == csl::Architecture::wse2 ? for_wse2 : for_wse3;
    platform.workload = workload_of(session);
    platform.input_digests.insert(program.source_digests.begin(), program.source_digests.end());
    const Run run(platform, request);
    report_csl_run(run, folder);
    const std::string cause = fmt::format("the run has ended: {}", name_of(run.status));
    session->runtime()->serve_outcome(run.outcome, {cause});
  } else if (folder) {
    console::print(stderr, "warning: the command loaded no program, so there is no report\n");
  }
  return ExitCode(session->script()->await_exit());
}

}  // namespace

Command csl_command() {
  const auto flags = std::make_shared<CslFlags>();
  return {
      .name = "csl",
      .summary = "Run a CSL program and its host script, with our cslc and cs_python",
      .examples = {"wsesim csl -- bash commands_wse3.sh",
                   "wsesim csl --set chip.hop_cycles=4 --out results -- bash commands_wse3.sh",
                   "wsesim csl -- cslc --help"},
      .options = flags->observation.after({
          {"COMMAND", "", "A program and its arguments, after '--'", &flags->command},
          {"--set", "KEY=VALUE", "Change the wafer or program.params.NAME; may be repeated",
           &flags->overrides},
          {"--engine", "NAME", "As for 'wsesim run'", &flags->engine},
          {"--threads", "N", "As for 'wsesim run'", &flags->threads},
          {"--max-cycles", "N", "As for 'wsesim run'", &flags->max_cycles},
          {"--out", "DIR", "Write the report, its page and the counters here", &flags->out},
      }),
      .execute = [flags] { return execute_csl(*flags); },
  };
}

}  // namespace wse
