#include "toolchain/assembler/assembler.hpp"

#include <array>
#include <bit>
#include <boost/test/unit_test.hpp>

#include "models/fabric/route.hpp"
#include "models/fabric/wavelet.hpp"
#include "models/isa/descriptor.hpp"
#include "platforms/config/chip_profile.hpp"
#include "tests/support/fixtures.hpp"
#include "toolchain/assembler/disassembler.hpp"

namespace wse::test {
namespace {

constexpr std::array<EmbeddedFile, 4> library_files{{
    {"lib/outer.s", ".include \"inner.s\"\n.include \"../top.s\"\n"},
    {"lib/inner.s", "clock r1\n"},
    {"top.s", "clock r2\n"},
    {"loop.s", ".include \"loop.s\"\n"},
}};

const Chip& assembler_chip() {
  static const Chip chip = builtin_chip("wse3");
  return chip;
}

std::shared_ptr<const Executable> assembled(const std::string& text, const Constants& given = {},
                                            const Chip& chip = assembler_chip()) {
  return assemble({"test.s", text}, chip, given, embedded_reader(library_files));
}

/// The instructions that the text assembles to, with " / " between them.
std::string code_of(const std::string& text, const Constants& given = {}) {
  const auto program = assembled(text, given);
  std::string code;
  for (Address address = 0; address < program->code_bytes; address += instruction_bytes) {
    code += address == 0 ? "" : " / ";
    code += disassemble(decode(program->memory.load(address, instruction_bytes)).value());
  }
  return code;
}

Word word_of(const std::string& expression) {
  const auto program = assembled("halt\n.array i32 v[1] = " + expression);
  return program->memory.load(program->symbols.at("v").address, word_bytes);
}

/// The descriptor called `it`, and the program that declares it.
std::pair<Descriptor, std::shared_ptr<const Executable>> descriptor_in(const std::string& text) {
  const auto program = assembled("dload d0, it\n" + text);
  const Address address = decode(program->memory.load(0, word_bytes)).value().operands[1];
  std::vector<Word> record(descriptor_words(program->memory.load(address, word_bytes)));
  program->memory.read(address, std::as_writable_bytes(std::span(record)));
  return {decode_descriptor(record).value(), program};
}

std::string mistake_in(const std::string& text, const Chip& chip = assembler_chip()) {
  return refusal_from([&] { assembled(text, {}, chip); });
}

std::string times(int count, std::string_view text) {
  std::string repeated;
  for (int i = 0; i < count; ++i) {
    repeated += text;
  }
  return repeated;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(assembler)

BOOST_AUTO_TEST_CASE(labels_reach_forward_and_back) {
  BOOST_TEST(code_of("top: beq r1, r2, end\njump top\nend:\nhalt") ==
             "beq r1, r2, 0x0008 / jump 0x0000 / halt");
  BOOST_TEST(code_of("a:\n.x: jump .x\nb:\n.x: jump .x") == "jump 0x0000 / jump 0x0004");
}

BOOST_AUTO_TEST_CASE(text_is_read_as_people_save_it) {
  const std::string clean = code_of(".reg n = r3\nfadd d1, d2, n\nhalt\n");
  BOOST_TEST(code_of("\xef\xbb\xbf.REG n = R3\r\n\r\n\tFAdd D1,d2 ,n ; \xc3\xa9\r\nHALT") == clean);
  BOOST_TEST(code_of(".reg n = r3\rfadd d1, d2,\xc2\xa0n\rhalt\r") == clean);
  BOOST_TEST(mentions(mistake_in("halt\r\n\r\nhlat"), "test.s:3:1:"));
}

BOOST_AUTO_TEST_CASE(expressions_follow_c) {
  BOOST_TEST(word_of("1 + 2 * 3 - 8 / 2 / 2") == 5U);
  BOOST_TEST(word_of("1 << 2 + 1 | 0x10 & 0b11000 ^ 1") == 25U);
  BOOST_TEST(word_of("-7 / 2 * 10 + -7 % 2") == static_cast<Word>(-31));
  BOOST_TEST(word_of("(1 < 2 == 1) + !5 + ~-3 + (2.5e-1 >= .25)") == 4U);
  BOOST_TEST(word_of("0 && 1 / 0 ? 1 / 0 : 1 || 1 / 0") == 1U);
  BOOST_TEST(word_of("max(3, min(7, 5))") == 5U);
  BOOST_TEST(word_of("f16(1.5)") == 0x3e00U);
}

BOOST_AUTO_TEST_CASE(builtins_give_the_words_that_the_hardware_reads) {
  using namespace control_word;
  BOOST_TEST(word_of("route(WEST, EAST | RAMP)") ==
             route_word({Port::west, {Port::east, Port::ramp}}));
  BOOST_TEST(word_of("commands(ADVANCE) ^ ADVANCE") == 0U);
  BOOST_TEST(word_of("commands(NO_COMMAND, RESET) | start_task(5, 9)") ==
             (with_command(SwitchCommand::reset, 1) | with_task(5, 9)));
}

BOOST_AUTO_TEST_CASE(li_takes_two_instructions_only_when_it_must) {
  BOOST_TEST(code_of("li r1, 524287\nli r1, 0xffffffff\nli r1, 0.0") ==
             "li r1, 524287 / li r1, -1 / li r1, 0");
  BOOST_TEST(code_of("li r1, -0.0") == "li r1, 0 / lui r1, 32768");
  BOOST_TEST(code_of("li r1, end << 20 | 7\nend: halt") == "li r1, 7 / lui r1, 128 / halt");
}

BOOST_AUTO_TEST_CASE(given_constants_override_defaults) {
  const std::string text = ".default N = 1\n.const M = N + 1\nli r1, M";
  BOOST_TEST(code_of(text) == "li r1, 2");
  BOOST_TEST(code_of(text, {{"N", 5}}) == "li r1, 6");
  BOOST_TEST(code_of(".default X = 0.5\nli r1, X", {{"X", 2}}) == code_of("li r1, 2.0"));
  BOOST_TEST(mentions(refusal_from([&] { assembled(text, {{"M", 1}}); }), "given from outside"));
}

BOOST_AUTO_TEST_CASE(macro_arguments_keep_their_value_and_their_scope) {
  BOOST_TEST(
      code_of(".macro twice to, x\nli to, x * 2\n.endmacro\ntwice r[1 + 1], 1 + max(1, 2)") ==
      "li r2, 6");
  BOOST_TEST(code_of(".macro m to\n.x: beq r0, r0, to\njump .x\n.endmacro\nm .x\nm .x\n.x: halt") ==
             "beq r0, r0, 0x0010 / jump 0x0000 / beq r0, r0, 0x0010 / jump 0x0008 / halt");
  BOOST_TEST(code_of(".macro trap\nhalt\n.endmacro\ntrap") == code_of("halt"));
  const std::string declaring = ".macro m name, length\n.walk name, 0, type=f32, length=length\n";
  BOOST_TEST(descriptor_in(declaring + ".endmacro\nm it, 7").first.length == 7);
}

BOOST_AUTO_TEST_CASE(loops_and_conditions_nest) {
  BOOST_TEST(code_of(".for I = 0, 3\n.for J = I, 2\n.const .K = 10 * I + J\n"
                     ".if J\nli r[I], .K\n.else\nhalt\n.endif\n.endfor\n.endfor") ==
             "halt / li r0, 1 / li r1, 11");
}

BOOST_AUTO_TEST_CASE(includes_are_relative_to_their_file) {
  BOOST_TEST(code_of(".include \"lib/outer.s\"") == "clock r1 / clock r2");
  BOOST_TEST(assembled(".include \"lib/outer.s\"")->lines[0].where.file == "lib/inner.s");
}

BOOST_AUTO_TEST_CASE(each_word_knows_its_line) {
  const auto program = assembled("\nx: li r1, 1.5 ; why\n.loc \"k.txt\", 40\nnext\n.loc\nhalt");
  BOOST_REQUIRE(program->lines.size() == 4);
  BOOST_TEST(to_string(program->lines[1].where) == "test.s:2");
  BOOST_TEST(program->lines[1].text == "li r1, 1.5");
  BOOST_TEST(to_string(program->lines[2].where) == "k.txt:40");
  BOOST_TEST(to_string(program->lines[3].where) == "test.s:6");
}

BOOST_AUTO_TEST_CASE(arrays_start_in_their_banks) {
  const auto program = assembled(
      "ld r1, b[1]\n.array i16 a[3] = -1, 2\n.array f32 b[2], bank=2 = 1, 0.5\n"
      ".array f16 c[1] = 1.5, bank=7");
  BOOST_TEST(program->symbols.at("a").address == 16U);
  BOOST_TEST(program->symbols.at("b").address == 36U);
  BOOST_TEST(program->used_bytes == 48U);
  BOOST_TEST(program->memory.load(16, 4) == 0x0002ffffU);
  BOOST_TEST(std::bit_cast<float>(program->memory.load(40, 4)) == 0.5F);
  BOOST_TEST(program->memory.load(46, 2) == 0x3e00U);
  BOOST_TEST(decode(program->memory.load(0, 4)).value().operands[1] == 40);
}

BOOST_AUTO_TEST_CASE(walks_are_packed_unless_given_strides) {
  const auto [packed, program] = descriptor_in(
      ".const AT = a[2]\n.walk it, AT, length=6, count=[2, 3], keep\n.array f16 a[9]");
  BOOST_TEST(packed.base == program->symbols.at("a").address + 4);
  BOOST_TEST((packed.length == 6 && packed.dimension_count == 2 && packed.keeps_place));
  BOOST_TEST((packed.dimensions[1] == Descriptor::Dimension{3, 4}));
  const Descriptor strided = descriptor_in(".walk it, 64, type=i32, length=5, stride=-2").first;
  BOOST_TEST((strided.dimensions[0] == Descriptor::Dimension{5, -8}));
}

BOOST_AUTO_TEST_CASE(fifos_and_sockets_are_described) {
  const Descriptor fifo = descriptor_in(".array i16 a[5]\n.fifo it, a, on_push=9").first;
  BOOST_TEST((fifo.dimensions[0] == Descriptor::Dimension{5, 2}));
  BOOST_TEST((fifo.push_task == 9 && !fifo.pop_task));
  const auto [send, program] =
      descriptor_in(".output a\n.output b, queue=0\n.input c\n.send it, a, advance, index=3");
  BOOST_TEST((send.queue == 1 && send.advances_switch && send.index == 3));
  BOOST_TEST((program->sockets.at("c").is_input && program->sockets.at("c").queue == 0));
}

BOOST_AUTO_TEST_CASE(mistakes_are_refused_with_place_and_cause) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"  fmca r1", "test.s:1:3: unknown instruction 'fmca'; did you mean 'fmac'?"},
      {".aray f32 a[1]", "unknown directive '.aray'; did you mean '.array'?"},
      {"start: jump strat", "1:13: unknown name 'strat'; did you mean 'start'?"},
      {".reg flux = r1\nclock flx", "2:7: unknown register 'flx'; did you mean 'flux'?"},
      {".walk w, 0, lenght=1", "did you mean 'length'?"},
      {"add r1, r2", "'add' takes 3 operands: add result, source, source"},
      {"halt r1", "expected the end of the line, found 'r1'"},
      {"add r1, r2, 3", "1:13: expected a register, found '3'"},
      {"clock d1", "'d1' is a descriptor register"},
      {"drewind r1", "expected a descriptor register"},
      {"clock r16", "there is no r16"},
      {"addi r1, r1, 32768", "must be from -32768 to 32767, not 32768"},
      {"ldx r1, r1, 2", "must be a multiple of 4"},
      {"jump 1.5", "expected an integer"},
      {"li r1, 1 << 32", "does not fit 32 bits"},
      {"li r1, 1 % 0", "1:10: division by zero"},
      {"li r1, 1 << 62 << 1", "does not fit 64 bits"},
      {"li r1, 12ab", "'12ab' is not a number"},
      {"halt # no", "a comment starts with ';'"},
      {"a: halt\na: halt", "2:1: 'a' is already defined at test.s:1:1"},
      {"halt\n.const A = B\n.const B = A", "defined in terms of itself"},
      {"a: halt\n.if a\n.endif", "has no value until the program is laid out"},
      {".if 1\nhalt", "1:1: this '.if' has no '.endif'"},
      {".for I = 0, 1\n.endif", "expected '.endfor' for line 1"},
      {".macro m a\n.endmacro\nm", "takes 1 argument, not 0"},
      {".macro m\nclock x\n.endmacro\n m",
       "2:7: unknown register 'x'\n  in macro 'm', used at test.s:4:2"},
      {"halt\n.array i16 a[1] = 1, 2", "too many values"},
      {"halt\n.array i16 a[1] = 0.5", "0.5 does not fit i16"},
      {"halt\n.array f32 a[1], bank=1", "even bank"},
      {"ld r1, a[3]\n.array f32 a[2]", "an index of 'a' must be from 0 to 2"},
      {"halt\n.walk w, 0", "needs a 'type='"},
      {"halt\n.walk w, 0, endless, length=2", "has no length"},
      {"halt\n.walk w, 0, count=[1, 2], stride=1", "as many strides as counts"},
      {"halt\n.input a\n.send s, a", "expected the name of an '.output'"},
      {"halt\n.input a, queue=1\n.input b, queue=1", "queue 1 is taken by 'a'"},
      {".include \"none.s\"", "1:10: there is no built-in file 'none.s'"},
      {".error \"N is odd\"", "N is odd"},
      {"; nothing", "no instructions"},
  };
  for (const auto& [text, message] : mistakes) {
    BOOST_TEST(mentions(mistake_in(text), message));
  }
}

