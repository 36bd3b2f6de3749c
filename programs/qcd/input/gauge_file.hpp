#pragma once

#include "programs/qcd/input/link_data.hpp"
#include "toolchain/source/input_file.hpp"

namespace wse::qcd {

/// Reads a NERSC or ILDG file, whatever its name, and verifies all that it says of its links.
GaugeFile read_gauge_file(const InputFile& file);

}  // namespace wse::qcd
