#pragma once

#include "models/isa/meanings.hpp"
#include "models/isa/rows.hpp"

/// The instruction set. The assembler, the disassembler, the manual and both engines are driven
/// by this table. Rows are only ever appended, since a row's place is its opcode.
namespace wse::table {

using namespace format;
using namespace meaning;
using enum OperandKind;
using enum Unit;

// In a summary, operands are called a, b, c and d in the order they are written.
// clang-format off
inline constexpr InstructionSpec rows[] = {
    // 32-bit integers
    integer<copy, U32, U32>              ("mov", move32, "a = b, any 32 bits"),
    integer<add, I32, I32, I32>          ("add", add32, "a = b + c"),
    integer<subtract, I32, I32, I32>     ("sub", add32, "a = b - c"),
    integer<multiply, I32, I32, I32>     ("mul", multiply32, "a = b * c, the lower 32 bits"),
    integer_division<divide>             ("div", "a = b / c, rounded toward zero"),
    integer_division<meaning::remainder> ("rem", "a = the remainder of b / c"),
    integer<minimum, I32, I32, I32>      ("min", compare32, "a = the lesser of b and c"),
    integer<maximum, I32, I32, I32>      ("max", compare32, "a = the greater of b and c"),
    integer<bit_and, U32, U32, U32>      ("and", add32, "a = b & c"),
    integer<bit_or, U32, U32, U32>       ("or", add32, "a = the bitwise or of b and c"),
    integer<bit_xor, U32, U32, U32>      ("xor", add32, "a = b ^ c"),
    integer<shift_left, U32, U32, U32>   ("shl", compare32, "a = b << (c mod 32)"),
    integer<shift_right, U32, U32, U32>  ("shr", compare32, "a = b >> (c mod 32), unsigned"),
    integer<shift_right, I32, I32, U32>  ("sar", compare32, "a = b >> (c mod 32), signed"),
    integer<equal, U32, I32, I32>        ("eq", compare32, "a = 1 if b == c, else 0"),
    integer<unequal, U32, I32, I32>      ("ne", compare32, "a = 1 if b != c, else 0"),
    integer<less, U32, I32, I32>         ("lt", compare32, "a = 1 if b < c, else 0"),
    integer<less_or_equal, U32, I32, I32>("le", compare32, "a = 1 if b <= c, else 0"),
    integer<meaning::select, U32, U32, U32, U32>("sel", compare32, "a = c if b != 0, else d"),

    // 16-bit integers
    integer<copy, U16, U16>              ("mov16", move16, "a = b, any 16 bits"),
    integer<add, I16, I16, I16>          ("add16", arithmetic16, "a = b + c"),
    integer<subtract, I16, I16, I16>     ("sub16", arithmetic16, "a = b - c"),
    integer<multiply, I16, I16, I16>     ("mul16", arithmetic16, "a = b * c, the lower 16 bits"),
    integer<minimum, I16, I16, I16>      ("min16", compare16, "a = the lesser of b and c"),
    integer<maximum, I16, I16, I16>      ("max16", compare16, "a = the greater of b and c"),
    integer<bit_and, U16, U16, U16>      ("and16", arithmetic16, "a = b & c"),
    integer<bit_or, U16, U16, U16>       ("or16", arithmetic16, "a = the bitwise or of b and c"),
    integer<bit_xor, U16, U16, U16>      ("xor16", arithmetic16, "a = b ^ c"),
    integer<shift_left, U16, U16, U16>   ("shl16", compare32, "a = b << (c mod 32)"),
    integer<shift_right, U16, U16, U16>  ("shr16", compare32, "a = b >> (c mod 32), unsigned"),
    integer<shift_right, I16, I16, U16>  ("sar16", compare32, "a = b >> (c mod 32), signed"),
    integer<equal, U16, I16, I16>        ("eq16", compare16, "a = 1 if b == c, else 0"),
    integer<unequal, U16, I16, I16>      ("ne16", compare16, "a = 1 if b != c, else 0"),
    integer<less, U16, I16, I16>         ("lt16", compare16, "a = 1 if b < c, else 0"),
    integer<less_or_equal, U16, I16, I16>("le16", compare16, "a = 1 if b <= c, else 0"),
    integer<meaning::select, U16, U16, U16, U16>("sel16", compare16, "a = c if b != 0, else d"),

    // FP32
    floating<add, F32, F32, F32>          ("fadd", add32, 1, "a = b + c"),
    floating<subtract, F32, F32, F32>     ("fsub", add32, 1, "a = b - c"),
    floating<multiply, F32, F32, F32>     ("fmul", multiply32, 1, "a = b * c"),
    floating<multiply_add, F32, F32, F32, F32>("fmac", multiply32, 2, "a = b + c * d, fused"),
    floating<multiply_subtract, F32, F32, F32, F32>("fmsc", multiply32, 2, "a = b - c * d, fused"),
    floating<divide, F32, F32, F32>       ("fdiv", divider, 1, "a = b / c"),
    floating<square_root, F32, F32>       ("fsqrt", divider, 1, "a = the square root of b"),
    floating<negate, F32, F32>            ("fneg", add32, 0, "a = -b"),
    floating<absolute, F32, F32>          ("fabs", add32, 0, "a = the magnitude of b"),
    floating<minimum, F32, F32, F32>      ("fmin", compare32, 0, "a = c if c < b, else b"),
    floating<maximum, F32, F32, F32>      ("fmax", compare32, 0, "a = c if c > b, else b"),
    floating<equal, U32, F32, F32>        ("feq", compare32, 0, "a = 1 if b == c, else 0"),
    floating<unequal, U32, F32, F32>      ("fne", compare32, 0, "a = 1 if b != c, else 0"),
    floating<less, U32, F32, F32>         ("flt", compare32, 0, "a = 1 if b < c, else 0"),
    floating<less_or_equal, U32, F32, F32>("fle", compare32, 0, "a = 1 if b <= c, else 0"),
    dot<multiply_add, F32>                ("fdot", multiply32, "a = the sum of b * c"),

    // FP16
    floating<add, F16, F16, F16>          ("hadd", arithmetic16, 1, "a = b + c"),
    floating<subtract, F16, F16, F16>     ("hsub", arithmetic16, 1, "a = b - c"),
    floating<multiply, F16, F16, F16>     ("hmul", arithmetic16, 1, "a = b * c"),
    floating<multiply_add, F16Fused, F16Fused, F16, F16>("hmac", arithmetic16, 2, "a = b + c * d, fused"),
    floating<multiply_subtract, F16Fused, F16Fused, F16, F16>("hmsc", arithmetic16, 2, "a = b - c * d, fused"),
    floating<divide, F16, F16, F16>       ("hdiv", divider, 1, "a = b / c"),
    floating<square_root, F16, F16>       ("hsqrt", divider, 1, "a = the square root of b"),
    floating<negate, F16, F16>            ("hneg", arithmetic16, 0, "a = -b"),
    floating<absolute, F16, F16>          ("habs", arithmetic16, 0, "a = the magnitude of b"),
    floating<minimum, F16, F16, F16>      ("hmin", compare16, 0, "a = c if c < b, else b"),
    floating<maximum, F16, F16, F16>      ("hmax", compare16, 0, "a = c if c > b, else b"),
    floating<equal, U16, F16, F16>        ("heq", compare16, 0, "a = 1 if b == c, else 0"),
    floating<unequal, U16, F16, F16>      ("hne", compare16, 0, "a = 1 if b != c, else 0"),
    floating<less, U16, F16, F16>         ("hlt", compare16, 0, "a = 1 if b < c, else 0"),
    floating<less_or_equal, U16, F16, F16>("hle", compare16, 0, "a = 1 if b <= c, else 0"),

    // FP16 with an FP32 sum
    floating<widening_add, F32, F32, F16>      ("faddh", mixed, 1, "a = b + c, with FP16 c"),
    floating<multiply_add, F32, F32, F16, F16> ("fmach", mixed, 2, "a = b + c * d, FP16 c and d"),
    dot<multiply_add, F16>                     ("fdoth", mixed, "a = the sum of FP16 b * c"),

    // Conversions
    floating<copy, F32, F16>                   ("f32.f16", compare32, 0, "a = b, exactly"),
    floating<copy, F16, F32>                   ("f16.f32", compare32, 0, "a = b, to nearest even"),
    floating<copy, F32, I32>                   ("f32.i32", compare32, 0, "a = b, to nearest even"),
    floating<copy, F32, I16>                   ("f32.i16", compare32, 0, "a = b, exactly"),
    floating<copy, F16, I16>                   ("f16.i16", compare16, 0, "a = b, to nearest even"),
    floating<meaning::truncate<std::int32_t>, I32, F32>("i32.f32", compare32, 0, "a = b, toward zero"),
    floating<meaning::truncate<std::int16_t>, I16, F32>("i16.f32", compare32, 0, "a = b, toward zero"),
    floating<meaning::truncate<std::int16_t>, I16, F16>("i16.f16", compare16, 0, "a = b, toward zero"),
    integer<copy, I32, I16>                    ("i32.i16", compare32, "a = b, with its sign"),
    integer<meaning::truncate<std::int16_t>, I16, I32>("i16.i32", compare32, "a = b, saturated"),

    // Constants, loads and stores
    {"li", Action::load_immediate, {register_written, signed20}, "a = b"},
    {"lui", Action::load_upper, {register_updated, unsigned16}, "the upper half of a = b"},
    {"addi", Action::add_immediate, {register_written, register_read, signed16}, "a = b + c"},
    access("ld", Action::load, 4, {register_written, address}, "a = the 32 bits at b"),
    access("ld16", Action::load, 2, {register_written, address}, "a = the 16 bits at b"),
    access("ldx", Action::load_indexed, 4, {register_written, register_read, offset32}, "a = the 32 bits at b + c"),
    access("ldx16", Action::load_indexed, 2, {register_written, register_read, offset16}, "a = the 16 bits at b + c"),
    access("st", Action::store, 4, {register_read, address}, "the 32 bits at b = a"),
    access("st16", Action::store, 2, {register_read, address}, "the 16 bits at b = a"),
    access("stx", Action::store_indexed, 4, {register_read, register_read, offset32}, "the 32 bits at b + c = a"),
    access("stx16", Action::store_indexed, 2, {register_read, register_read, offset16}, "the 16 bits at b + c = a"),
    {"clock", Action::read_clock, {register_written}, "a = bits 31 to 0 of the cycle counter"},
    {"clockh", Action::read_clock_upper, {register_written}, "a = bits 47 to 32 of the cycle counter"},

    // Branches and loops
    branch<equal, I32>           ("beq", "go to c if a == b"),
    branch<unequal, I32>         ("bne", "go to c if a != b"),
    branch<less, I32>            ("blt", "go to c if a < b"),
    branch<greater_or_equal, I32>("bge", "go to c if a >= b"),
    branch<less, F32>            ("fblt", "go to c if a < b in FP32"),
    branch<greater_or_equal, F32>("fbge", "go to c if a >= b in FP32"),
    {"djnz", Action::count_down, {register_updated, label}, "a = a - 1, and go to b unless a is 0"},
    {"jump", Action::jump, {label}, "go to a"},
    {"call", Action::call, {register_written, label}, "a = the next address, and go to b"},
    {"return", Action::jump_register, {register_read}, "go to the address in a"},
    {"repeat", Action::repeat, {register_read, label}, "start the hardware loop for a rounds; if a <= 0, go to b"},
    {"next", Action::end_repeat, {}, "end a round of the hardware loop"},
    {"halt", Action::halt, {}, "stop this core for good"},

    // Descriptors
    {"dload", Action::load_descriptor, {descriptor, address}, "a = the descriptor at b"},
    {"dbase", Action::set_base, {descriptor, register_read}, "start walk a afresh at the address in b"},
    {"dlength", Action::set_length, {descriptor, register_read}, "let a give b elements an instruction"},
    {"drewind", Action::rewind, {descriptor}, "send walk a back to its start"},
    {"dlevel", Action::fifo_level, {register_written, descriptor}, "a = the elements in FIFO b"},

    // The fabric
    {"advance", Action::send_advance, {descriptor}, "send an advance wavelet through a"},
    {"control", Action::send_control, {descriptor, register_read}, "send b as a control wavelet through a"},
    {"route", Action::write_route, {color, position, register_read}, "position b of color a = the route in c"},

    // Tasks and microthreads
    {"task", Action::bind_task, {task, label}, "task a starts at b"},
    {"ctask", Action::bind_control_task, {control_task, label}, "control task a starts at b"},
    {"activate", Action::activate, {task}, "make task a ready"},
    {"block", Action::block, {task}, "hold task a back"},
    {"unblock", Action::unblock, {task}, "let task a run"},
    {"done", Action::end_task, {}, "end this task, and wait for the next"},
    {"async", Action::async, {microthread, priority}, "run the next instruction as microthread a"},
    {"async.activate", Action::async_activate, {microthread, priority, task}, "the same, and activate c at its end"},
    {"async.unblock", Action::async_unblock, {microthread, priority, task}, "the same, and unblock c at its end"},
    {"join", Action::join, {microthread}, "wait until microthread a has ended"},
    {"priority", Action::set_priority, {priority}, "give the main thread priority a"},

    // A row's place is its opcode, which stored programs hold. So new ones go here.
    {"config", Action::write_setting, {color, router_setting, register_read}, "setting b of color a = c"},
    {"trap", Action::trap, {}, "stop this core with a fault"},
    {"roundrobin", Action::start_round_robin, {}, "from now on, let ready tasks take turns"},
};
// clang-format on

}  // namespace wse::table
