#pragma once

#include <memory>

#include "models/support/embedded_file.hpp"
#include "programs/workload/workload.hpp"

/// Lattice QCD: the Wilson operator, its solver and the pion correlator.
namespace wse::qcd {

std::unique_ptr<Workload> configure(const Chip& chip, Keys& platform, Keys& program);

}  // namespace wse::qcd

namespace wse {

/// The PEs' sources in this folder, which are built in.
std::span<const EmbeddedFile> qcd_sources();

}  // namespace wse
