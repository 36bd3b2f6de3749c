#pragma once

#include <bit>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "models/support/refusal.hpp"
#include "programs/qcd/problem/gauge_field.hpp"

/// What the formats of gauge files share.
namespace wse::qcd {

/// How a file stores its links. They run by t, z, y, x, axis, row and column.
struct LinkFormat {
  Lattice lattice;
  /// With 2, the third follows from them.
  int rows = colours;
  int bytes_in_a_real = 4;
  std::endian byte_order = std::endian::big;

  std::size_t bytes_in_a_site() const;
};

/// A file's links, and what it says about them.
struct GaugeFile {
  GaugeField field;
  std::optional<double> stated_plaquette;
  std::optional<double> stated_link_trace;
  bool has_checksum = false;
};

/// The bytes as an unsigned number. There are at most eight.
std::uint64_t number_in(std::string_view bytes, std::endian byte_order);

/// The text as a number. `name` is what a refusal calls it.
double real_in(std::string_view text, std::string_view name, const SourceLocation& where);
std::uint32_t checksum_in(std::string_view text, std::string_view name,
                          const SourceLocation& where);
int extent_in(std::string_view text, std::string_view name, const SourceLocation& where);

/// Refuses data of another size than the format needs.
void check_size(std::string_view data, const LinkFormat& format, const SourceLocation& where);

/// For data of the right size. Refuses a link that is not unitary.
GaugeField decode_links(std::string_view data, const LinkFormat& format,
                        const SourceLocation& where);

}  // namespace wse::qcd
