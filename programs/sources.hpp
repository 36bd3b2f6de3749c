#pragma once

#include "programs/embedded_file.hpp"

/// The assembly and kernels of the programs that are built in.
namespace wse {

std::span<const EmbeddedFile> example_kernels();
std::span<const EmbeddedFile> life_sources();
std::span<const EmbeddedFile> probe_sources();
std::span<const EmbeddedFile> snap_sources();

}  // namespace wse
