#include "programs/qcd/qcd.hpp"

#include <utility>

#include "programs/qcd/input/settings.hpp"
#include "programs/qcd/output/results.hpp"
#include "programs/qcd/reference/comparison.hpp"

namespace wse::qcd {
namespace {

class Qcd final : public Workload {
 public:
  Qcd(Chip chip, Keys& platform, Keys& program)
      : chip_(std::move(chip)),
        settings_(read_settings(program)),
        cut_(read_decomposition(problem().lattice(), chip_, platform)) {}

  Area area() const override { return cut_.grid(); }
  std::vector<std::string> warnings() const override { return settings_.warnings; }

  Image build() const override {
    return build_image(chip_, problem(), cut_, embedded_reader(qcd_sources()), settings_.where);
  }

  Cycles estimated_cycles() const override { return 0; }

  std::vector<std::string> output_names() const override { return {output_name(problem().task)}; }

  Results read_results(const Image& image, const Outcome& outcome) const override {
    return results_of_run(image, outcome, problem(), cut_);
  }

  Verdict check(const Image& image, const Outcome& outcome,
                const CheckOptions& options) const override {
    return compare_with_host(problem(), read_answer(image, outcome, problem(), cut_), options);
  }

 private:
  const Problem& problem() const { return settings_.problem; }

  Chip chip_;
  Settings settings_;
  Decomposition cut_;
};

}  // namespace

std::unique_ptr<Workload> configure(const Chip& chip, Keys& platform, Keys& program) {
  return std::make_unique<Qcd>(chip, platform, program);
}

}  // namespace wse::qcd
