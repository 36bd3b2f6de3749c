#pragma once

#include <span>
#include <utility>
#include <vector>

#include "toolchain/backend/dependences.hpp"
#include "toolchain/backend/pressure.hpp"
#include "toolchain/backend/steady_state.hpp"

namespace wse::compiler {

/// A loop's body as the pieces that a scheduler may move: single lines, and branches together with
/// all that they skip. That lets a loop with an `if` be pipelined as straight code is.
///
/// The timing is that of the **usual path**, on which each forward branch is taken. So what an `if`
/// guards is taken to be rare.
class Bundles {
 public:
  /// The lines must outlast this.
  explicit Bundles(std::span<const Line> lines);

  /// Whether control stays among the lines, and they make no call.
  static bool are_closed(std::span<const Line> lines);

  int size() const { return static_cast<int>(starts_.size()) - 1; }
  std::span<const Line> lines_of(int bundle) const;
  bool has_branches() const { return std::cmp_less(size(), lines_.size()); }
  bool is_usual(int line) const { return is_usual_[line]; }

  /// Of the loop, with a node for each bundle.
  DependenceGraph graph(const Code& code, const Chip& chip) const;
  Pressure pressure(const std::vector<int>& occurrences) const;
  std::vector<Relay> relays(const Code& code) const;

 private:
  std::span<const Line> lines_;
  /// The first line of each, and then the end.
  std::vector<int> starts_;
  // By line.
  std::vector<int> bundle_of_;
  std::vector<bool> is_usual_;
  std::vector<bool> is_taken_;
};

}  // namespace wse::compiler
