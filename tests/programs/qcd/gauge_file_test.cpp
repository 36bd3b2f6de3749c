#include "programs/qcd/input/gauge_file.hpp"

#include <regex>

#include "tests/programs/qcd/gauge_writer.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/fixtures.hpp"

namespace wse::test {
namespace {

qcd::GaugeField written_links() {
  return qcd::random_links({{4, 2, 2, 2}}, 7);
}

double error_of_reading(const std::string& contents) {
  const qcd::GaugeField written = written_links();
  const qcd::GaugeField read = qcd::read_gauge_file({"g", contents}).field;
  BOOST_REQUIRE(read.lattice == written.lattice);
  double worst = 0;
  for (std::size_t number = 0; number < qcd::axes * read.lattice.sites(); ++number) {
    const qcd::Link a = read.link_at(number);
    const qcd::Link b = written.link_at(number);
    for (int entry = 0; entry < 9; ++entry) {
      worst = std::max(worst, std::abs(a[entry / 3][entry % 3] - b[entry / 3][entry % 3]));
    }
  }
  return worst;
}

std::string gauge_refusal(const std::string& contents) {
  return refusal_from([&] { qcd::read_gauge_file({"g", contents}); });
}

std::string with_header_changed(const std::string& file, const char* pattern, const char* text) {
  const std::size_t end = file.find("END_HEADER\n") + 11;
  return std::regex_replace(file.substr(0, end), std::regex(pattern), text) + file.substr(end);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gauge_files)

BOOST_AUTO_TEST_CASE(every_layout_of_either_format_gives_the_links_back) {
  for (const int bytes : {4, 8}) {
    const double rounding = bytes == 4 ? 2e-7 : 1e-15;
    BOOST_TEST(error_of_reading(ildg_file(written_links(), bytes)) < rounding);
    for (const int rows : {2, 3}) {
      for (const std::endian order : {std::endian::big, std::endian::little}) {
        const std::string file = nersc_file(written_links(), {{}, rows, bytes, order});
        BOOST_TEST(error_of_reading(file) < rounding);
        BOOST_TEST(error_of_reading(with_header_changed(file, "BIG|LITTLE", "")) < rounding);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(headers_are_read_as_they_are_found) {
  const std::string file = nersc_file(written_links());
  for (const auto& [pattern, text] : {std::pair{"\n", "\r\n"},
                                      {" = ", "=\t"},
                                      {"DIMENSION", "  dimension"},
                                      {"FLOATING_POINT.*\n", ""},
                                      {"BEGIN_HEADER", "\xef\xbb\xbf$&"},
                                      {"DATATYPE", "A = b=c\nA = d\n\nno key\n$&"}}) {
    BOOST_TEST_INFO_SCOPE(pattern);
    BOOST_TEST(error_of_reading(with_header_changed(file, pattern, text)) < 2e-7);
  }
}

BOOST_AUTO_TEST_CASE(damage_to_a_nersc_file_is_named) {
  const std::string file = nersc_file(written_links());
  const auto refusal = [&](const char* pattern, const char* text) {
    return gauge_refusal(with_header_changed(file, pattern, text));
  };
  BOOST_TEST(mentions(gauge_refusal(file.substr(0, file.size() - 4)), "is cut short: it has 9212"));
  BOOST_TEST(mentions(gauge_refusal(file + "\n"), "is too long"));
  BOOST_TEST(mentions(gauge_refusal(file.substr(0, 100)), "no END_HEADER"));
  BOOST_TEST(mentions(gauge_refusal("x,y\n"), "neither a NERSC file"));
  BOOST_TEST(mentions(refusal("CHECKSUM = .*", "CHECKSUM = 1"), "g:7: the links are damaged"));
  BOOST_TEST(mentions(refusal("PLAQUETTE = .*", "PLAQUETTE = 0.5"), "but the file says 0.5"));
  BOOST_TEST(mentions(refusal("LINK_TRACE = .*", "LINK_TRACE = 0.5"), "a link trace of"));
  BOOST_TEST(mentions(refusal("PLAQUETTE = .*", "PLAQUETTE = 0,5"), "g:8: PLAQUETTE is not a"));
  BOOST_TEST(mentions(refusal("_1 = 4", "_1 = 3"), "g:3: DIMENSION_1 must be an even number"));
  BOOST_TEST(mentions(refusal("DIMENSION_4.*\n", ""), "has no DIMENSION_4"));
  BOOST_TEST(mentions(refusal("CHECKSUM", "DIMENSION_1 = 2\n$&"), "another value in line 3"));
  BOOST_TEST(mentions(refusal("SU3", "SU2"), "g:2: DATATYPE must be"));
  BOOST_TEST(mentions(refusal("IEEE32", "VAX32"), "FLOATING_POINT must be"));
  // Swapping two extents keeps the size and the checksum.
  BOOST_TEST(mentions(refusal("_1 = 4\nDIMENSION_2 = 2", "_1 = 2\nDIMENSION_2 = 4"), "plaquette"));
  BOOST_TEST(mentions(refusal("CHECKSUM.*\n|BIG", ""), "accepted"));
  std::string unchecked = with_header_changed(file, "CHECKSUM.*\n", "");
  unchecked[unchecked.size() - 4] = '\x7f';
  BOOST_TEST(mentions(gauge_refusal(unchecked), "along t at site (3, 1, 1, 1) is not unitary"));
}

BOOST_AUTO_TEST_CASE(damage_to_an_ildg_file_is_named) {
  const std::string file = ildg_file(written_links());
  const auto refusal = [&](std::string_view from, std::string_view to) {
    return gauge_refusal(std::string(file).replace(file.find(from), to.size(), to));
  };
  std::string flipped = file;
  flipped[3003] ^= 1;
  BOOST_TEST(mentions(gauge_refusal(flipped), "the links are damaged: their checksum is"));
  BOOST_TEST(mentions(gauge_refusal(file.substr(0, 3000)), "is cut short in the record at byte"));
  BOOST_TEST(mentions(gauge_refusal(file + "more"), "no record starts at byte"));
  BOOST_TEST(mentions(refusal("ildg-format", "x"), "has no record ildg-format"));
  BOOST_TEST(mentions(refusal("su3", "su2"), "must be su3gauge"));
  BOOST_TEST(mentions(refusal(">32", ">64"), "is cut short"));
  BOOST_TEST(mentions(refusal("plaquette =", "plaquette = 0.9 "), "but the file says 0.9"));
}

BOOST_AUTO_TEST_CASE(a_changed_file_is_refused_or_still_gives_the_links) {
  Dice dice(1);
  int refused = 0;
  for (const std::string& file : {nersc_file(written_links()), ildg_file(written_links())}) {
    for (int round = 0; round < 300; ++round) {
      std::string changed = file;
      const auto at =
          static_cast<std::size_t>(dice.below(dice.chance(80) ? 600 : std::ssize(file)));
      changed.replace(at, dice.between(0, 2), dice.between(0, 2), static_cast<char>(dice.bits()));
      if (gauge_refusal(changed) == "accepted") {
        BOOST_TEST(error_of_reading(changed) < 2e-7);
      } else {
        ++refused;
      }
    }
  }
  BOOST_TEST(refused > 300);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