BOOST_AUTO_TEST_CASE(what_the_chip_lacks_is_refused) {
  Chip small = assembler_chip();
  small.descriptor_registers = 8;
  small.microthreads = 2;
  BOOST_TEST(mistake_in("drewind d7\njoin 1\nroute 23, 3, r1", small) == "accepted");
  BOOST_TEST(mentions(mistake_in("drewind d8", small), "has 8 descriptor registers"));
  BOOST_TEST(mentions(mistake_in("join 2", small), "microthread must be from 0 to 1"));
  BOOST_TEST(mentions(mistake_in("route 24, 0, r1"), "color must be from 0 to 23"));

  std::string inputs = "halt\n";
  for (const char name : std::string("abcdefgh")) {
    inputs += std::string(".input ") + name + "\n";
  }
  BOOST_TEST(mistake_in(inputs) == "accepted");
  BOOST_TEST(mistake_in(inputs + ".input i") ==
             "test.s:10:8: too many input queues: 9 needed, 8 available; "
             "used by a, b, c, d, e, f, g, h, i");
}

BOOST_AUTO_TEST_CASE(too_much_memory_is_refused_with_the_largest_use_first) {
  BOOST_TEST(mistake_in("halt\n.array f32 a[4]\n.array f32 b[12280]") == "accepted");
  BOOST_TEST(mistake_in("halt\n.array f32 a[4]\n.array f32 b[12281]") ==
             "test.s:3:12: too many bytes of a PE's memory: 49156 needed, 49152 available; "
             "used by b (49124), a (16), descriptors and padding (12), code (4)");
  BOOST_TEST(mentions(mistake_in("halt\n.array f32 a[1 << 30]"), "a (4294967296)"));

  std::string arrays = "halt\n";
  for (const char name : std::string("abcdefgh")) {
    arrays += std::string(".array f32 ") + name + "[2000]\n";
  }
  BOOST_TEST(mentions(mistake_in(arrays), "e (8000), f (8000) and "));
}

