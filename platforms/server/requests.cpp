#include "platforms/server/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <sstream>
#include <utility>

#include "models/checkpoint/checkpoint.hpp"
#include "models/image/elements.hpp"
#include "models/support/spelling.hpp"
#include "platforms/report/report.hpp"
#include "platforms/report/summary.hpp"
#include "platforms/server/elements.hpp"

namespace wse::server {
namespace {

Json ending_json(std::optional<Ending> ending) {
  if (!ending) {
    return nullptr;
  }
  switch (*ending) {
    case Ending::finished:
      return "finished";
    case Ending::deadlock:
      return "deadlock";
    case Ending::fault:
      return "fault";
    case Ending::cycle_limit:
      return "cycle_limit";
    case Ending::interrupted:
      break;
  }
  return nullptr;
}

}  // namespace

Requests::Requests(WaferControl& wafer, std::optional<RunFolder> folder)
    : wafer_(wafer),
      regions_(wafer.image().tiles.area(), wafer.platform().workload->regions()),
      folder_(std::move(folder)) {}

Reply Requests::answer(const Message& message) {
  using Handler = Reply (Requests::*)(const Request&);
  static constexpr std::pair<std::string_view, Handler> handlers[]{
      {"position", &Requests::position},   {"run", &Requests::run},
      {"read", &Requests::read},           {"write", &Requests::write},
      {"report", &Requests::report},       {"output", &Requests::output},
      {"write_out", &Requests::write_out}, {"save", &Requests::save},
      {"restore", &Requests::restore},
  };
  std::vector<std::string_view> names;
  for (const auto& [name, handler] : handlers) {
    names.push_back(name);
  }
  Reading reading;
  YamlKeys keys({"the request", parse_yaml(message.header, {"", Origin::Kind::flag})}, reading);
  const Handler handler = handlers[keys.choice("request", names, std::nullopt)].second;
  return (this->*handler)({keys, std::as_bytes(std::span(message.payload))});
}

Reply Requests::position(const Request& request) {
  request.keys.refuse_unknown_keys();
  return position_reply();
}

Reply Requests::run(const Request& request) {
  constexpr Cycles most_cycles = 1'000'000'000'000'000;
  const std::optional<Value> cycles = request.keys.find("cycles");
  request.keys.refuse_unknown_keys();
  wafer_.run_until(cycles ? wafer_.now() + cycles->long_integer({0, most_cycles}) : end_of_time);
  return position_reply();
}

Reply Requests::read(const Request& request) {
  const DistributedArray array = array_of(request.keys);
  request.keys.refuse_unknown_keys();
  return {{{"type", name_of(array.type)}, {"shape", array.shape()}}, wafer_.read(array)};
}

Reply Requests::write(const Request& request) {
  const DistributedArray array = array_of(request.keys);
  const std::vector<int> shape =
      request.keys.integers("shape", {0, std::numeric_limits<int>::max()});
  const std::optional<ElementType> type = read_element_type(request.keys);
  request.keys.refuse_unknown_keys();
  wafer_.write(array, elements_for(array, {type, {shape.begin(), shape.end()}, request.payload}));
  written_arrays_.insert(array.name);
  return {};
}

Reply Requests::report(const Request& request) {
  request.keys.refuse_unknown_keys();
  Json report = report_json();
  return {{{"report", std::move(report)}, {"summary", summary_of(wafer_.result())}}};
}

Reply Requests::output(const Request& request) {
  const std::string name = request.keys.text("name", std::nullopt);
  request.keys.refuse_unknown_keys();
  if (wafer_.ending() != Ending::finished) {
    throw Refusal("only a run that has finished has outputs");
  }
  const std::vector<OutputFile>& files = wafer_.result().results.value().files;
  const auto file = std::ranges::find(files, name, &OutputFile::name);
  if (file == files.end()) {
    const std::vector<std::string> known = wafer_.platform().workload->output_names();
    throw Refusal(fmt::format("the program has no output '{}'{}", name,
                              did_you_mean(name, {known.begin(), known.end()})));
  }
  std::ostringstream contents;
  file->write(contents);
  const std::string text = std::move(contents).str();
  const std::span bytes = std::as_bytes(std::span(text));
  return {.payload = {bytes.begin(), bytes.end()}};
}

Reply Requests::write_out(const Request& request) {
  request.keys.refuse_unknown_keys();
  if (!folder_) {
    throw Refusal("the server was started without --out");
  }
  const std::string report = to_text(report_json());
  folder_->write(wafer_.result(), report);
  return {};
}

Reply Requests::save(const Request& request) {
  const std::string file = checkpoint_file(request.keys);
  require_checkpoint_place(file, wafer_.platform().input_digests);
  save_checkpoint(file, wafer_.image(), wafer_.state());
  return {};
}

Reply Requests::restore(const Request& request) {
  const std::string file = checkpoint_file(request.keys);
  Restored restored = load_checkpoint(file, wafer_.image());
  wafer_.restore(std::move(restored.state));
  written_arrays_.clear();
  checkpoint_warnings_.clear();
  if (restored.warning) {
    checkpoint_warnings_.push_back("warning: " + *restored.warning);
  }
  Reply reply = position_reply();
  reply.header["warnings"] = checkpoint_warnings_;
  return reply;
}

DistributedArray Requests::array_of(Keys& keys) const {
  return wafer_.find(keys.text("array", std::nullopt),
                     keys.has("region") ? std::optional(regions_.of(keys)) : std::nullopt);
}

std::string Requests::checkpoint_file(YamlKeys& keys) const {
  require_no_host(wafer_.platform(), "have checkpoints");
  std::string file = keys.text("file", std::nullopt);
  keys.refuse_unknown_keys();
  if (folder_) {
    for (const std::filesystem::path& result : folder_->files()) {
      require_different_files(file, result);
    }
  }
  return file;
}

Reply Requests::position_reply() const {
  return {{{"cycle", number(wafer_.now())}, {"ending", ending_json(wafer_.ending())}}};
}

Json Requests::report_json() {
  Json report = report_of(wafer_.result());
  if (!written_arrays_.empty()) {
    report["provenance"]["written_arrays"] = written_arrays_;
  }
  for (const std::string& warning : checkpoint_warnings_) {
    report["warnings"].push_back(warning);
  }
  return report;
}

}  // namespace wse::server
