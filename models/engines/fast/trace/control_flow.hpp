#pragma once

#include <span>
#include <vector>

#include "models/pe/code.hpp"

namespace wse::fast {

/// Where control may go in a program. The first vertices are its instructions. Three more stand for
/// all the places that a `return`, a `next` and a `done` may lead to.
class ControlFlow {
 public:
  explicit ControlFlow(const Code& code);

  std::size_t size() const { return successors_.size(); }
  std::span<const std::size_t> successors(std::size_t vertex) const { return successors_[vertex]; }
  /// Null if the vertex is no valid instruction.
  const DecodedInstruction* instruction(std::size_t vertex) const;

  /// For each vertex, whether it can come round again with no launch or join in between.
  std::vector<bool> loops_without_microthreads() const;

 private:
  void add_edges(const DecodedInstruction& instruction, std::size_t vertex);

  const Code& code_;
  std::vector<std::vector<std::size_t>> successors_;
};

}  // namespace wse::fast
