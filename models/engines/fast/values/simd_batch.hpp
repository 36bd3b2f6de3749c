#pragma once

#include "models/engines/fast/core/pe.hpp"
#include "models/engines/fast/values/courier.hpp"
#include "models/engines/fast/values/lanes.hpp"

namespace wse::fast {

/// PEs that carry out the same operations of a trace, one to a SIMD lane.
struct SimdBatch {
  std::span<Pe* const> pes;
  const Trace* trace = nullptr;
  std::span<const Op> ops;
  const Footprint* footprint = nullptr;
};

/// One thread's room for a batch's values. It brings in what the operations touch, has the lanes
/// carry them out, and takes back what they wrote.
class alignas(64) BatchExecutor {
 public:
  BatchExecutor();

  void compute(const SimdBatch& batch, Courier& courier);

 private:
  void load(const SimdBatch& batch, Courier& courier);
  void store(const SimdBatch& batch, Courier& courier);
  const std::byte* take(Reader& reader, int count, std::size_t lane);
  std::span<Cell> cells(Space space, ByteRange bytes) const;
  std::span<Cell> cells(Space space, const Footprint::Transfer& transfer) const;

  std::unique_ptr<Cell[]> cells_;
  Spaces spaces_;
  /// For payloads that do not lie side by side in their stream.
  std::vector<std::array<Word, max_transfers>> joined_;
};

}  // namespace wse::fast
