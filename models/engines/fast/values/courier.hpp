#pragma once

#include <set>
#include <vector>

#include "models/engines/fast/core/pe.hpp"
#include "models/engines/fast/payloads/stream_switch.hpp"

namespace wse::fast {

/// The PEs in ranges of about equal length, each of which one thread plans for.
struct PeGroups {
  std::span<Pe> pes;
  std::size_t count = 1;

  std::size_t group_of(const Pe& pe) const { return (&pe - pes.data()) * count / pes.size(); }
  std::span<Pe> members_of(std::size_t group) const {
    const auto first_of = [&](std::size_t index) {
      return (index * pes.size() + count - 1) / count;
    };
    return pes.subspan(first_of(group), first_of(group + 1) - first_of(group));
  }
};

/// One thread's means of taking deferred payloads to their listeners.
///
/// While threads compute, others may still be reading a stream, so what is sent waits here.
/// Afterwards each thread delivers its own parcels for direct streams, which keeps them in its
/// host core's cache. All others are delivered color by color, as colors have no stream in common.
class alignas(64) Courier {
 public:
  /// It lists the PEs that get something by their groups. A stream with room for no more than
  /// `kept_words` need not shrink.
  Courier(PeGroups groups, std::size_t kept_words)
      : kept_words_(kept_words), groups_(groups), woken_(groups.count) {}

  // While threads compute

  /// Makes room for so many more payloads, so that those before them stay where they are.
  void reserve(std::size_t count) {
    payloads_.resize(std::max(payloads_.size(), payload_count_ + count));
  }
  /// Room for payloads that are to go into a stream.
  std::span<Word> add(Stream& stream, std::size_t count) {
    reserve(count);
    parcels_for(stream).push_back({&stream, payload_count_, count});
    return std::span(payloads_).subspan(std::exchange(payload_count_, payload_count_ + count),
                                        count);
  }
  /// The stream shrinks with the next delivery, if it can.
  void note_read(Stream& stream) {
    if (is_too_large(stream)) {
      colors_.insert(stream.color());
      read_[stream.color()].push_back(&stream);
    }
  }
  /// The same for a batch, at a time when no other thread looks at a direct stream.
  void note_read_by_batch(Stream& stream) {
    stream.is_direct() ? note_drained(stream) : note_read(stream);
  }

  // Once all have computed

  /// The colors that `deliver` has work in.
  ColorSet colors() const { return colors_; }
  std::size_t payload_count() const { return payload_count_; }
  bool has_direct_parcels() const { return !direct_parcels_.empty(); }
  void deliver_direct(Courier& sender);
  void deliver(Color color, std::span<Courier> senders);
  /// Has switches of one color pass on what they can.
  void run(std::span<StreamSwitch* const> stream_switches);
  /// Once all have delivered.
  void end_wave() {
    payload_count_ = 0;
    colors_ = {};
  }

  /// Whoever reads the list empties it.
  std::vector<Pe*>& woken_in(std::size_t group) { return woken_[group].pes; }

 private:
  struct Parcel {
    Stream* stream = nullptr;
    /// Where its payloads lie.
    std::size_t first = 0;
    std::size_t count = 0;
  };
  /// Payloads on their way into a stream.
  struct Load {
    Stream* stream = nullptr;
    std::span<const Word> payloads;
  };
  struct alignas(64) Woken {
    std::vector<Pe*> pes;
  };

  std::vector<Parcel>& parcels_for(const Stream& stream) {
    if (stream.is_direct()) {
      return direct_parcels_;
    }
    colors_.insert(stream.color());
    return parcels_[stream.color()];
  }
  bool is_too_large(const Stream& stream) const {
    return stream.has_grown() && stream.capacity() > kept_words_;
  }
  void pick_up(std::vector<Parcel>& parcels, const Courier& sender);
  void deliver_loads();
  void deliver_one(Load load);
  void tell_listeners(const Stream& stream);
  void note_drained(Stream& stream);
  void run_stream_switches();

  std::vector<Word> payloads_;
  std::size_t payload_count_ = 0;
  std::vector<Parcel> direct_parcels_;
  PerColor<std::vector<Parcel>> parcels_;
  /// Streams that are too large, and have been read from.
  PerColor<std::vector<Stream*>> read_;
  ColorSet colors_;

  std::size_t kept_words_;
  PeGroups groups_;
  std::vector<Woken> woken_;
  SpareSlots spares_;
  std::vector<Load> loads_;
  /// Those that are being delivered, and may lead to more.
  std::vector<Load> loads_in_hand_;
  /// Those that may be able to pass something on.
  std::vector<StreamSwitch*> stream_switches_;
  std::set<Stream*> drained_;
};

}  // namespace wse::fast
