#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "programs/snap/mapping/wafer_program.hpp"
#include "programs/workload/workload.hpp"

namespace wse::snap {

/// Particles in a unit of time, over the whole mesh and all groups.
struct Balance {
  double source = 0;
  double absorption = 0;
  double leakage = 0;
};

/// What a finished run left in the PEs' memories. It refers to all that it was made from.
class Solution {
 public:
  Solution(const WaferProgram& program, const FinishedRun& run) : program_(program), run_(run) {}

  const WaferProgram& program() const { return program_; }
  const FinishedRun& run() const { return run_; }

  /// [group][moment]
  std::vector<float> flux(Cell cell) const;
  std::string flux_digest() const;
  void write_flux_csv(std::ostream& out) const;
  void write_steps_csv(std::ostream& out) const;
  /// Of the middle plane.
  Picture picture() const;

  Balance balance() const;
  /// The scalar flux's largest difference from the manufactured solution, relative to the group's
  /// amplitude.
  double manufactured_error() const;

 private:
  /// The moments of one cell and group, in an array of the PE that holds them.
  struct Row {
    const Memory& memory;
    Address first = 0;

    /// As many as there is room for, from the lowest on.
    void read(std::span<float> moments) const {
      memory.read(first, std::as_writable_bytes(moments));
    }
  };

  Row row_of(std::string_view symbol, Cell cell, int group) const;
  /// Calls `visit(int group, Row)` for each group.
  template <class Visit>
  void for_each_group(std::string_view symbol, Cell cell, const Visit& visit) const;
  std::vector<float> scalars(std::string_view symbol, Cell cell) const;

  const WaferProgram& program_;
  FinishedRun run_;
};

}  // namespace wse::snap
