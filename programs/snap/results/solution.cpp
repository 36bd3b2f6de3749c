#include "programs/snap/results/solution.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ostream>
#include <utility>

#include "models/wafer/digest.hpp"
#include "programs/snap/problem/manufactured.hpp"
#include "toolchain/layout/symbols.hpp"

namespace wse::snap {

Solution::Row Solution::row_of(std::string_view symbol, Cell cell, int group) const {
  const int groups = run_.settings.groups_of_a_sheet();
  const auto [pe, index] = run_.settings.placement().holder_of(cell, group / groups);
  const Address pitch = program_.row_words(run_.settings.problem) * word_bytes;
  const auto rows_before = static_cast<Address>(index * groups + group % groups);
  return {run_.outcome.tiles[pe].memory,
          find_symbol(run_.image, pe, symbol).address + rows_before * pitch};
}

template <class Visit>
void Solution::for_each_group(std::string_view symbol, Cell cell, const Visit& visit) const {
  const Problem& problem = run_.settings.problem;
  const int groups = run_.settings.groups_of_a_sheet();
  const Address pitch = program_.row_words(problem) * word_bytes;
  for (int first = 0; first < problem.groups; first += groups) {
    Row row = row_of(symbol, cell, first);
    for (int group = first; group < std::min(first + groups, problem.groups); ++group) {
      visit(group, row);
      row.first += pitch;
    }
  }
}

std::vector<float> Solution::scalars(std::string_view symbol, Cell cell) const {
  std::vector<float> values(run_.settings.problem.groups);
  for_each_group(symbol, cell, [&](int group, Row row) { row.read({&values[group], 1}); });
  return values;
}

std::vector<float> Solution::flux(Cell cell) const {
  const int moments = run_.settings.problem.moments();
  std::vector<float> values(static_cast<std::size_t>(run_.settings.problem.groups) * moments);
  for_each_group("flux", cell, [&](std::size_t group, Row row) {
    row.read(std::span(values).subspan(group * moments, moments));
  });
  return values;
}

/// A digest of the rows' digests, so that the whole flux is never copied.
std::string Solution::flux_digest() const {
  const Box cells = run_.settings.problem.cells();
  std::string row_digests;
  std::vector<float> row;
  cells.for_each([&](Cell cell) {
    const std::vector<float> values = flux(cell);
    row.insert(row.end(), values.begin(), values.end());
    if (cell.x == cells.width - 1) {
      row_digests += digest_of(std::as_bytes(std::span(row)));
      row.clear();
    }
  });
  return digest_of(std::as_bytes(std::span(row_digests)));
}

/// The file can take longer to write than the run does, so only the values are formatted for each
/// line, and straight into one buffer.
void Solution::write_flux_csv(std::ostream& out) const {
  constexpr std::size_t longest_line = 80;
  constexpr std::size_t buffer_bytes = std::size_t{1} << 18;
  // Nine digits tell any two FP32 numbers apart.
  constexpr int decimals = 8;
  const Problem& problem = run_.settings.problem;
  std::vector<std::string> labels;
  for (int group = 0; group < problem.groups; ++group) {
    for (int moment = 0; moment < problem.moments(); ++moment) {
      labels.push_back(fmt::format("{},{},", group, moment));
    }
  }

  out << "x,y,z,group,moment,value\n";
  std::vector<char> buffer(buffer_bytes + labels.size() * longest_line);
  char* end = buffer.data();
  const auto flush = [&] {
    out.write(buffer.data(), std::exchange(end, buffer.data()) - buffer.data());
  };
  problem.cells().for_each([&](Cell cell) {
    const std::string place = fmt::format("{},{},{},", cell.x, cell.y, cell.z);
    for (auto label = labels.begin(); const float value : flux(cell)) {
      char* const limit = end + longest_line;
      end = std::ranges::copy(place, end).out;
      end = std::ranges::copy(*label++, end).out;
      end = std::to_chars(end, limit, value, std::chars_format::scientific, decimals).ptr;
      *end++ = '\n';
    }
    if (end >= &buffer[buffer_bytes]) {
      flush();
    }
  });
  flush();
}

void Solution::write_steps_csv(std::ostream& out) const {
  const Problem& problem = run_.settings.problem;
  out << "step,time,outers,group_sweeps,converged\n";
  int step = 0;
  for (const Course& course : program_.steps(run_)) {
    out << fmt::format("{},{:.9g},{},{},{:d}\n", step + 1, problem.time->middle_of(step),
                       course.outers_as_snap_counts(problem.iterations), course.group_sweeps,
                       course.converged);
    ++step;
  }
}

Picture Solution::picture() const {
  const Problem& problem = run_.settings.problem;
  const int plane = problem.z.cells / 2;
  const auto scalar_flux = [*this, plane](Coord cell, std::size_t group) {
    float value = 0;
    row_of("flux", {cell.x, cell.y, plane}, static_cast<int>(group)).read({&value, 1});
    return value;
  };
  return {.title =
              problem.dimensions == 3 ? fmt::format("Scalar flux at z = {}", plane) : "Scalar flux",
          .cells = problem.footprint(),
          .frame_name = "group",
          .frames = static_cast<std::size_t>(problem.groups),
          .is_logarithmic = true,
          .value = scalar_flux};
}

/// A program may drop what leaves the mesh. But a sweep without fixup conserves particles, so the
/// leakage then is the part of the last sweep's source that did not collide.
Balance Solution::balance() const {
  const Problem& problem = run_.settings.problem;
  const Medium medium(problem, problem.cells());
  const std::optional<double> counted_leakage = program_.counted_leakage(run_);
  Balance sums{.leakage = counted_leakage.value_or(0)};
  problem.cells().for_each([&](Cell cell) {
    const std::size_t index = problem.cells().index_of(cell);
    const Material& material = medium.materials[medium.material_of[index]];
    const std::vector<float> fluxes = scalars("flux", cell);
    const std::vector<float> sources = scalars("source", cell);
    const double shape = problem.is_manufactured ? manufactured::shape_in(problem, cell).value : 0;
    for (int group = 0; group < problem.groups; ++group) {
      sums.source += medium.source_of[index];
      if (problem.is_manufactured) {
        sums.source +=
            shape * manufactured::isotropic_source(problem, material, group, problem.steps() - 1);
      }
      sums.absorption += material.absorption(group) * fluxes[group];
      if (!counted_leakage) {
        sums.leakage += sources[group] - material.total.in_group(group) * fluxes[group];
      }
    }
  });
  const double volume = problem.cell_volume();
  return {sums.source * volume, sums.absorption * volume, sums.leakage * volume};
}

double Solution::manufactured_error() const {
  const Problem& problem = run_.settings.problem;
  double largest = 0;
  problem.cells().for_each([&](Cell cell) {
    const double exact = manufactured::shape_in(problem, cell).value;
    const std::vector<float> fluxes = scalars("flux", cell);
    for (int group = 0; group < problem.groups; ++group) {
      const double scalar = fluxes[group] / manufactured::growth(problem, problem.steps() - 1);
      largest = std::max(largest, std::abs(scalar / manufactured::amplitude(group) - exact));
    }
  });
  return largest;
}

}  // namespace wse::snap
