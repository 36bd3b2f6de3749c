#pragma once

#include <atomic>
#include <mutex>
#include <unordered_set>
#include <vector>

#include "models/engines/fast/mesh/mesh.hpp"

namespace wse::fast {

/// Decides which tiles have eager values in an epoch.
///
/// A slow tile needs each payload as its wavelet arrives. So the tiles that send to it must be
/// eager too, and those that send to them. All others can go on deferring their values. A region
/// that would hold most of the cores is made the whole wafer, since to defer the rest would spare
/// little.
class EagerRegion {
 public:
  /// At first the whole wafer is eager.
  EagerRegion(Mesh& mesh, double largest_share);

  // Of the epoch that is under way

  bool is_empty() const { return extent_ == Extent::nothing; }
  bool is_everything() const { return extent_ == Extent::everything; }
  std::int64_t core_count() const { return core_count_; }
  /// Before a round. Eager tiles never grow a stream, but some of their listeners lag.
  void make_room_for(Cycles round);

  // The plan for the next

  void begin_plan();
  /// Threads may call these two at once.
  void plan_slow_tile(Coord at);
  bool plans_everything() const { return planned_ == Extent::everything; }
  bool plans_nothing() const { return planned_ == Extent::nothing; }
  /// Whether a tile is to become eager, and whether any is to change.
  bool plan_grows() const;
  bool plan_differs() const;
  /// The tiles that change must have no values owed, and no admissions uncounted.
  void follow_plan();

 private:
  enum class Extent : std::uint8_t { nothing, part, everything };

  /// Of one block's tiles.
  struct Marks {
    Plane planned;
    /// Those that have been found to need most of the cores.
    Plane needs_most;
  };

  Marks& marks_of(Site site) { return marks_[&site.block - mesh_.blocks().data()]; }
  void plan(Coord at);
  void plan_listeners(const Stream& stream);
  void plan_what_it_needs(Site site);

  Mesh& mesh_;
  std::int64_t most_cores_;
  Extent extent_ = Extent::everything;
  std::int64_t core_count_;
  /// The streams that lead out of the region.
  std::vector<Stream*> outlets_;
  SpareSlots spares_;

  std::mutex mutex_;
  std::atomic<Extent> planned_ = Extent::nothing;
  std::vector<Marks> marks_;
  std::vector<Coord> planned_tiles_;
  std::unordered_set<const Stream*> planned_multicasts_;
  std::int64_t planned_cores_ = 0;
};

}  // namespace wse::fast
