// Prints the seconds that one co-simulation takes. Rows of PEs pass blocks to the east, and the
// host feeds some rows and drains some. SystemC elaborates once, so each setting takes a process.

#include <array>
#include <chrono>
#include <iostream>
#include <string>
#include <utility>
#include <wsesim/wafer.hpp>

#include "platforms/examples/host/processor.hpp"

namespace {

using wsesim::Port;

constexpr int side = 64;
constexpr int block_words = 64;
constexpr int rounds = 400;

constexpr const char* relay_kernel = R"(
param WORDS
param ROUNDS
param RECEIVES
param SENDS
array block: f32[WORDS]
array sums: f32[WORDS]
input west: f32
output east: f32
for round in 0..ROUNDS {
  if RECEIVES == 1 { for i in 0..WORDS { block[i] = receive(west) } }
  for i in 0..WORDS { block[i] += 1.0 }
  for i in 0..WORDS { sums[i] += 0.5 * block[i] }
  if SENDS == 1 { for i in 0..WORDS { send(east, block[i]) } }
}
)";

/// Rows are counted from the south.
struct Setting {
  int open_rows = 0;
  int fed_rows = 0;
  int drained_rows = 0;
  /// The cycles before the host sends its first word.
  int host_delay = 0;
  int threads = 1;
};

wsesim::Program relay(const Setting& setting) {
  wsesim::ProgramBuilder builder(side, side);
  const std::array colors{builder.add_color("even"), builder.add_color("odd")};
  if (setting.open_rows > 0) {
    builder.open_edge({0, 0, 1, setting.open_rows}, Port::west);
    builder.open_edge({side - 1, 0, 1, setting.open_rows}, Port::east);
  }
  const auto place = [&](wsesim::Area column, bool receives, bool sends) {
    if (column.height == 0) {
      return;
    }
    const int west = colors[column.x % 2];
    const int east = colors[1 - column.x % 2];
    if (receives) {
      builder.route(column, west, Port::west, {Port::ramp});
    }
    if (sends) {
      builder.route(column, east, Port::ramp, {Port::east});
    }
    builder.place_source(column, {.name = "relay.kernel",
                                  .text = relay_kernel,
                                  .constants = {{"WORDS", block_words},
                                                {"ROUNDS", rounds},
                                                {"RECEIVES", receives ? 1 : 0},
                                                {"SENDS", sends ? 1 : 0}},
                                  .sockets = {{"west", west}, {"east", east}}});
  };
  for (int x = 0; x < side; ++x) {
    const bool is_first = x == 0;
    const bool is_last = x == side - 1;
    const int hosted_rows = is_first ? setting.fed_rows : setting.drained_rows;
    const int relaying_rows = is_first || is_last ? hosted_rows : side;
    place({x, 0, 1, relaying_rows}, /*receives=*/true, /*sends=*/true);
    place({x, relaying_rows, 1, side - relaying_rows}, !is_first, !is_last);
  }
  return std::move(builder).build();
}

/// A thread for each port in use.
void spawn_traffic(wsesim::Wafer& wafer, const Setting& setting, int color) {
  constexpr int words = rounds * block_words;
  const sc_core::sc_time delay = setting.host_delay * wafer.clock_period();
  for (int y = 0; y < setting.fed_rows; ++y) {
    sc_core::sc_spawn([&stream = wafer.edge({0, y}, Port::west), color, delay] {
      sc_core::wait(delay);
      for (int word = 0; word < words; ++word) {
        stream.send({color, 0});
      }
    });
  }
  for (int y = 0; y < setting.drained_rows; ++y) {
    sc_core::sc_spawn([&stream = wafer.edge({side - 1, y}, Port::east), color] {
      for (int word = 0; word < words; ++word) {
        stream.receive(color);
      }
    });
  }
}

}  // namespace

int sc_main(int argc, char* argv[]) {
  if (argc != 6) {
    std::cerr << "usage: open_edges OPEN_ROWS FED_ROWS DRAINED_ROWS HOST_DELAY THREADS\n";
    return 2;
  }
  const auto number = [&](int index) { return std::stoi(argv[index]); };
  const Setting setting{number(1), number(2), number(3), number(4), number(5)};
  const wsesim::Program program = relay(setting);

  const auto start = std::chrono::steady_clock::now();
  wsesim::Wafer wafer("wafer", program, {.threads = setting.threads});
  Processor host("host");
  host.socket.bind(wafer.socket);
  sc_core::sc_spawn([&] {
    // The watchdog would take the host's delay for a deadlock.
    host.write(WSESIM_WATCHDOG, 0);
    wafer.start();
    sc_core::wait(wafer.end_event());
    sc_core::sc_pause();
  });
  spawn_traffic(wafer, setting, program.color("even"));
  sc_core::sc_start();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::cout << seconds.count() << '\n';
  return wafer.status() == wsesim::Status::done ? 0 : 1;
}
