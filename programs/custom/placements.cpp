#include "programs/custom/placements.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "models/support/spelling.hpp"
#include "toolchain/translate.hpp"

namespace wse::custom {
namespace {

Constants read_constants(Keys& keys) {
  Constants constants;
  for (const std::string& name : keys.names()) {
    constants[name] = keys.number(name);
  }
  return constants;
}

/// It tells 0 from 0.0 and from -0.0, as a source can.
std::string exact_text_of(const Constants& constants) {
  std::string text;
  for (const auto& [name, value] : constants) {
    const auto digits = [](auto number) { return fmt::format("{:#}", number); };
    text += fmt::format("{}={}\n", name, std::visit(digits, value));
  }
  return text;
}

/// A constant that none of the sources it was given to uses is most likely misspelled.
void refuse_unused_constants(Keys& constants, std::span<const Translation> sources) {
  std::vector<std::string_view> defaults;
  for (const Translation& source : sources) {
    defaults.insert(defaults.end(), source.defaults.begin(), source.defaults.end());
  }
  for (const std::string& name : constants.names()) {
    const auto ignores_it = [&name](const Translation& source) {
      return std::ranges::count(source.unused_constants, name) > 0;
    };
    if (std::ranges::all_of(sources, ignores_it)) {
      throw Refusal(constants.where(name), fmt::format("no source uses the constant '{}'{}", name,
                                                       did_you_mean(name, defaults)));
    }
  }
}

/// Translates the sources of `place`. Its entries often differ only in their regions and sockets,
/// and those share one translation.
class Translator {
 public:
  explicit Translator(Keys& common_keys)
      : common_keys_(common_keys), common_(read_constants(common_keys)) {}

  /// Each entry gets a program of its own, since profiles and checks go by program.
  std::shared_ptr<const Executable> program_of(Keys& entry, const Chip& chip) {
    Keys& own = entry.mapping("constants");
    Constants constants = read_constants(own);
    constants.insert(common_.begin(), common_.end());
    const std::size_t most_bytes = language_of(entry.text("source", std::nullopt)).max_bytes;
    const InputFile file = entry.file_within("source", most_bytes);

    const auto [found, is_new] =
        indices_.try_emplace({&chip, file.name, exact_text_of(constants)}, translations_.size());
    if (is_new) {
      const FileReader read_include = [&](const std::string& path) {
        return entry.included_file("source", path, most_bytes);
      };
      translations_.push_back(translate(file, chip, {constants, read_include}));
    }
    const Translation& translation = translations_[found->second];
    refuse_unused_constants(own, {&translation, 1});
    return std::make_shared<Executable>(*translation.executable);
  }

  void refuse_unused_common_constants() const {
    refuse_unused_constants(common_keys_, translations_);
  }

 private:
  Keys& common_keys_;
  Constants common_;
  std::vector<Translation> translations_;
  /// Of those, by chip, file and constants.
  std::map<std::tuple<const Chip*, std::string, std::string>, std::size_t> indices_;
};

}  // namespace

Placements::Placements(ZoneMap zones, const Regions& regions, Keys& program, Wiring& wiring)
    : zones_(std::move(zones)), placement_at_(zones_.topology().area()) {
  const std::vector<Keys*> entries = program.mappings("place");
  if (entries.empty()) {
    throw Refusal(program.where("place"), "'place' must list at least one source");
  }
  Translator translator(program.mapping("constants"));
  const Topology topology = zones_.topology();
  for (Keys* entry : entries) {
    const Region region = regions.of(*entry);
    const Role role = entry->boolean("background", false) ? Role::background : Role::foreground;
    Placement placement{region, role, entry->where("source")};
    ZonedProgram source([&](const Chip& chip) { return translator.program_of(*entry, chip); });
    for (const Coord at : one_pe_of_each_kind(topology, region)) {
      placement.translations.emplace_back(topology.core(at), source.for_pe(topology, at));
    }
    // A source that is placed nowhere must still be right, and still uses its constants.
    if (placement.translations.empty()) {
      translator.program_of(*entry, *topology.chips().front());
    }
    add(std::move(placement));
    wiring.read_sockets(region, entry->mapping("sockets"));
  }
  translator.refuse_unused_common_constants();
}

void Placements::add(Placement placement) {
  const Placement& added = placements_.emplace_back(std::move(placement));
  const Area grid = placement_at_.area();
  added.region.for_each([&](Coord at) {
    if (!grid.contains(at)) {
      return;  // the layout refuses it
    }
    if (placement_at_[at] != nullptr) {
      throw Refusal(added.where, fmt::format("PE {} already runs {}", to_string(at),
                                             program_on(at, added.where).name));
    }
    placement_at_[at] = &added;
  });
}

const Executable& Placements::program_on(Coord at, const SourceLocation& where) const {
  if (!placement_at_.area().contains(at) || placement_at_[at] == nullptr) {
    throw Refusal(where, fmt::format("no program is placed on PE {}", to_string(at)));
  }
  return *placement_at_[at]->program_for(zones_.topology().core(at));
}

void Placements::apply(Layout& layout) const {
  for (const Placement& placement : placements_) {
    ZonedProgram program([&](const Chip& chip) { return placement.program_for(chip); });
    layout.place(placement.region, program, placement.role, placement.where);
  }
}

const std::shared_ptr<const Executable>& Placements::Placement::program_for(
    const CoreParameters& core) const {
  const auto is_for_core = [&](const auto& translation) { return translation.first == core; };
  return std::ranges::find_if(translations, is_for_core)->second;
}

}  // namespace wse::custom
