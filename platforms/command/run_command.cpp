#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <nlohmann/json.hpp>

#include "platforms/command/command.hpp"
#include "platforms/command/observation_flags.hpp"
#include "platforms/command/progress.hpp"
#include "platforms/command/run_flags.hpp"
#include "platforms/config/shipped.hpp"
#include "platforms/host/console.hpp"
#include "platforms/host/interrupt.hpp"
#include "platforms/host/output_folder.hpp"
#include "platforms/output/run_folder.hpp"
#include "platforms/report/report.hpp"
#include "platforms/report/summary.hpp"

namespace wse {
namespace {

struct RunFlags {
  std::optional<std::string> platform;
  Overrides overrides;
  std::optional<std::string> engine;
  std::optional<std::string> threads;
  std::optional<std::string> max_cycles;
  bool no_check = false;
  bool json = false;
  std::optional<std::string> out;
  std::optional<std::string> save;
  std::optional<std::string> restore;
  ObservationFlags observation;
};

/// A job that saves to the file that it restores from finds none the first time that it runs.
bool is_first_submission(const RunRequest& request) {
  return request.save && request.restore &&
         real_file(*request.save) == real_file(*request.restore) &&
         !std::filesystem::exists(*request.restore);
}

RunRequest request_from(const RunFlags& flags) {
  RunRequest request{.check = !flags.no_check,
                     .profile = flags.out.has_value(),
                     .observation = flags.observation.read()};
  if (flags.engine) {
    request.engine = read_engine(*flags.engine);
  }
  if (flags.threads) {
    request.threads = read_threads(*flags.threads);
  }
  if (flags.max_cycles) {
    request.max_cycles = read_max_cycles(*flags.max_cycles);
  }
  if (flags.save) {
    request.save = flag_value("--save", *flags.save).text();
  }
  if (flags.restore) {
    request.restore = flag_value("--restore", *flags.restore).text();
  }
  if (is_first_submission(request)) {
    console::print(stderr, "{} does not exist yet, so the run starts at cycle 0\n", *flags.restore);
    request.restore.reset();
  }
  return request;
}

Run run_with_progress(const Platform& platform, RunRequest request, std::FILE* prints) {
  const Cycles estimate = platform.workload->estimated_cycles();
  Progress progress("cycles", std::min(estimate, request.max_cycles.value_or(estimate)));
  request.on_progress = [&](Cycle reached) { progress.show(number(reached)); };
  request.is_interrupted = interrupted;
  request.observation.print = [&](const std::string& line) {
    progress.wipe();
    console::print(prints, "{}\n", line);
  };
  catch_interrupts();
  return {platform, request};
}

Status execute_run(const RunFlags& flags) {
  const RunRequest request = request_from(flags);
  const Platform platform =
      load_platform(flags.platform.value_or(std::string(default_platform)), flags.overrides);
  console::print_lines(stderr, platform.warnings);
  std::optional<RunFolder> folder;
  if (flags.out) {
    folder.emplace(flag_value("--out", *flags.out).text(), platform);
  }
  check_files(platform, request, folder ? folder->files() : std::vector<std::filesystem::path>{});

  // The process is about to end, and to free a wafer piece by piece would only delay that.
  // A search for leaks must find the pointer.
  static const Run* volatile never_freed = nullptr;
  never_freed = new Run(run_with_progress(platform, request, flags.json ? stderr : stdout));
  const Run& run = *never_freed;
  console::print_lines(stderr, run.warnings);
  if (!flags.json) {
    console::print("{}", summary_of(run));
  }
  const std::string report = flags.json || folder ? to_text(report_of(run)) : "";
  if (folder) {
    folder->write(run, report);
  }
  if (flags.json) {
    console::print("{}", report);
    console::print_lines(stderr, run.explanation);
  }
  return run.status;
}

}  // namespace

Command run_command() {
  const auto flags = std::make_shared<RunFlags>();
  return {
      .name = "run",
      .summary = "Simulate a platform and check its results",
      .examples = {"wsesim run snap/s1m2",
                   "wsesim run snap/s1m2 --set chip.hop_cycles=4 --set grid.width=32",
                   "wsesim run my-platform.yaml --out results",
                   "wsesim run my-platform.yaml --json | jq .cycles",
                   "wsesim run my-platform.yaml --save state --restore state",
                   "wsesim run snap/g5 --trace trace.json --region 0,0,3,3 --cycles 0..2000"},
      .options = flags->observation.after({
          {"PLATFORM", "",
           fmt::format("A file, or a name from 'wsesim list' (default: {})", default_platform),
           &flags->platform},
          {"--set", "KEY=VALUE", "Change the setting at a dotted path; may be repeated",
           &flags->overrides},
          {"--engine", "NAME",
           fmt::format("One of: {} (default: {})", fmt::join(engine_names(), ", "),
                       engines().front().name),
           &flags->engine},
          {"--threads", "N",
           "For the fast engine (default: one for each processor that it may use)",
           &flags->threads},
          {"--max-cycles", "N",
           "Stop at this cycle (default: 100 times the program's estimate, or else 1e10)",
           &flags->max_cycles},
          {"--save", "FILE", "Write a checkpoint where the run stops, for whatever reason",
           &flags->save},
          {"--restore", "FILE", "Go on from a checkpoint", &flags->restore},
          {"--no-check", "", "Skip the comparison with the host's reference", &flags->no_check},
          {"--json", "", "Print the report, and nothing else, on standard output", &flags->json},
          {"--out", "DIR",
           "Write the report, its page, the counters and the program's outputs here", &flags->out},
      }),
      .execute = [flags] { return execute_run(*flags); },
  };
}

}  // namespace wse
