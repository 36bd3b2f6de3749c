#pragma once

#include <functional>
#include <string>

#include "platforms/sweep/point.hpp"

namespace wse::sweep {

/// Runs this shard's points that have no current report yet, storing each as it ends, and then
/// writes the table and the plots of all the request's points that the folder holds. `say` gets
/// lines for the user.
Status run_sweep(const Request& request, const std::function<void(const std::string&)>& say);

}  // namespace wse::sweep
