#include "programs/qcd/mapping/wafer_program.hpp"

#include <fmt/core.h>

#include <utility>

#include "programs/qcd/mapping/kernels.hpp"

namespace wse::qcd {
namespace {

/// By parity.
constexpr std::array<std::string_view, 2> field_arrays{"even", "odd"};
constexpr Coord origin{0, 0};

/// Which run of sites in a field holds a component, as `component` in sites.kernel has it.
std::size_t run_of(int spin, int colour, int part) {
  return (spin * 2 + part) * colours + colour;
}

void connect_axis(Layout& layout, const Decomposition& cut, int axis) {
  const Port ahead = axis == 0 ? Port::east : Port::north;
  const auto socket = [&](std::string_view name) { return fmt::format("{}_{}", name, axis); };
  connect_rings(layout, cut.grid(), cut.rings[axis], ahead, socket("to_ahead"),
                socket("from_behind"));
  connect_rings(layout, cut.grid(), cut.rings[axis], opposite(ahead), socket("to_behind"),
                socket("from_ahead"));
}

void append_links(std::vector<double>& array, const Problem& problem, std::span<const Site> sites,
                  int mu) {
  const std::size_t first = array.size();
  array.resize(first + sites.size() * 2 * colours * colours);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    std::size_t at = first + i;
    for (const ColourVector& row : problem.link(sites[i], mu)) {
      for (const Complex entry : row) {
        array[at] = entry.real();
        array[at + sites.size()] = entry.imag();
        at += 2 * sites.size();
      }
    }
  }
}

std::vector<double> test_field_array(const Lattice& lattice, std::span<const Site> sites) {
  std::vector<double> array(reals_in_a_spinor * sites.size());
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const Spinor spinor = test_field_at(lattice.number_of(sites[i]));
    for (int spin = 0; spin < spins; ++spin) {
      for (int colour = 0; colour < colours; ++colour) {
        array[run_of(spin, colour, 0) * sites.size() + i] = spinor[spin][colour].real();
        array[run_of(spin, colour, 1) * sites.size() + i] = spinor[spin][colour].imag();
      }
    }
  }
  return array;
}

void write_block(Layout& layout, const Problem& problem, const Decomposition& cut, Member member) {
  const Coord pe = cut.pe_of(member);
  std::vector<double> links;
  std::vector<std::int32_t> is_upper;
  std::vector<std::int32_t> slices;
  for (const int parity : {0, 1}) {
    const std::vector<Site> sites = cut.sites_of(member, parity);
    for (const int mu : cut.mu) {
      append_links(links, problem, sites, mu);
    }
    for (const Site site : sites) {
      is_upper.push_back(site[cut.mu.back()] % 2);
      slices.push_back(site[time_axis]);
    }
    if (problem.task == Task::hop) {
      layout.write(pe, field_arrays[parity], test_field_array(cut.lattice, sites));
    }
  }
  layout.write(pe, "links", links);
  layout.write(pe, "is_upper", is_upper);
  layout.write(pe, "member", member);
  if (problem.task == Task::pion) {
    layout.write(pe, "slice", slices);
  }
}

std::vector<double> read_field(const Image& image, const Outcome& outcome,
                               const Decomposition& cut) {
  std::vector<double> field(reals_in_a_spinor * cut.lattice.sites());
  for (const Member member : cut.members()) {
    for (const int parity : {0, 1}) {
      const std::vector<Site> sites = cut.sites_of(member, parity);
      const std::vector<float> array =
          read_floats(image, outcome, cut.pe_of(member), field_arrays[parity]);
      for (std::size_t i = 0; i < sites.size(); ++i) {
        std::size_t at = reals_in_a_spinor * cut.lattice.number_of(sites[i]);
        for (int entry = 0; entry < spins * colours; ++entry) {
          for (const int part : {0, 1}) {
            field[at++] = array[run_of(entry / colours, entry % colours, part) * sites.size() + i];
          }
        }
      }
    }
  }
  return field;
}

}  // namespace

Image build_image(const Chip& chip, const Problem& problem, const Decomposition& cut,
                  const FileReader& sources, const SourceLocation& where) {
  Layout layout(chip, cut.grid());
  ZonedProgram kernel = kernel_for(problem, cut, sources, where);
  layout.place(cut.grid(), kernel);
  for (int axis = 0; axis < spread_axes; ++axis) {
    if (cut.rings[axis].size > 1) {
      connect_axis(layout, cut, axis);
    }
  }
  for (const Member member : cut.members()) {
    write_block(layout, problem, cut, member);
  }
  return std::move(layout).build(where);
}

Answer read_answer(const Image& image, const Outcome& outcome, const Problem& problem,
                   const Decomposition& cut) {
  const auto at_origin = [&](std::string_view array) {
    return read_doubles(image, outcome, origin, array);
  };
  Answer answer{problem.task == Task::pion ? at_origin("correlator")
                                           : read_field(image, outcome, cut)};
  for (int source = 0; source < problem.sources(); ++source) {
    answer.sources.push_back({static_cast<int>(at_origin("iterations")[source]),
                              at_origin("normal_residuals")[source],
                              at_origin("true_residuals")[source]});
  }
  return answer;
}

PhaseCycles read_phase_cycles(const Image& image, const Outcome& outcome,
                              const Decomposition& cut) {
  const double sites_of_a_parity = static_cast<double>(cut.lattice.sites()) / 2;
  PhaseCycles mean{};
  Region(cut.grid()).for_each([&](Coord pe) {
    const std::vector<double> cycles = read_doubles(image, outcome, pe, "phase_cycles");
    for (std::size_t phase = 0; phase < mean.size(); ++phase) {
      mean[phase] += cycles[phase] / sites_of_a_parity;
    }
  });
  return mean;
}

}  // namespace wse::qcd
