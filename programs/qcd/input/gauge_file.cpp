#include "programs/qcd/input/gauge_file.hpp"

#include <fmt/core.h>

#include <cmath>

#include "programs/qcd/input/ildg.hpp"
#include "programs/qcd/input/nersc.hpp"

namespace wse::qcd {

GaugeFile read_gauge_file(const InputFile& file) {
  if (!is_ildg(file.contents) && !is_nersc(file.contents)) {
    throw Refusal({file.name},
                  "this is neither a NERSC file, which starts with BEGIN_HEADER, nor an ILDG file");
  }
  GaugeFile gauge = is_ildg(file.contents) ? read_ildg(file) : read_nersc(file);
  const auto verify = [&](std::string_view name, std::optional<double> stated,
                          double (*measure)(const GaugeField&)) {
    constexpr double allowed = 1e-5;
    if (const double found = stated ? measure(gauge.field) : 0;
        stated && std::abs(found - *stated) > allowed) {
      throw Refusal({file.name}, fmt::format("the links have a {} of {:.8f}, but the file says {}",
                                             name, found, *stated));
    }
  };
  verify("plaquette", gauge.stated_plaquette, plaquette);
  verify("link trace", gauge.stated_link_trace, link_trace);
  return gauge;
}

}  // namespace wse::qcd
