#include "programs/csl_host/compiler/output_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "models/support/staged_file.hpp"
#include "models/wafer/digest.hpp"
#include "programs/csl_host/compiler/flags.hpp"
#include "toolchain/csl/compile.hpp"

namespace wse::csl::sdk {
namespace {

namespace fs = std::filesystem;

/// Of all three files. The Python package has it too.
constexpr int folder_format_version = 1;
constexpr const char* recipe_file = "bin/program.cbor";

/// All that it takes to compile a program again.
struct Recipe {
  int version = folder_format_version;
  /// Where `cslc` was started.
  std::string directory;
  std::vector<std::string> arguments;
  std::map<std::string, std::string> params;
  /// By their full paths.
  std::map<std::string, std::string> sources;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Recipe, version, directory, arguments, params, sources)

std::string full_path(const fs::path& file) {
  return fs::absolute(file).lexically_normal();
}

Recipe recipe_of(std::span<const std::string> arguments, const Request& request,
                 const Compilation& compilation) {
  Recipe recipe{.directory = fs::current_path(),
                .arguments = {arguments.begin(), arguments.end()},
                .params = request.params};
  for (const std::string& source : compilation.source_files) {
    std::ostringstream contents;
    contents << std::ifstream(source, std::ios::binary).rdbuf();
    recipe.sources[full_path(source)] = contents.str();
  }
  return recipe;
}

Recipe read_recipe(const fs::path& file) {
  try {
    const auto json = nlohmann::json::from_cbor(std::ifstream(file, std::ios::binary));
    if (json.at("version") == folder_format_version) {
      return json.get<Recipe>();
    }
  } catch (const nlohmann::json::exception&) {
    throw Refusal({file.string()}, "this file is missing or damaged; compile again");
  }
  throw Refusal({file.string()}, "the cslc of another wsesim wrote this; compile again");
}

/// The paths of a compilation are relative to where it was started, and may not be to here.
Request request_of(const Recipe& recipe) {
  Request request = parse_compiler_flags(recipe.arguments).request;
  request.params = recipe.params;
  const auto seen_from_here = [&](const fs::path& path) {
    return (recipe.directory / path).lexically_normal().lexically_proximate(fs::current_path());
  };
  request.layout_file = seen_from_here(request.layout_file);
  for (fs::path& path : request.import_paths) {
    path = seen_from_here(path);
  }
  return request;
}

/// The compiler only warns, but a sweep over a misspelt param would give the same run each time.
void require_known_params(const Setup& setup, const Request& request,
                          const Compilation& compilation) {
  for (const auto& [name, value] : setup.params) {
    const std::string complaint =
        fmt::format("{} has no param '{}'", request.layout_file.string(), name);
    if (std::ranges::any_of(compilation.warnings,
                            [&](const std::string& line) { return line.ends_with(complaint); })) {
      throw Refusal({"program.params"}, complaint);
    }
  }
}

/// To compile with other values now would leave those in `out.json` behind.
void require_same_params(const Setup& setup, const Recipe& recipe, const fs::path& folder) {
  for (const auto& [name, value] : setup.params) {
    if (const auto used = recipe.params.find(name);
        used == recipe.params.end() || used->second != value) {
      throw Refusal({"program.params"},
                    fmt::format("'{}' was not compiled with {} = {}; let the command run cslc too",
                                fs::proximate(folder).string(), name, value));
    }
  }
}

/// As CSL writes it. Null for a type that the host cannot pass.
nlohmann::json type_name(ScalarType type) {
  const int bits = 8 * type.bytes;
  switch (type.kind) {
    case ScalarType::Kind::signed_integer:
      return fmt::format("i{}", bits);
    case ScalarType::Kind::unsigned_integer:
      return fmt::format("u{}", bits);
    case ScalarType::Kind::real:
      return fmt::format("f{}", bits);
    case ScalarType::Kind::boolean:
      return "bool";
    case ScalarType::Kind::other:
      break;
  }
  return nullptr;
}

nlohmann::json exports_json(const std::vector<ExportedName>& exports) {
  auto symbols = nlohmann::json::array();
  for (const ExportedName& exported : exports) {
    auto inputs = nlohmann::json::array();
    for (const ExportedName::Parameter& parameter : exported.parameters) {
      inputs.push_back({{"name", parameter.name}, {"type", type_name(parameter.type)}});
    }
    symbols.push_back({{"id", symbols.size()},
                       {"name", exported.name},
                       {"kind", exported.is_function ? "Func" : "Var"},
                       {"type", exported.type},
                       {"inputs", inputs}});
  }
  return {{"rpc_symbols", symbols}};
}

nlohmann::json summary_json(const Request& request, const Compilation& compilation) {
  const Area area = compilation.image.tiles.area();
  return {{"params", request.params},
          {"colors", request.colors},
          {"wsesim",
           {{"version", folder_format_version},
            {"size", {area.width, area.height}},
            {"offsets", {request.fabric_offsets.x, request.fabric_offsets.y}}}}};
}

void write_json(const fs::path& path, const nlohmann::json& json) {
  StagedFile file(path);
  file.stream() << json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
  file.commit();
}

}  // namespace

Compilation compile_into_folder(std::span<const std::string> arguments, const Setup& setup) {
  CompilerFlags flags = parse_compiler_flags(arguments);
  Request& request = flags.request;
  request.chip = setup.chip_for(request.architecture);
  for (const auto& [name, value] : setup.params) {
    request.params[name] = value;
  }
  StagedFile file(flags.output_folder / recipe_file);
  Compilation compilation = compile(request);
  require_known_params(setup, request, compilation);
  if (flags.warnings_are_errors && !compilation.warnings.empty()) {
    throw Refusal(fmt::format("{}", fmt::join(compilation.warnings, "\n")));
  }

  nlohmann::json::to_cbor(recipe_of(arguments, request, compilation), file.stream());
  file.commit();
  write_json(flags.output_folder / "bin/out_rpc.json", exports_json(compilation.exports));
  write_json(flags.output_folder / "out.json", summary_json(request, compilation));
  return compilation;
}

CompiledProgram load_from_folder(const fs::path& folder, const Setup& setup) {
  const Recipe recipe = read_recipe(fs::proximate(folder / recipe_file));
  require_same_params(setup, recipe, folder);
  Request request = request_of(recipe);
  request.chip = setup.chip_for(request.architecture);

  CompiledProgram program{request.architecture};
  request.read_file = [&](const std::string& path) {
    const auto source = recipe.sources.find(full_path(path));
    if (source == recipe.sources.end()) {
      throw Refusal(fmt::format("cslc did not read '{}'; compile again", path));
    }
    program.source_digests[path] = digest_of(std::as_bytes(std::span(source->second)));
    return InputFile{path, source->second};
  };
  program.compilation = compile(request);
  return program;
}

}  // namespace wse::csl::sdk
