#pragma once

#include <span>

#include "models/engines/fast/core/pe.hpp"
#include "models/engines/fast/payloads/stream_switch.hpp"
#include "models/engines/fast/timing/calendar.hpp"
#include "models/engines/fast/timing/control_tokens.hpp"
#include "models/engines/fast/timing/planes.hpp"
#include "models/engines/fast/timing/shared_slot.hpp"
#include "models/engines/fast/timing/wait_log.hpp"
#include "models/fabric/color_switch.hpp"
#include "models/wafer/profiler.hpp"

namespace wse::fast {

class ActivityHash;
class SteppedRouter;

/// One color's way through one router, as far as the planes do not hold it.
struct ColorRoute {
  ColorSwitch color_switch;
  Color color{};
  PerPort<BufferId> inputs;
  PerPort<BufferId> outputs;
  /// Where the wavelet at the front goes, or the next one will.
  PortSet front_outputs;
  bool front_is_control = false;
  /// The same as `input`, for a quick look. `connect` sets it.
  BufferId connected_input = no_buffer;
  /// Null if the route is fixed.
  StreamSwitch* stream_switch = nullptr;

  BufferId input() const { return inputs[color_switch.route().input]; }
};

struct Tile {
  /// In the order of their colors; none if the router is stepped.
  std::span<ColorRoute> color_routes;
  SteppedRouter* stepped_router = nullptr;
  ControlTokens tokens;
  /// What the color routes have admitted for each port, up to when they were last counted.
  PerPort<std::int64_t> forwarded;
};

/// When a tile's values are computed.
enum class ValueMode : std::uint8_t {
  eager,     ///< along with their timing, one core at a time
  deferred,  ///< long after it, many cores at a time
};

/// The part of its cores' positions that lies with a block. Only a `Cursor` uses it.
class CursorSlots {
  friend Cursor;

  /// The next sync point of each core on a trace, or the one that ends the run that it is on.
  std::array<const SyncPoint*, block_tiles> sync_points_{};
};

/// What a profile keeps of a core. It is apart from the core, so as to stay in the host's cache.
struct ProfiledCore {
  Profiler::Account account;
  /// How far into its trace its activity has been counted, and how many of those beats are busy.
  std::int32_t beats = 0;
  std::int32_t busy = 0;
};

/// Tiles that follow each other row by row, and go through each cycle together.
struct Block {
  struct Launch {
    Cycle cycle{};
    unsigned bit = 0;
  };

  Planes planes;
  CursorSlots cursors;
  /// The tiles whose values are eager.
  Plane eager;
  std::array<Pe*, block_tiles> pes{};

  /// The cores that share their issue slot with microthreads. Null until there is one.
  struct SharedSlots {
    explicit SharedSlots(const Planes& planes) : alarms(planes) {}

    int count = 0;
    SlotAlarms alarms;
    std::array<SharedSlot*, block_tiles> slots{};
  };
  std::unique_ptr<SharedSlots> shared;

  int interpreted_count = 0;
  std::int64_t interpreted_cycles = 0;
  std::optional<Slowdown> first_interpreted;
  /// Null until a core is interpreted.
  std::unique_ptr<Calendar> calendar;
  /// The run lasts at least until then, for an interpreted foreground core has got that far.
  Cycle foreground_reach{};
  std::vector<SteppedRouter*> stepped_routers;
  /// Cores that start on their traces or to be interpreted, the latest first.
  std::vector<Launch> launches;
  TokenInbox inbox;
  /// The control tokens in each tile's input queues, or on their way there.
  std::array<std::uint16_t, block_tiles> ramp_tokens{};
  bool may_get_control_tasks = false;

  int running_foreground = 0;
  /// The cycle after the last in which anything here did more than wait, as far as it has been
  /// stepped.
  Cycle quiet_since{};
  bool has_started_control_task = false;
  /// Whether a control token has arrived or come nearer the front of its buffer, since this was
  /// cleared.
  bool have_tokens_moved = false;

  /// One for each tile if a profile is gathered.
  std::vector<ProfiledCore> profiled_cores;
  /// Only for a profile, while a period is checked. It is dropped once it is full.
  std::optional<WaitLog> wait_log;

  /// The buffers that lead into a stream switch in some tile.
  BufferSet stream_switch_buffers;
  std::array<Tile, block_tiles> tiles;

  bool has_shared_slots() const { return shared && shared->count > 0; }
  void note_work_before(Cycle cycle) { quiet_since = std::max(quiet_since, cycle); }
};

/// How many blocks further on a bit lies, or back if it is negative.
constexpr int block_of(int bit) {
  return bit >> std::countr_zero(unsigned{block_tiles});
}

/// A tile's place in its block.
struct Site {
  Block& block;
  unsigned bit;

  Tile& tile() const { return block.tiles[bit]; }
  Planes& planes() const { return block.planes; }
  Pe* pe() const { return block.pes[bit]; }
  ValueMode mode() const { return block.eager.test(bit) ? ValueMode::eager : ValueMode::deferred; }
  ProfiledCore& profiled_core() const { return block.profiled_cores[bit]; }
  /// Only for a core that shares it.
  SharedSlot& slot() const { return *block.shared->slots[bit]; }
  SharedSlot::Context slot_context(TraceProfiler* profiler = nullptr) const {
    return {block.shared->alarms, bit, profiler};
  }

  /// The tile that empties a buffer which this one fills. The blocks of a grid lie in one array.
  Site far_end_of(BufferId buffer) const {
    const int far_bit =
        static_cast<int>(bit) + planes().sending_ends[buffer]->far_end_of(bit).bits_away;
    return {(&block)[block_of(far_bit)], static_cast<unsigned>(far_bit) % block_tiles};
  }

  /// Sends a control token along with a wavelet that this tile pushes into a buffer, after
  /// `earlier` others in the same cycle.
  [[gnu::noinline]] void send_token(BufferId buffer, Wavelet wavelet, Cycle now,
                                    int earlier) const {
    const Site far = far_end_of(buffer);
    const Cycle arrival = now + far.planes().receiving_ends[buffer]->far_end_of(far.bit).latency;
    if (is_input_queue(buffer)) {
      ++block.ramp_tokens[bit];
    }
    far.block.inbox.post({arrival, far.bit, buffer, earlier, wavelet});
  }
};

template <class Job>
void for_each_core(Block& block, const Job& job) {
  for (unsigned bit = 0; bit < block_tiles; ++bit) {
    if (block.pes[bit] != nullptr) {
      job(Site{block, bit});
    }
  }
}

/// What holds for all tiles from one look at the whole wafer to the next.
struct Round {
  Cycle end{};
  bool has_eager_tiles = false;
  /// Whether a core may go through beats before their cycles, as long as it needs no queue.
  bool cores_may_run_ahead = false;
  /// Null unless it is to be taken.
  ActivityHash* activity_hash = nullptr;
};

}  // namespace wse::fast
