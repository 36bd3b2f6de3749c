#include "programs/qcd/input/nersc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "models/support/spelling.hpp"

namespace wse::qcd {
namespace {

constexpr int most_header_lines = 10'000;

/// Takes a line off the front of the text.
std::string_view take_line(std::string_view& text) {
  std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return without_blanks(line);
}

bool says(std::string_view line, std::string_view word) {
  return line.size() == word.size() && lower_case(line) == word;
}

/// The sum of the data's 32-bit words.
std::uint32_t checksum_of(std::string_view data, std::endian byte_order) {
  std::uint32_t sum = 0;
  for (std::size_t at = 0; at < data.size(); at += sizeof sum) {
    sum += static_cast<std::uint32_t>(number_in(data.substr(at, sizeof sum), byte_order));
  }
  return sum;
}

class NerscReader {
 public:
  explicit NerscReader(const InputFile& file) : name_(file.name), data_(file.contents) {}

  GaugeFile run() {
    read_header();
    LinkFormat format = stated_format();
    check_size(data_, format, {name_});
    const std::optional<std::uint32_t> checksum = value_of("CHECKSUM", checksum_in);
    if (checksum) {
      // Codes disagree on the byte order of a bare IEEE32.
      if (!states_byte_order_ && checksum_of(data_, format.byte_order) != *checksum &&
          checksum_of(data_, std::endian::little) == *checksum) {
        format.byte_order = std::endian::little;
      }
      if (const std::uint32_t found = checksum_of(data_, format.byte_order); found != *checksum) {
        throw Refusal(find("CHECKSUM")->where,
                      fmt::format("the links are damaged: their checksum is {:08x}, not {:08x}",
                                  found, *checksum));
      }
    }
    return {decode_links(data_, format, {name_}), value_of("PLAQUETTE", real_in),
            value_of("LINK_TRACE", real_in), checksum.has_value()};
  }

 private:
  struct Entry {
    std::string_view value;
    SourceLocation where;
  };

  void read_header() {
    for (int number = 1; number <= most_header_lines && !data_.empty(); ++number) {
      const std::string_view line = take_line(data_);
      if (says(line, "end_header")) {
        return;
      }
      if (const std::size_t equals = line.find('='); equals != std::string_view::npos) {
        entries_.emplace(lower_case(without_blanks(line.substr(0, equals))),
                         Entry{without_blanks(line.substr(equals + 1)), {name_, number}});
      }
    }
    throw Refusal({name_}, fmt::format("the header has no END_HEADER in its first {} lines",
                                       most_header_lines));
  }

  /// Null if the key is absent.
  const Entry* find(std::string_view key) const {
    const auto [first, end] = entries_.equal_range(lower_case(key));
    for (auto other = first; other != end; ++other) {
      if (other->second.value != first->second.value) {
        throw Refusal(other->second.where, fmt::format("{} has another value in line {}", key,
                                                       first->second.where.line));
      }
    }
    return first != end ? &first->second : nullptr;
  }

  const Entry& require(std::string_view key) const {
    const Entry* entry = find(key);
    if (entry == nullptr) {
      throw Refusal({name_}, fmt::format("the header has no {}", key));
    }
    return *entry;
  }

  template <class Value>
  std::optional<Value> value_of(std::string_view key,
                                Value (*read)(std::string_view, std::string_view,
                                              const SourceLocation&)) const {
    const Entry* entry = find(key);
    return entry != nullptr ? std::optional(read(entry->value, key, entry->where)) : std::nullopt;
  }

  LinkFormat stated_format() {
    LinkFormat format;
    for (int mu = 0; mu < axes; ++mu) {
      const std::string key = fmt::format("DIMENSION_{}", mu + 1);
      format.lattice.extents[mu] = extent_in(require(key).value, key, require(key).where);
    }
    const Entry& type = require("DATATYPE");
    if (says(type.value, "4d_su3_gauge")) {
      format.rows = 2;
    } else if (!says(type.value, "4d_su3_gauge_3x3")) {
      throw Refusal(type.where, "DATATYPE must be 4D_SU3_GAUGE or 4D_SU3_GAUGE_3x3");
    }
    if (const Entry* reals = find("FLOATING_POINT")) {
      const std::string name = lower_case(reals->value);
      const std::string_view size = std::string_view(name).substr(0, 6);
      const std::string_view order = std::string_view(name).substr(size.size());
      if ((size != "ieee32" && size != "ieee64") ||
          (!order.empty() && order != "big" && order != "little")) {
        throw Refusal(reals->where,
                      "FLOATING_POINT must be IEEE32 or IEEE64, followed by BIG or LITTLE");
      }
      format.bytes_in_a_real = size == "ieee32" ? 4 : 8;
      format.byte_order = order == "little" ? std::endian::little : std::endian::big;
      states_byte_order_ = !order.empty();
    }
    return format;
  }

  std::string name_;
  /// What has not been read yet.
  std::string_view data_;
  /// By key, in lower case.
  std::multimap<std::string, Entry> entries_;
  bool states_byte_order_ = false;
};

}  // namespace

bool is_nersc(std::string_view contents) {
  constexpr std::size_t first_lines_bytes = 256;
  return lower_case(contents.substr(0, first_lines_bytes)).find("begin_header") !=
         std::string::npos;
}

GaugeFile read_nersc(const InputFile& file) {
  return NerscReader(file).run();
}

}  // namespace wse::qcd
