#pragma once

#include "programs/qcd/input/link_data.hpp"
#include "toolchain/source/input_file.hpp"

/// The International Lattice Data Grid's format: a chain of LIME records.
namespace wse::qcd {

bool is_ildg(std::string_view contents);

/// Verifies SciDAC's checksum, if a record has one.
GaugeFile read_ildg(const InputFile& file);

}  // namespace wse::qcd
