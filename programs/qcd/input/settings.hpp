#pragma once

#include <string>
#include <vector>

#include "programs/qcd/problem/problem.hpp"
#include "programs/workload/keys.hpp"

namespace wse::qcd {

struct Settings {
  Problem problem;
  /// The key that sets the lattice.
  SourceLocation where;
  std::vector<std::string> warnings;
};

Settings read_settings(Keys& program);

}  // namespace wse::qcd
