#include "programs/qcd/input/ildg.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/crc.hpp>
#include <map>

namespace wse::qcd {
namespace {

constexpr std::string_view lime_magic = "\x45\x67\x89\xab";
constexpr std::size_t lime_header_bytes = 144;
constexpr std::size_t lime_length_at = 8;
constexpr std::size_t lime_type_at = 16;
constexpr std::size_t lime_alignment = 8;
constexpr std::string_view white_space = " \t\r\n";

/// The first record of each type.
using Records = std::map<std::string_view, std::string_view>;

Records records_of(std::string_view contents, const SourceLocation& where) {
  Records records;
  for (std::size_t at = 0; at < contents.size();) {
    const std::string_view header = contents.substr(at, lime_header_bytes);
    if (!header.starts_with(lime_magic.substr(0, header.size()))) {
      throw Refusal(where, fmt::format("the file is damaged: no record starts at byte {}", at));
    }
    const std::string_view rest = contents.substr(at + header.size());
    const std::uint64_t length =
        header.size() == lime_header_bytes
            ? number_in(header.substr(lime_length_at, sizeof length), std::endian::big)
            : rest.size() + 1;
    if (length > rest.size()) {
      throw Refusal(where, fmt::format("the file is cut short in the record at byte {}", at));
    }
    const std::string_view type = header.substr(lime_type_at);
    records.try_emplace(type.substr(0, type.find('\0')), rest.substr(0, length));
    at += lime_header_bytes + (length + lime_alignment - 1) / lime_alignment * lime_alignment;
  }
  return records;
}

/// The word after the first `label`. Empty if there is none.
std::string_view word_after(std::string_view text, std::string_view label) {
  const std::size_t at = text.find(label);
  if (at == std::string_view::npos) {
    return {};
  }
  text.remove_prefix(std::min(text.find_first_not_of(white_space, at + label.size()), text.size()));
  return text.substr(0, std::min(text.find_first_of(white_space), text.find('<')));
}

LinkFormat format_in(std::string_view xml, const SourceLocation& where) {
  if (word_after(xml, "<field>") != "su3gauge") {
    throw Refusal(where, "the <field> of the record ildg-format must be su3gauge");
  }
  const std::string_view precision = word_after(xml, "<precision>");
  if (precision != "32" && precision != "64") {
    throw Refusal(where, "the <precision> of the record ildg-format must be 32 or 64");
  }
  LinkFormat format{.rows = word_after(xml, "<rows>") == "2" ? 2 : colours,
                    .bytes_in_a_real = precision == "32" ? 4 : 8};
  for (int mu = 0; mu < axes; ++mu) {
    const std::string tag = fmt::format("<l{}>", "xyzt"[mu]);
    format.lattice.extents[mu] = extent_in(word_after(xml, tag), tag, where);
  }
  return format;
}

/// Each site's CRC-32, rotated by its number modulo 29 for the first sum and 31 for the second.
void verify_checksum(std::string_view xml, std::string_view data, std::size_t bytes_in_a_site,
                     const SourceLocation& where) {
  std::array<std::uint32_t, 2> found{};
  for (std::size_t site = 0; site < data.size() / bytes_in_a_site; ++site) {
    boost::crc_32_type crc;
    crc.process_bytes(&data[site * bytes_in_a_site], bytes_in_a_site);
    const auto bits = static_cast<std::uint32_t>(crc.checksum());
    found[0] ^= std::rotl(bits, static_cast<int>(site % 29));
    found[1] ^= std::rotl(bits, static_cast<int>(site % 31));
  }
  const std::array stated{checksum_in(word_after(xml, "<suma>"), "<suma>", where),
                          checksum_in(word_after(xml, "<sumb>"), "<sumb>", where)};
  if (found != stated) {
    throw Refusal(where, fmt::format("the links are damaged: their checksum is {:08x} {:08x}, not "
                                     "{:08x} {:08x}",
                                     found[0], found[1], stated[0], stated[1]));
  }
}

}  // namespace

bool is_ildg(std::string_view contents) {
  return contents.starts_with(lime_magic);
}

GaugeFile read_ildg(const InputFile& file) {
  const SourceLocation where{file.name};
  Records records = records_of(file.contents, where);
  for (const std::string_view type : {"ildg-format", "ildg-binary-data"}) {
    if (!records.contains(type)) {
      throw Refusal(where, fmt::format("the file has no record {}", type));
    }
  }
  const LinkFormat format = format_in(records["ildg-format"], where);
  const std::string_view data = records["ildg-binary-data"];
  check_size(data, format, where);
  const bool has_checksum = records.contains("scidac-checksum");
  if (has_checksum) {
    verify_checksum(records["scidac-checksum"], data, format.bytes_in_a_site(), where);
  }
  GaugeFile result{.field = decode_links(data, format, where), .has_checksum = has_checksum};
  // The format has no place for the plaquette, but tmLQCD's files give it in a record of their own.
  if (const std::string_view text = word_after(records["xlf-info"], "plaquette ="); !text.empty()) {
    result.stated_plaquette = real_in(text, "the plaquette of the record xlf-info", where);
  }
  return result;
}

}  // namespace wse::qcd
