// What traces know of counters and spilled words decides which path a program takes.

#include <fmt/core.h>

#include <boost/test/unit_test.hpp>

#include "tests/models/engines/two_pes.hpp"

namespace wse::test {
namespace {

BOOST_AUTO_TEST_SUITE(known_values)

BOOST_AUTO_TEST_CASE(the_ways_of_a_spilled_address_do_not_multiply_with_those_of_a_later_guard) {
  const std::string east = R"(
    .array i32 table[16]
    .array i32 spilled[2]
            li r5, 700
            li r6, 60
    round:  ld r1, spilled[0]
            addi r1, r1, 28
            and r3, r1, r6
            st r1, spilled[0]
            st r3, spilled[1]
            li r7, 4
            sar r2, r1, r7
            and r2, r2, r6
            ld r1, spilled[1]
            ldx r3, r1, table
            ld r1, spilled[1]
            beq r1, r0, skip
            ldx r4, r2, table
    skip:   djnz r5, round
            halt)";
  const Image image = pair_of("halt", east);
  expect_agreement(image, Ending::finished);
  BOOST_TEST(run_on_fast_engine(image, {}).paths->share_of(Path::interpreted) == 0);
}

BOOST_AUTO_TEST_CASE(spilled_counters_and_return_addresses_keep_values_deferred) {
  const std::string east = R"(
    .array i32 saved[2]
            li r1, 4000
    round:  st r1, saved[0]
            call r15, work
            ld r1, saved[0]
            djnz r1, round
            halt
    work:   st r15, saved[1]
            ld r15, saved[1]
            return r15)";
  const Image image = pair_of("halt", east);
  BOOST_TEST(run_on_fast_engine(image, {}).paths->share_of(Path::eager) == 0);
}

BOOST_AUTO_TEST_CASE(counters_of_a_loop_with_a_microthread_keep_values_deferred) {
  const std::string west = R"(
    .send tx, out, length=300
            dload d0, tx
            mov d0, r1
            halt)";
  const std::string east = R"(
    .array i32 got[2]
    .array i32 saved[1]
    .walk to_got, got, length=2
    .receive rx, in, length=2
            dload d0, to_got
            dload d1, rx
            li r1, 150
            li r4, 7
    round:  async 0, HIGH
            mov d0, d1
            and r3, r2, r4
            bne r3, r0, skip
            addi r6, r6, 1
    skip:   addi r2, r2, 1
            div r7, r6, r2
            st r1, saved[0]
            join 0
            ld r1, saved[0]
            djnz r1, round
            halt)";
  const Image image = pair_of(west, east);
  expect_agreement(image, Ending::finished);
  BOOST_TEST(run_on_fast_engine(image, {}).paths->share_of(Path::eager) == 0);
}

BOOST_AUTO_TEST_CASE(a_counter_that_bounds_an_inner_loop_stays_known) {
  const std::string west = R"(
    .array i32 word[1]
    .walk from_word, word
    .send tx, out
            dload d0, tx
            dload d1, from_word
            li r3, 200
    outer:  async 0, HIGH
            mov d0, d1
            li r2, 0
    inner:  addi r2, r2, 1
            blt r2, r1, inner
            join 0
            addi r1, r1, 1
            bne r1, r3, outer
            halt)";
  const Image image = pair_of(west, ".receive rx, in, length=200\ndload d0, rx\nmov r1, d0\nhalt");
  const Outcome outcome = run_on_fast_engine(image, {});
  BOOST_TEST((outcome.ending == Ending::finished));
  BOOST_TEST(outcome.paths->share_of(Path::interpreted) == 0);
}

BOOST_AUTO_TEST_CASE(a_known_word_is_forgotten_when_anything_overwrites_it) {
  for (const char* writer : {"st16 r2, word + 2", "mov d0, r2", "stx r2, r3, word",
                             "async 0, HIGH\nmov d0, d1\njoin 0"}) {
    BOOST_TEST_INFO_SCOPE(writer);
    const std::string east = fmt::format(R"(
      .array i32 word[2] = 0, 7
      .walk to_word, word
      .receive rx, in
            dload d0, to_word
            dload d1, rx
            ld r2, word[1]
            st r1, word
            {}
            ld r1, word
            bne r1, r0, changed
            trap
      changed: halt)",
                                         writer);
    expect_agreement(pair_of(".send tx, out\ndload d0, tx\nli r1, 7\nmov d0, r1\nhalt", east),
                     Ending::finished);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace wse::test
