#pragma once

#include <span>
#include <string>
#include <vector>

#include "models/image/debug_info.hpp"

/// What `print` and `watch` take: `NAME`, with any number of `[INDEX]`, the last of which may be
/// `[FIRST..END]`. An index is a number or a name.
namespace wse::debugger {

/// The names of a PE's source, and then the arrays that are not among them.
std::vector<SourceVariable> names_in(const Executable& program, const CoreState& core);

/// Refuses an unknown name, and an index that is out of range.
SourceVariable evaluate(const std::string& expression, const Executable& program,
                        const CoreState& core);

/// "3", "[[1, 2], [3, 4]]" or "<optimised out>". A long array is cut short.
std::string value_text(const SourceVariable& variable, const Memory& memory);

/// A line for each of the first few elements that differ, such as "x[1][2]: 0 -> 1.5".
std::vector<std::string> change_lines(const std::string& name, const SourceVariable& watched,
                                      std::span<const double> old_values, const Memory& memory);

}  // namespace wse::debugger
