// A PE sends numbers over the east edge to a block of RTL, and gets their square roots back.
// The block is slower than the fabric, so its back-pressure sets the wafer's pace.

#include <SquareRoot.h>

#include <cmath>
#include <iostream>
#include <wsesim/wafer.hpp>

#include "stream_pins.hpp"

namespace {

constexpr int length = 64;
constexpr int block_cycles = 18;
constexpr wsesim::Coord pe{0, 0};

constexpr const char* source = R"(
.output to_block
.input  from_block
.array i32 numbers[LENGTH]
.array i32 roots[LENGTH]
.walk    each_number, numbers, length=LENGTH
.walk    each_root, roots, length=LENGTH
.send    outward, to_block, length=LENGTH
.receive inward, from_block, length=LENGTH

        dload   d0, outward
        dload   d1, each_number
        dload   d2, each_root
        dload   d3, inward
        async   0, LOW          ; a microthread sends while the main thread receives
        mov     d0, d1
        mov     d2, d3
        halt
)";

wsesim::Program build_program() {
  using wsesim::Port;
  const wsesim::Area all{pe.x, pe.y};
  wsesim::ProgramBuilder builder(1, 1);
  const int numbers = builder.add_color("numbers");
  const int roots = builder.add_color("roots");
  builder.open_edge(all, Port::east);
  builder.route(all, numbers, Port::ramp, {Port::east});
  builder.route(all, roots, Port::east, {Port::ramp});
  builder.place(all, {.source = source,
                      .constants = {{"LENGTH", length}},
                      .sockets = {{"to_block", numbers}, {"from_block", roots}}});
  return std::move(builder).build();
}

}  // namespace

int sc_main(int /*argc*/, char* /*argv*/[]) {
  const wsesim::Program program = build_program();
  sc_core::sc_clock clock("clock", 2, sc_core::SC_NS);
  wsesim::Wafer wafer("wafer", program, {.clock_period = clock.period()});

  StreamPins pins("pins", program.color("numbers"), program.color("roots"));
  pins.stream.bind(wafer.edge(pe, wsesim::Port::east));
  pins.clock.bind(clock);

  SquareRoot block("block");
  block.clk.bind(clock);
  block.in_valid.bind(pins.from_valid);
  block.in_ready.bind(pins.from_ready);
  block.in_data.bind(pins.from_data);
  block.out_valid.bind(pins.to_valid);
  block.out_ready.bind(pins.to_ready);
  block.out_data.bind(pins.to_data);

  std::vector<std::uint32_t> numbers(length);
  for (std::uint32_t i = 0; i < length; ++i) {
    numbers[i] = i * i * i * 16'381;
  }
  wafer.write(program.symbol(pe, "numbers"), numbers);
  wafer.start();
  while (wafer.status() == wsesim::Status::running) {
    sc_core::sc_start(clock.period());
  }

  const auto roots = wafer.read<std::uint32_t>(program.symbol(pe, "roots"));
  int wrong = 0;
  for (int i = 0; i < length; ++i) {
    wrong += roots[i] == static_cast<std::uint32_t>(std::sqrt(numbers[i])) ? 0 : 1;
  }
  // Beside the block's own time there is only the first number's way out and the last root's back.
  const std::int64_t overhead = wafer.cycles() - length * block_cycles;
  std::cout << length << " roots, " << wrong << " of them wrong, in " << wafer.cycles()
            << " cycles\n";
  const bool is_on_time = overhead > 0 && overhead < 40;
  return wafer.status() == wsesim::Status::done && wrong == 0 && is_on_time ? 0 : 1;
}
