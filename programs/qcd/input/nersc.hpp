#pragma once

#include "programs/qcd/input/link_data.hpp"
#include "toolchain/source/input_file.hpp"

/// NERSC's archive format: lines of `KEY = value`, and then the links.
namespace wse::qcd {

bool is_nersc(std::string_view contents);

/// Verifies the checksum, if the header has one.
GaugeFile read_nersc(const InputFile& file);

}  // namespace wse::qcd
