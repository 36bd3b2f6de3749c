#pragma once

#include <wsesim/program.hpp>

/// Heat spreads along a rod with one PE for each of its cells.
namespace rod {

inline constexpr int cells = 8;
inline constexpr int steps = 20;

inline constexpr const char* source = R"(
; In each step a cell takes the mean of its neighbours' temperatures. Beyond the ends it is 0.
.array f32 temperature[1]
.reg mine = r1
.reg half = r2
.reg sum = r3
.reg steps_left = r4

.macro connect tx, rx, to_socket, from_socket
.output to_socket
.input  from_socket
.send    .outward, to_socket
.receive .inward, from_socket
        dload   tx, .outward
        dload   rx, .inward
.endmacro

.if HAS_WEST
        connect d0, d1, to_west, from_west
.endif
.if HAS_EAST
        connect d2, d3, to_east, from_east
.endif
        ld      mine, temperature
        li      half, 0.5
        li      steps_left, STEPS
step:   li      sum, 0.0
.if HAS_WEST
        mov     d0, mine
.endif
.if HAS_EAST
        mov     d2, mine
        fadd    sum, sum, d3
.endif
.if HAS_WEST
        fadd    sum, sum, d1
.endif
        fmul    mine, sum, half
        djnz    steps_left, step
        st      mine, temperature
        halt
)";

inline double first_temperature(int cell) {
  return 100.0 + 7 * cell * cell;
}

/// The program for `width` cells from `first` on. Where the rod goes on, the edge is open.
inline wsesim::Program part(int first, int width) {
  using wsesim::Port;
  wsesim::ProgramBuilder builder(width, 1);
  // Neighbours take turns on two colors, so that each router has one route for each.
  const int eastward[] = {builder.add_color("east_even"), builder.add_color("east_odd")};
  const int westward[] = {builder.add_color("west_even"), builder.add_color("west_odd")};
  if (first > 0) {
    builder.open_edge({0, 0}, Port::west);
  }
  if (first + width < cells) {
    builder.open_edge({width - 1, 0}, Port::east);
  }

  for (int cell = first; cell < first + width; ++cell) {
    const wsesim::Area pe{cell - first, 0};
    const int own = cell % 2;
    wsesim::Assembly code{.source = source,
                          .constants = {{"STEPS", steps}, {"HAS_WEST", 0}, {"HAS_EAST", 0}}};
    if (cell > 0) {
      code.constants["HAS_WEST"] = 1;
      code.sockets.insert({{"to_west", westward[own]}, {"from_west", eastward[1 - own]}});
      builder.route(pe, westward[own], Port::ramp, {Port::west});
      builder.route(pe, eastward[1 - own], Port::west, {Port::ramp});
    }
    if (cell + 1 < cells) {
      code.constants["HAS_EAST"] = 1;
      code.sockets.insert({{"to_east", eastward[own]}, {"from_east", westward[1 - own]}});
      builder.route(pe, eastward[own], Port::ramp, {Port::east});
      builder.route(pe, westward[1 - own], Port::east, {Port::ramp});
    }
    builder.place(pe, code);
    builder.fill(pe, "temperature", {first_temperature(cell)});
  }
  return std::move(builder).build();
}

}  // namespace rod
