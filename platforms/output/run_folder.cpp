#include "platforms/output/run_folder.hpp"

#include <future>
#include <ostream>

#include "platforms/host/stale_outputs.hpp"
#include "platforms/page/report_page.hpp"
#include "platforms/report/counter_tables.hpp"

namespace wse {
namespace {

constexpr const char* report_file = "report.json";
constexpr const char* page_file = "report.html";
constexpr const char* pes_file = "pes.csv";
constexpr const char* links_file = "links.csv";
constexpr const char* profile_file = "profile.csv";

/// None for a run without a profile, whose file must still replace that of an earlier run.
std::vector<ProfiledLine> profiled_lines(const Run& run) {
  return run.outcome.profile ? profile_by_line(run.image, *run.outcome.profile)
                             : std::vector<ProfiledLine>{};
}

/// The report comes last, so whoever finds it finds the rest.
std::vector<OutputFile> files_of(const Run& run, const std::string& report,
                                 std::future<std::string>& page) {
  std::vector<OutputFile> files = run.results ? run.results->files : std::vector<OutputFile>{};
  files.push_back({pes_file, [&](std::ostream& csv) { write_pe_counters(run.outcome, csv); }});
  files.push_back({links_file, [&](std::ostream& csv) {
                     write_link_counters(run.image.topology(), run.outcome, csv);
                   }});
  files.push_back(
      {profile_file, [&](std::ostream& csv) { write_line_profile(profiled_lines(run), csv); }});
  files.push_back({page_file, [&](std::ostream& html) { html << page.get(); }});
  files.push_back({report_file, [&](std::ostream& json) { json << report; }});
  return files;
}

/// What an earlier run wrote would be taken for this one's result, unless this one has read it.
std::vector<std::filesystem::path> stale_files(const std::filesystem::path& folder,
                                               const Platform& platform) {
  std::vector<std::filesystem::path> files =
      outputs_of_earlier_run(folder / report_file, platform.workload->output_names());
  std::erase_if(files, [&](const auto& file) { return is_among(file, platform.input_digests); });
  return files;
}

}  // namespace

RunFolder::RunFolder(const std::filesystem::path& path, const Platform& platform)
    : path_(path), folder_(path) {
  std::vector<std::string> names = platform.workload->output_names();
  names.insert(names.end(), {report_file, page_file, pes_file, links_file, profile_file});
  for (const std::string& name : names) {
    files_.push_back(path / name);
    require_not_input(files_.back(), platform.input_digests);
  }
}

void RunFolder::write(const Run& run, const std::string& report) const {
  // It takes about as long as the other files do together.
  std::future<std::string> page = std::async([&] { return report_page(run); });
  folder_.write(files_of(run, report, page), stale_files(path_, run.platform));
}

}  // namespace wse