BOOST_AUTO_TEST_CASE(two_fabric_inputs_need_a_chip_that_allows_them) {
  const std::string loads =
      ".input a\n.input b\n.receive x, a\n.receive y, b\n.walk w, 0, type=f32\n"
      "dload d0, x\ndload d1, y\n";
  BOOST_TEST(mentions(mistake_in(loads + "fadd r1, d0, d1"), "8:1: this instruction has 2 fabric"));
  BOOST_TEST(mistake_in(loads + "fadd r1, d0, d1", builtin_chip("wse2")) == "accepted");
  BOOST_TEST(mistake_in(loads + "fmul r1, d0, d0") == "accepted");
  BOOST_TEST(mistake_in(loads + "dload d1, w\nfadd r1, d0, d1") == "accepted");
}

BOOST_AUTO_TEST_CASE(a_pass_needs_a_parameter_an_array_and_a_call) {
  const auto mistake = [](const std::string& lines) {
    return mistake_in(".array f32 a[4]\n.parameter row\nf: halt\n" + lines);
  };
  BOOST_TEST(mistake(".pass row, a\ncall r15, f\n.bounds row\nldx r1, r0, 0") == "accepted");
  BOOST_TEST(mentions(mistake(".pass row, a\nhalt"), "a call must follow"));
  BOOST_TEST(mentions(mistake(".pass row, a"), "a call must follow"));
  BOOST_TEST(mentions(mistake(".pass a, a\ncall r15, f"), "'a' is not a parameter"));
  BOOST_TEST(mentions(mistake(".pass row, f\ncall r15, f"), "'f' is not an array"));
  BOOST_TEST(mentions(mistake("li r1, row"), "'row' is a parameter, which has no value"));
}

BOOST_AUTO_TEST_CASE(input_past_a_limit_is_refused) {
  BOOST_TEST(mentions(mistake_in(".include \"loop.s\""), "nest more than 32 deep"));
  BOOST_TEST(mentions(mistake_in(".macro m\nm\n.endmacro\nm"), "nest more than 32 deep"));
  BOOST_TEST(mentions(mistake_in(times(10000, ".if 1\n")), "nest more than 32 deep"));
  BOOST_TEST(mentions(mistake_in("li r1, " + times(10000, "(")), "nests more than 200 deep"));
  BOOST_TEST(mentions(mistake_in("li r1, 1" + times(10000, "+1")), "nests more than 200 deep"));
  BOOST_TEST(mentions(mistake_in(".for I = 0, 1 << 60\n.endfor"), "expands to more than"));
  BOOST_TEST(mentions(mistake_in(".macro m a\nm a+a+a\n.endmacro\nm 1"), "expands to more than"));
  BOOST_TEST(mentions(mistake_in(std::string((4 << 20) + 1, ' ')), "limit of 4 MiB"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
