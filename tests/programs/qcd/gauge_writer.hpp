#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>

#include "programs/qcd/input/link_data.hpp"

/// Makes gauge fields and their files.
namespace wse::test {

/// Turns each site's colours by `random_link(seed, site)`.
inline qcd::GaugeField gauge_transformed(const qcd::GaugeField& field, std::uint64_t seed) {
  using qcd::operator*;
  return {field.lattice, [=](std::size_t number) {
            const qcd::Lattice& lattice = field.lattice;
            const std::size_t from = number / qcd::axes;
            const auto mu = static_cast<int>(number % qcd::axes);
            const std::size_t to =
                lattice.number_of(lattice.neighbour(lattice.site_at(from), mu, 1));
            return qcd::random_link(seed, from) * field.link_at(number) *
                   qcd::adjoint(qcd::random_link(seed, to));
          }};
}

inline std::string bytes_of(std::uint64_t number, int size, std::endian order) {
  std::string bytes;
  for (int i = 0; i < size; ++i) {
    bytes += static_cast<char>(number >> (8 * i));
  }
  if (order == std::endian::big) {
    std::ranges::reverse(bytes);
  }
  return bytes;
}

inline std::string link_data(const qcd::GaugeField& field, const qcd::LinkFormat& format) {
  std::string data;
  for (std::size_t number = 0; number < qcd::axes * field.lattice.sites(); ++number) {
    const qcd::Link link = field.link_at(number);
    for (int entry = 0; entry < format.rows * qcd::colours; ++entry) {
      const qcd::Complex value = link[entry / qcd::colours][entry % qcd::colours];
      for (const double part : {value.real(), value.imag()}) {
        const std::uint64_t bits = format.bytes_in_a_real == 8
                                       ? std::bit_cast<std::uint64_t>(part)
                                       : std::bit_cast<std::uint32_t>(static_cast<float>(part));
        data += bytes_of(bits, format.bytes_in_a_real, format.byte_order);
      }
    }
  }
  return data;
}

inline std::string nersc_file(const qcd::GaugeField& field, const qcd::LinkFormat& format = {}) {
  const std::string data = link_data(field, format);
  std::uint32_t checksum = 0;
  for (std::size_t at = 0; at < data.size(); ++at) {
    const std::size_t place = format.byte_order == std::endian::big ? 3 - at % 4 : at % 4;
    checksum += std::uint32_t{static_cast<unsigned char>(data[at])} << (8 * place);
  }
  const auto [lx, ly, lz, lt] = field.lattice.extents;
  return fmt::format(
             "BEGIN_HEADER\nDATATYPE = 4D_SU3_GAUGE{}\nDIMENSION_1 = {}\nDIMENSION_2 = {}\n"
             "DIMENSION_3 = {}\nDIMENSION_4 = {}\nCHECKSUM = {:x}\nPLAQUETTE = {:.10f}\n"
             "LINK_TRACE = {:.10f}\nFLOATING_POINT = IEEE{}{}\nEND_HEADER\n",
             format.rows == 3 ? "_3x3" : "", lx, ly, lz, lt, checksum, plaquette(field),
             link_trace(field), 8 * format.bytes_in_a_real,
             format.byte_order == std::endian::big ? "BIG" : "LITTLE") +
         data;
}

inline std::string lime_record(std::string type, const std::string& data) {
  type.resize(128);
  return bytes_of(0x456789ab00010000, 8, std::endian::big) +
         bytes_of(data.size(), 8, std::endian::big) + type + data +
         std::string((8 - data.size() % 8) % 8, '\0');
}

inline std::string ildg_file(const qcd::GaugeField& field, int bytes_in_a_real = 4) {
  const qcd::LinkFormat format{.bytes_in_a_real = bytes_in_a_real};
  const std::string data = link_data(field, format);
  std::uint32_t sum_a = 0;
  std::uint32_t sum_b = 0;
  for (std::size_t site = 0; site < field.lattice.sites(); ++site) {
    boost::crc_32_type crc;
    crc.process_bytes(&data[site * format.bytes_in_a_site()], format.bytes_in_a_site());
    sum_a ^= std::rotl<std::uint32_t>(crc.checksum(), static_cast<int>(site % 29));
    sum_b ^= std::rotl<std::uint32_t>(crc.checksum(), static_cast<int>(site % 31));
  }
  const auto [lx, ly, lz, lt] = field.lattice.extents;
  return lime_record("xlf-info", fmt::format(" plaquette = {:.8f}\n", plaquette(field))) +
         lime_record("ildg-format",
                     fmt::format("<ildgFormat><field> su3gauge </field><precision>{}</precision>\n"
                                 "<lx>{}</lx><ly>{}</ly><lz>{}</lz><lt>{}</lt></ildgFormat>",
                                 8 * bytes_in_a_real, lx, ly, lz, lt)) +
         lime_record("ildg-binary-data", data) +
         lime_record("scidac-checksum",
                     fmt::format("<suma>{:x}</suma><sumb>{:x}</sumb>", sum_a, sum_b));
}

}  // namespace wse::test
