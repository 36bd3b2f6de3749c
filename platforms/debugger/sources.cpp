#include "platforms/debugger/sources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "models/image/debug_info.hpp"
#include "models/support/spelling.hpp"
#include "platforms/config/inputs.hpp"
#include "programs/catalog.hpp"

namespace wse::debugger {
namespace {

/// An instruction's own line, and then the uses of macros that led to it.
std::vector<Line> lines_behind(const SourceLine& source) {
  std::vector<Line> lines{{source.where.file, source.where.line}};
  for (const MacroUse& use : source.macro_uses) {
    lines.push_back({use.where.file, use.where.line});
  }
  return lines;
}

/// Those of `lines_behind` that start at an instruction.
std::vector<Line> lines_starting(const Executable& program, Address pc) {
  const std::size_t index = pc / instruction_bytes;
  std::vector<Line> lines = lines_behind(program.lines[index]);
  if (program.debug_info) {
    return program.debug_info->starts_statement(pc) ? lines : std::vector<Line>{};
  }
  if (index > 0) {
    const std::vector<Line> earlier = lines_behind(program.lines[index - 1]);
    const auto first_new =
        std::mismatch(lines.rbegin(), lines.rend(), earlier.rbegin(), earlier.rend()).first;
    lines.erase(first_new.base(), lines.end());
  }
  return lines;
}

std::vector<Line> breakable_lines(const Executable& program, Address pc) {
  std::vector<Line> lines = lines_starting(program, pc);
  if (program.debug_info) {
    for (const SourceLocation& call : program.debug_info->calls_starting(pc)) {
      lines.push_back({call.file, call.line});
    }
  }
  return lines;
}

}  // namespace

std::string to_string(const Line& line) {
  return fmt::format("{}:{}", line.file, line.number);
}

std::optional<Line> line_at(const Executable& program, Address pc) {
  const std::size_t index = pc / instruction_bytes;
  return index < program.lines.size() ? std::optional(lines_behind(program.lines[index]).front())
                                      : std::nullopt;
}

bool starts_line(const Executable& program, Address pc) {
  return !lines_starting(program, pc).empty();
}

Sources::Sources(const Platform& platform, const Image& image) : platform_(platform) {
  std::set<const Executable*> seen{nullptr};
  for (const TileImage& tile : image.tiles) {
    if (seen.insert(tile.executable.get()).second) {
      programs_.push_back(tile.executable.get());
    }
  }
  for (const Executable* program : programs_) {
    for (const SourceLine& line : program->lines) {
      quoted_[line.where.file].try_emplace(line.where.line, line.compiled_from.value_or(line.text));
      for (const MacroUse& use : line.macro_uses) {
        quoted_[use.where.file].try_emplace(use.where.line, use.macro);
      }
    }
    for (Address pc = 0; program->debug_info && pc < program->code_bytes; pc += instruction_bytes) {
      for (const SourceLocation& call : program->debug_info->calls_starting(pc)) {
        quoted_[call.file].try_emplace(call.line, "...");
      }
    }
  }
}

std::string Sources::find_file(const std::string& name) const {
  if (quoted_.contains(name)) {
    return name;
  }
  std::vector<std::string> all;
  std::vector<std::string> matches;
  for (const auto& [file, lines] : quoted_) {
    all.push_back(file);
    if (file.ends_with("/" + name)) {
      matches.push_back(file);
    }
  }
  if (matches.empty()) {
    throw Refusal(
        fmt::format("no code comes from '{}'; the sources are {}", name, fmt::join(all, ", ")));
  }
  if (matches.size() > 1) {
    throw Refusal(fmt::format("'{}' could be {}", name, fmt::join(matches, " or ")));
  }
  return matches.front();
}

Instructions Sources::find_line(Line& line, const Executable* only) const {
  std::map<int, Instructions> by_number;
  for (const Executable* program : only != nullptr ? std::vector{only} : programs_) {
    for (Address pc = 0; pc < program->code_bytes; pc += instruction_bytes) {
      for (const Line& start : breakable_lines(*program, pc)) {
        if (start.file == line.file && start.number >= line.number) {
          by_number[start.number][program].insert(pc);
        }
      }
    }
  }
  if (by_number.empty()) {
    throw Refusal(fmt::format("{} has no code from line {} on{}", line.file, line.number,
                              only != nullptr ? " in that PE" : ""));
  }
  line.number = by_number.begin()->first;
  return by_number.begin()->second;
}

Instructions Sources::find_label(const std::string& name, const Executable* only) const {
  Instructions found;
  std::vector<std::string_view> known;
  for (const Executable* program : only != nullptr ? std::vector{only} : programs_) {
    for (const auto& [label, address] : program->labels) {
      known.push_back(label);
      if (label == name) {
        found[program].insert(address);
      }
    }
    if (program->debug_info) {
      for (const SourceLocation& function : program->debug_info->definitions_of(name)) {
        Line first{function.file, function.line};
        found[program].merge(find_line(first, program).at(program));
      }
    }
  }
  if (found.empty()) {
    throw Refusal(fmt::format("'{}' is no label, function, LINE or FILE:LINE{}", name,
                              did_you_mean(name, known)));
  }
  return found;
}

std::optional<std::string> Sources::read(const std::string& file) const {
  const auto digest = platform_.input_digests.find(file);
  if (digest == platform_.input_digests.end()) {
    const auto& built_in =
        std::ranges::find(catalog(), platform_.program, &CatalogEntry::name)->sources;
    // A program that also takes users' kernels marks its own in this way.
    const std::string mark = fmt::format("<{}>/", platform_.program);
    const std::string path = file.starts_with(mark) ? "kernels/" + file.substr(mark.size()) : file;
    const auto source = std::ranges::find(built_in, path, &EmbeddedFile::name);
    return source != built_in.end() ? std::optional(std::string(source->contents)) : std::nullopt;
  }
  // A pipe cannot be read twice.
  if (std::error_code ignored; !std::filesystem::is_regular_file(file, ignored)) {
    return std::nullopt;
  }
  Inputs inputs;
  std::string contents = inputs.read({file}, {});
  return inputs.digests().at(file) == digest->second ? std::optional(std::move(contents))
                                                     : std::nullopt;
}

const std::map<int, std::string>& Sources::text_of(const std::string& file) {
  if (!texts_.contains(file)) {
    const std::optional<std::string> contents = read(file);
    std::map<int, std::string>& text = texts_[file] = quoted_.at(file);
    std::istringstream lines(contents.value_or(""));
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
      text[++number] = line;
    }
  }
  return texts_[file];
}

}  // namespace wse::debugger
