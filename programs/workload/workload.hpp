#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "models/chip/region.hpp"
#include "models/image/image.hpp"
#include "models/wafer/explain.hpp"
#include "programs/workload/host.hpp"
#include "programs/workload/keys.hpp"

/// What a program must give the rest of wsesim. It reads its settings through `Keys` (keys.hpp) and
/// returns a `Workload`, which builds the image before a run, and reads and checks the results
/// after it. A program with a file format of its own also has an `InputFormat` (input_format.hpp).
namespace wse {

struct Metric {
  /// The field in the report.
  std::string name;
  std::variant<std::int64_t, double, bool> value;
  /// What the printed summary calls it; empty keeps it out of the summary.
  std::string label;
};

/// A file that `--out` asks for. It is written only then, so it may be large. Another thread makes
/// the page from the same results meanwhile.
struct OutputFile {
  std::string name;
  std::function<void(std::ostream&)> write;
};

/// A value for each cell and frame, which a run's page shows as a map.
struct Picture {
  std::string title;
  Area cells;
  /// What tells the frames apart, such as "generation".
  std::string frame_name;
  std::size_t frames = 1;
  /// Otherwise the values lie between 0 and 1.
  bool is_logarithmic = false;
  std::function<double(Coord cell, std::size_t frame)> value;
};

/// What a finished run computed. It may refer to the outcome and workload that it came from.
struct Results {
  std::vector<Metric> metrics;
  /// Of the program's outputs alone, so that a change of timing leaves it as it was.
  std::string digest;
  std::vector<OutputFile> files;
  std::optional<Picture> picture;
  /// What is suspect in the outputs, a sentence each.
  std::vector<std::string> warnings;
  /// Further rows of the printed summary, each a label and a text.
  std::vector<std::pair<std::string, std::string>> summary_rows;
};

/// A measured error and its limit, in the same unit.
struct Tolerance {
  double error = 0;
  double allowed = 0;
};

/// How the outputs compare with the host's reference.
struct Verdict {
  bool matches = false;
  /// One line, such as "flux within 2.1e-07 of the FP64 reference (allowed: 2e-05)".
  std::string detail;
  /// Empty where the outputs must be equal.
  std::optional<Tolerance> tolerance;
  /// What the comparison noticed that is no mismatch, a sentence each.
  std::vector<std::string> warnings;
};

struct CheckOptions {
  /// Of the host.
  int threads = 1;
  /// A long check calls this now and then, from any thread. It may throw to end the check.
  std::function<void()> on_progress = [] {};
};

using NamedRegions = std::map<std::string, Region, std::less<>>;

/// A program with its settings: it builds an image, and makes sense of the outcome.
class Workload {
 public:
  virtual ~Workload() = default;

  /// The tiles that `build` will fill, so that a run too large for the host is refused first.
  virtual Area area() const = 0;
  /// Those that a host may refer to by name.
  virtual NamedRegions regions() const { return {}; }
  /// About settings that will not do what the user may expect, a line each.
  virtual std::vector<std::string> warnings() const { return {}; }
  /// Throws a `Refusal` if the program does not fit the chip.
  virtual Image build() const = 0;
  /// A rough figure, for the progress display and the default cycle limit; 0 if unknown.
  virtual Cycles estimated_cycles() const = 0;

  /// The names of the files in its `Results`, so that `--out` can be checked before the run.
  virtual std::vector<std::string> output_names() const { return {}; }

  /// What drives the wafer once it has been built, if anything does. It lasts for one run.
  virtual Host* host() const { return nullptr; }
  /// Why a run did not finish, a sentence to a line.
  virtual std::vector<std::string> explain(const Image& image, const Outcome& outcome) const {
    return wse::explain(image, outcome);
  }

  // Both only for a run that finished.
  virtual Results read_results(const Image& image, const Outcome& outcome) const = 0;
  virtual Verdict check(const Image& image, const Outcome& outcome,
                        const CheckOptions& options) const = 0;
};

/// Reads a program's settings. `platform` is the top level of the file, for `grid` and `tile` if
/// the program has them, and `program` is the mapping of that name.
using ConfigureWorkload = std::unique_ptr<Workload> (*)(const Chip& chip, Keys& platform,
                                                        Keys& program);

}  // namespace wse
