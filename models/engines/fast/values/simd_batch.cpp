#include "models/engines/fast/values/simd_batch.hpp"

#include <algorithm>
#include <numeric>

#include "models/engines/fast/host/prefetch.hpp"
#include "models/engines/fast/values/transpose.hpp"

namespace wse::fast {
namespace {

constexpr EnumArray<Space, int, space_count> space_cells{
    {temporary_cells, register_count, max_constants, max_memory_bytes / word_bytes,
     input_count* max_transfers, max_queues* max_transfers}};

constexpr ByteRange all_registers{0, sizeof(Registers)};

/// Idle lanes do as the first does, so whatever they compute is valid and may be written back.
template <class Byte, class RowOf>
Rows<Byte> rows_of(const SimdBatch& batch, const RowOf& row_of) {
  Rows<Byte> rows;
  for (std::size_t lane = 0; lane < rows.size(); ++lane) {
    rows[lane] = lane < batch.pes.size() ? reinterpret_cast<Byte*>(row_of(*batch.pes[lane], lane))
                                         : rows.front();
  }
  return rows;
}

/// The host does not foresee reads that go through so many rows at once.
void prefetch_rows(const SimdBatch& batch) {
  for (const Pe* pe : batch.pes) {
    prefetch_state(*pe);
    prefetch(&pe->memory);
  }
  for (const Pe* pe : batch.pes) {
    prefetch_memory(*pe, *batch.footprint);
    for (const Footprint::Transfer& transfer : batch.footprint->received) {
      const Reader& reader = pe->inputs[transfer.queue];
      const std::span payloads = reader.stream->piece(reader.position, transfer.count);
      prefetch(payloads.data(), payloads.size_bytes());
    }
  }
}

Word* registers_of(Pe& pe, std::size_t /*lane*/) {
  return pe.registers.data();
}

}  // namespace

BatchExecutor::BatchExecutor()
    : cells_(std::make_unique_for_overwrite<Cell[]>(
          std::reduce(space_cells.begin(), space_cells.end()))),
      joined_(max_lanes) {
  std::exclusive_scan(space_cells.begin(), space_cells.end(), spaces_.begin(), cells_.get(),
                      [](Cell* first, int count) { return first + count; });
}

void BatchExecutor::compute(const SimdBatch& batch, Courier& courier) {
  prefetch_rows(batch);
  load(batch, courier);
  execute(batch.ops, spaces_);
  store(batch, courier);
}

void BatchExecutor::load(const SimdBatch& batch, Courier& courier) {
  using Byte = const std::byte;
  for (Cell* cell = spaces_[Space::constants]; const Word constant : batch.trace->constants) {
    (cell++)->fill(constant);
  }
  gather(rows_of<Byte>(batch, registers_of), cells(Space::registers, all_registers));
  for (const ByteRange range : batch.footprint->touched) {
    const auto memory_of = [&](Pe& pe, std::size_t /*lane*/) { return pe.readable(range.first); };
    gather(rows_of<Byte>(batch, memory_of), cells(Space::memory, range));
  }
  for (const Footprint::Transfer& transfer : batch.footprint->received) {
    const auto transfer_of = [&](Pe& pe, std::size_t lane) {
      return take(pe.inputs[transfer.queue], transfer.count, lane);
    };
    gather(rows_of<Byte>(batch, transfer_of), cells(Space::received, transfer));
    for (const Pe* pe : batch.pes) {
      courier.note_read_by_batch(*pe->inputs[transfer.queue].stream);
    }
  }
}

void BatchExecutor::store(const SimdBatch& batch, Courier& courier) {
  using Byte = std::byte;
  scatter(cells(Space::registers, all_registers), rows_of<Byte>(batch, registers_of));
  for (const ByteRange range : batch.footprint->written) {
    const auto memory_of = [&](Pe& pe, std::size_t /*lane*/) { return pe.writable(range.first); };
    scatter(cells(Space::memory, range), rows_of<Byte>(batch, memory_of));
  }
  for (const Footprint::Transfer& transfer : batch.footprint->sent) {
    courier.reserve(batch.pes.size() * transfer.count);
    const auto transfer_of = [&](Pe& pe, std::size_t /*lane*/) {
      return courier.add(*pe.outputs[transfer.queue], transfer.count).data();
    };
    scatter(cells(Space::sent, transfer), rows_of<Byte>(batch, transfer_of));
  }
}

const std::byte* BatchExecutor::take(Reader& reader, int count, std::size_t lane) {
  std::span<const Word> payloads = reader.take_piece(count);
  if (std::ssize(payloads) < count) {
    Word* const rest = std::ranges::copy(payloads, joined_[lane].begin()).out;
    std::ranges::copy(reader.take_piece(count - payloads.size()), rest);
    payloads = joined_[lane];
  }
  return std::as_bytes(payloads).data();
}

std::span<Cell> BatchExecutor::cells(Space space, ByteRange bytes) const {
  return {spaces_[space] + bytes.first / word_bytes, (bytes.end - bytes.first) / word_bytes};
}

std::span<Cell> BatchExecutor::cells(Space space, const Footprint::Transfer& transfer) const {
  return {spaces_[space] + Operand::transfer(space, transfer.queue, transfer.first).index(),
          static_cast<std::size_t>(transfer.count)};
}

}  // namespace wse::fast
