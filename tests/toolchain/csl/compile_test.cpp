#include <boost/test/unit_test.hpp>

#include "tests/toolchain/csl/csl_run.hpp"

namespace wse::test {
namespace {

struct Mistake {
  std::string declarations;
  std::string body;
  std::string_view message;
};

void check_refused(const std::vector<Mistake>& mistakes) {
  for (const auto& [declarations, body, message] : mistakes) {
    const std::string refusal =
        refusal_of(request_for(Files{{"pe.csl", with_main_task(declarations, body)}}));
    BOOST_TEST((refusal.starts_with("pe.csl:1:") && refusal.find(message) != std::string::npos),
               declarations << body << " gave: " << refusal);
  }
}

int instructions_named(const csl::Compilation& compilation, std::string_view mnemonic) {
  return static_cast<int>(std::ranges::count_if(
      compilation.image.tiles[0].executable->lines,
      [&](const SourceLine& line) { return line.text.starts_with(std::string(mnemonic) + " "); }));
}

const std::string a_dsd =
    "var a: [4]f32; const d = @get_dsd(mem1d_dsd, .{ .base_address = &a, .extent = 4 });";

}  // namespace

BOOST_AUTO_TEST_SUITE(csl_compiler)

BOOST_AUTO_TEST_CASE(mistakes_of_syntax_are_refused) {
  check_refused({{"const x = 1 const", "", "expected ';', found 'const'"},
                 {"const x = \"open;", "", "never closed"},
                 {"const x = 12ab;", "", "'12ab' is not a number"},
                 {"const x = 1; var x = 2;", "", "'x' is declared twice"},
                 {"", "const x = .{ .a = 1, 2 };", "either all the fields"},
                 {"", "const x = " + std::string(300, '(') + "1;", "may be nested 256 deep"}});
}

BOOST_AUTO_TEST_CASE(mistakes_of_type_are_refused) {
  check_refused({{"var count: i16;", "cuont = 1;", "unknown name 'cuont'; did you mean 'count'?"},
                 {"", "const x: i16 = 40000;", "40000 does not fit 'i16'"},
                 {"var a: i16; var b: u16;", "a += b;", "expected type 'i16', found 'u16'"},
                 {"var a: i16; var b: f32;", "b = a;", "expected type 'f32', found 'i16'"},
                 {"var a: i16;", "if (a) {}", "expected type 'bool'"},
                 {"const a = [2]i16{ 1, 2 };", "a[0] = 3;", "cannot assign to 'a'"},
                 {"const a: i16 = 1;", "const p: *i16 = &a;", "found '*const i16'"},
                 {"var a: [2]i16;", "a[2] = 3;", "must be from 0 to 1, not 2"},
                 {"var a: [2, 2]i16;", "a[0] = 3;", "takes 2 indices, not 1"},
                 {"", "const a = [2]i16{ 1 };", "needs 2 values, not 1"},
                 {"const S = struct { x: i16, y: i16 };", "_ = S{ .x = 1 };", "'y' is missing"},
                 {"", "var x = 1;", "must be 'const' or 'comptime var'"},
                 {"var a: i16;", "switch (a) { 1 => {} }", "a branch for every value"},
                 {"fn f(x: i16) void {}", "f();", "'f' takes 1 argument, not 0"},
                 {"var a: bool; fn f() i16 { if (a) return 1; }", "_ = f();", "without returning"},
                 {"extern var x: i16;", "x = 1;", "needs one 'export' of 'x'"},
                 {"export var x: i16; extern var y: u16 linkname(\"x\");", "y = 1;",
                  "exported with type 'i16'"},
                 {"", "break;", "not inside a loop"},
                 {a_dsd, "@fmovs(d, d, .{ .asinc = true });", "did you mean 'async'?"},
                 {a_dsd, "@fmovs(1.0, d);", "takes a vector to write"},
                 {"", "_ = @get_color(24);", "must be from 0 to 23, not 24"},
                 {"", "@set_rectangle(1, 1);", "only in the layout block"}});
}

BOOST_AUTO_TEST_CASE(mistakes_of_comptime_are_refused) {
  check_refused(
      {{"const a = b; const b = a;", "_ = a;", "'a' depends on itself"},
       {"param n: u16;", "_ = n;", "the param 'n' has been given no value"},
       {"var a: i16;", "_ = comptime a;", "'a' is not known at compile time"},
       {"var a: i16; comptime { a = 1; }", "", "cannot assign to 'a' at compile time"},
       {"var a: bool;", "comptime var n = 0; if (a) n = 1;", "cannot depend on a run-time"},
       {"var a: bool;", "const x = if (a) 1 else 2;", "cannot depend on a run-time"},
       {"", "_ = 1 / 0;", "division by zero"},
       {"", "@comptime_assert(1 > 2, \"too small\");", "too small"},
       {"var a: [9]i16;", "_ = |i|{3} -> a[i * i];", "must be affine"},
       {"fn f(n: u16) u16 { return f(n); }", "_ = comptime f(1);", "may be nested 1000 deep"},
       {"", "_ = (1 << 4000) * (1 << 4000);", "at most 4096 bits"},
       {"var a: [20000]f32;", "a[0] = 1.0;", "bytes of a PE's memory"}});
}

BOOST_AUTO_TEST_CASE(what_is_not_supported_is_refused_by_name) {
  check_refused(
      {{"const U = extern union { i: i16 };", "", "'union' is not supported"},
       {"var x: u3;", "x = 1;", "the type 'u3' is not supported"},
       {"const c = @import_module(\"<tile_config>\");", "c.filters.set_counter(1, 0);",
        "must come from '@get_filter_id'"},
       {"var a: [4]i16; const f = @allocate_fifo(a, .{ .full_action = .{ .suspend = true } });",
        "@mov16(f, 1);", "only in asynchronous operations"},
       {"", "asm(\"nop\");", "'asm' is not supported"},
       {"var n: u16;", "@popcnt(&n, 3, .{ .async = true });", "options for @popcnt are not"},
       {"", "const x: bf16 = 1.0;", "'bf16' are not supported"},
       {"comptime { @rpc(1); }", "", "before SDK 1.1"},
       {"const m = @import_module(\"<message_passing>\");", "",
        "<message_passing> is not supported"},
       {"", "_ = @get_dsd(fabout_dsd, .{ .zero = .{ .first_source = true } });", "'zero' in"},
       {"fn f(p: *u16) void { var n = p.* / 2; if (n > 0) f(&n); } var n: u16;", "f(&n);",
        "recursion is not supported in 'f', since 'n'"}});
}

BOOST_AUTO_TEST_CASE(endless_evaluation_is_stopped) {
  csl::Request request = request_for(Files{{"pe.csl", "comptime { while (true) {} }"}});
  request.limits.comptime_steps = 1000;
  BOOST_TEST(refusal_of(request).find("has not ended after 1000 steps") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_refusal_gives_the_calls_and_the_imports) {
  const Files files{{"pe.csl", "const m = @import_module(\"lib/m.csl\");\ncomptime { m.f(); }"},
                    {"lib/m.csl", "fn f() void {\n  const x: u8 = 256;\n}"}};
  BOOST_TEST(refusal_of(request_for(files)) ==
             "lib/m.csl:2:17: 256 does not fit 'u8'\n"
             "  in 'f', called at pe.csl:2:14\n"
             "  in lib/m.csl, imported at pe.csl:1:11\n"
             "  in pe.csl, given to a PE at layout.csl:1:32");
}

BOOST_AUTO_TEST_CASE(a_mistake_of_syntax_says_what_named_its_file) {
  BOOST_TEST(refusal_of(request_for(Files{{"pe.csl", "const x = ;"}})) ==
             "pe.csl:1:11: expected an expression, found ';'\n"
             "  in pe.csl, named at layout.csl:1:32");
  BOOST_TEST(refusal_of(request_for(Files{{"layout.csl", "layout { _ = 1 / 0; }"}})) ==
             "layout.csl:1:16: division by zero");
}

BOOST_AUTO_TEST_CASE(a_fault_names_its_line) {
  const std::string source =
      with_main_task("export var n: u16;", "\n  n += 1;\n  @assert(n == 2);\n");
  const std::string fault = CslRun(request_for(Files{{"pe.csl", source}})).fault();
  BOOST_TEST(fault.starts_with("pe.csl:3"), fault);
}

BOOST_AUTO_TEST_CASE(an_endless_recursion_and_a_strict_fifo_fault) {
  for (const std::string declarations :
       {"export var n: u16 = 1;\nfn f() void { if (n > 0) f(); n += 1; }\n",
        "var a: [2]i16; const q = @allocate_fifo(a, .{ .full_action = .{ .fault = true } });\n"
        "fn f() void { while (true) @mov16(q, 1); }\n"}) {
    const std::string fault =
        CslRun(request_for(Files{{"pe.csl", with_main_task(declarations, "f();")}})).fault();
    BOOST_TEST(fault.starts_with("pe.csl:2"), fault);
  }
}

BOOST_AUTO_TEST_CASE(a_byte_order_mark_and_crlf_change_nothing) {
  const auto executable_of = [](const std::string& start, const std::string& line_end) {
    const std::string source =
        start + with_main_task("export var n: u16; // a comment" + line_end, "n += 1;" + line_end);
    return csl::compile(request_for(Files{{"pe.csl", source}})).image.tiles[0].executable;
  };
  const auto plain = executable_of("", "\n");
  const auto marked = executable_of("\xEF\xBB\xBF", "\r\n");
  BOOST_TEST(
      std::ranges::equal(plain->lines, marked->lines, [](const SourceLine& a, const SourceLine& b) {
        return a.where == b.where && a.text == b.text && a.compiled_from == b.compiled_from;
      }));
}

BOOST_AUTO_TEST_CASE(equal_programs_are_compiled_once_and_y_is_mirrored) {
  csl::Request request = request_for(
      Files{{"layout.csl", R"(param rows: u16; param is_odd: bool; param link: color;
         layout {
           @set_rectangle(1, rows);
           for (@range(u16, rows)) |y| @set_tile_code(0, y, "pe.csl", .{ .is_top = y == 0, .unknown = is_odd });
           @set_color_config(0, 0, link, .{ .routes = .{ .rx = RAMP, .tx = .{ SOUTH, NORTH } } });
         })"},
            {"pe.csl", "param is_top: bool; comptime { @comptime_print(is_top, 1.5); }"}});
  request.params = {{"rows", "3"}, {"is_odd", "1"}};
  request.colors = {{"link", 5}};
  const csl::Compilation compiled = csl::compile(request);
  const Grid<TileImage>& tiles = compiled.image.tiles;
  BOOST_TEST(
      (tiles[0].executable == tiles[1].executable && tiles[1].executable != tiles[2].executable));
  BOOST_TEST((tiles[2].fabric->routing[Color{5}].positions[0] == Route{Port::ramp, {Port::south}}));
  BOOST_TEST(compiled.printed == (std::vector<std::string>{"true 1.5", "false 1.5"}));
  BOOST_TEST(compiled.warnings ==
             std::vector<std::string>{"layout.csl:4:40: pe.csl has no param 'unknown'"});
}

BOOST_AUTO_TEST_CASE(a_launch_goes_through_the_mailbox) {
  const csl::Compilation compiled =
      csl::compile(request_for(Files{{"layout.csl", R"(layout {
           @set_rectangle(1, 1);
           @set_tile_code(0, 0, "pe.csl");
           @export_name("result", [*]i32, true);
           @export_name("add", fn(i16, i32) void);
         })"},
                                     {"pe.csl", R"(const host = @import_module("<memcpy/memcpy>");
         var sums: [2]i32;
         var result: [*]i32 = &sums[1];
         fn add(a: i16, b: i32) void { result[0] = a + b; host.unblock_cmd_stream(); }
         comptime { @export_symbol(result); @export_symbol(add); })"}}));
  const csl::PeInterface& pe = *compiled.interfaces[0];
  const csl::Mailbox mailbox = pe.mailbox.value();

  ReferenceWafer booting(compiled.image);
  booting.run_until(Cycle{10});
  WaferState state = booting.state();
  CoreState& core = state.tiles[0].core.value();
  for (const auto& [address, word] : {std::pair{mailbox.function, pe.exported_functions.at("add")},
                                      {mailbox.arguments, 0xfffe},
                                      {mailbox.arguments + word_bytes, 100},
                                      {mailbox.busy, 1}}) {
    core.memory.store(address, word_bytes, word);
  }
  core.scheduler.tasks.activate(static_cast<TaskId>(mailbox.task));
  core.wait.reset();
  state.quiet_since = state.now;
  ReferenceWafer launched(compiled.image, &state);
  launched.run_until(Cycle{200});

  const Memory memory = launched.state().tiles[0].core->memory;
  BOOST_TEST(memory.load(memory.load(pe.exported_variables.at("result").address, word_bytes),
                         word_bytes) == 98U);
  BOOST_TEST(memory.load(mailbox.busy, word_bytes) == 0U);
  BOOST_TEST(compiled.exports.at(1).type == "fn(i16, i32) void");
}

BOOST_AUTO_TEST_CASE(a_loop_becomes_a_vector_instruction_and_unused_data_takes_no_memory) {
  const std::string arrays = "var a: [8, 64]f32; var b: [64]f32; var unused: [9000]f32;";
  for (const std::string loop : {"for (@range(i16, 64)) |j| b[j] += a[3, j];",
                                 "var j: u16 = 0; while (j < 64) : (j += 1) b[j] += a[3, j];"}) {
    const csl::Compilation compiled =
        csl::compile(request_for(Files{{"pe.csl", with_main_task(arrays, loop)}}));
    BOOST_TEST(instructions_named(compiled, "fadd") == 1);
    BOOST_TEST(instructions_named(compiled, "repeat") + instructions_named(compiled, "jump") == 0);
    BOOST_TEST(compiled.image.tiles[0].executable->used_bytes < 3000U);
  }
}

BOOST_AUTO_TEST_CASE(each_pe_is_compiled_for_its_zone) {
  csl::Request request = request_for(Files{
      {"layout.csl", R"(layout { @set_rectangle(1, 2); @comptime_print(1);
         @set_tile_code(0, 0, "pe.csl", .{ .size = 4 });
         @set_tile_code(0, 1, "pe.csl", .{ .size = 3000 }); })"},
      {"pe.csl",
       with_main_task("param size: u16; export var x = @zeros([size]u32);", "x[0] = size;")}});
  // CSL's first row is the northern one.
  request.chip.floorplan.zones = {{Coord{0, 1}, {{"memory_bytes", {4096}}}}};
  const CslRun run(request);
  BOOST_TEST(run.word("x", {0, 0}) == 4U);
  BOOST_TEST(run.word("x", {0, 1}) == 3000U);
  BOOST_TEST((run.outcome.tiles[Coord{0, 1}].memory.size() == 4096));
  BOOST_TEST(run.compilation.printed.size() == 1U);

  request.chip.floorplan.zones[0].region = Coord{0, 0};
  BOOST_TEST(refusal_of(request).find("4096") != std::string::npos);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace wse::test
