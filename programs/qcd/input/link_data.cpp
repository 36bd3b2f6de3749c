#include "programs/qcd/input/link_data.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <utility>

namespace wse::qcd {
namespace {

/// Far more than FP32's rounding leaves, after any number of updates.
constexpr double most_unitarity_error = 1e-3;

template <class Number, class... Base>
std::optional<Number> parsed(std::string_view text, Base... base) {
  Number value{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value, base...);
  return error == std::errc{} && stop == end ? std::optional(value) : std::nullopt;
}

double take_real(std::string_view& data, const LinkFormat& format) {
  const std::uint64_t bits = number_in(data.substr(0, format.bytes_in_a_real), format.byte_order);
  data.remove_prefix(format.bytes_in_a_real);
  return format.bytes_in_a_real == sizeof(double)
             ? std::bit_cast<double>(bits)
             : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

}  // namespace

std::size_t LinkFormat::bytes_in_a_site() const {
  return std::size_t{2} * axes * rows * colours * bytes_in_a_real;
}

std::uint64_t number_in(std::string_view bytes, std::endian byte_order) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const char byte = bytes[byte_order == std::endian::big ? i : bytes.size() - 1 - i];
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return number;
}

double real_in(std::string_view text, std::string_view name, const SourceLocation& where) {
  const std::optional<double> value = parsed<double>(text.substr(text.starts_with('+') ? 1 : 0));
  if (!value || !std::isfinite(*value)) {
    throw Refusal(where, fmt::format("{} is not a number", name));
  }
  return *value;
}

std::uint32_t checksum_in(std::string_view text, std::string_view name,
                          const SourceLocation& where) {
  const bool has_prefix = text.starts_with("0x") || text.starts_with("0X");
  const auto value = parsed<std::uint32_t>(text.substr(has_prefix ? 2 : 0), 16);
  if (!value) {
    throw Refusal(where, fmt::format("{} is not a hexadecimal number of 32 bits", name));
  }
  return *value;
}

int extent_in(std::string_view text, std::string_view name, const SourceLocation& where) {
  const std::optional<int> value = parsed<int>(text);
  if (!value || *value < 2 || *value > longest_extent || *value % 2 != 0) {
    throw Refusal(where,
                  fmt::format("{} must be an even number from 2 to {}", name, longest_extent));
  }
  return *value;
}

void check_size(std::string_view data, const LinkFormat& format, const SourceLocation& where) {
  const std::size_t needed = format.lattice.sites() * format.bytes_in_a_site();
  if (data.size() != needed) {
    throw Refusal(where, fmt::format("the file {}: it has {} bytes of links, but {} sites with {} "
                                     "rows in FP{} take {}",
                                     data.size() < needed ? "is cut short" : "is too long",
                                     data.size(), to_string(format.lattice), format.rows,
                                     8 * format.bytes_in_a_real, needed));
  }
}

GaugeField decode_links(std::string_view data, const LinkFormat& format,
                        const SourceLocation& where) {
  std::vector<Link> links(axes * format.lattice.sites());
  for (std::size_t number = 0; number < links.size(); ++number) {
    Link& link = links[number];
    for (int row = 0; row < format.rows; ++row) {
      for (Complex& entry : link[row]) {
        entry = {take_real(data, format), take_real(data, format)};
      }
    }
    if (format.rows < colours) {
      link[2] = third_row(link[0], link[1]);
    }
    if (unitarity_error(link) > most_unitarity_error) {
      throw Refusal(where, fmt::format("the link along {} at site ({}) is not unitary, so the file "
                                       "is damaged or not in the format that it states",
                                       "xyzt"[number % axes],
                                       fmt::join(format.lattice.site_at(number / axes), ", ")));
    }
  }
  return stored_links(format.lattice, std::move(links));
}

}  // namespace wse::qcd
