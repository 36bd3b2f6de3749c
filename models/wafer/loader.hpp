#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "models/image/image.hpp"
#include "models/pe/core.hpp"

namespace wse {

/// Prepares the cores of an image, decoding each program once. Programs with the same instructions
/// and initial data get the same `Code`, so that an engine can share its work among them.
class Loader {
 public:
  /// The image must outlive the cores.
  explicit Loader(const Image& image, CoreObserver* observer = nullptr)
      : image_(image), observer_(observer) {}

  // All only for a tile that has an executable.
  const std::shared_ptr<const Code>& code_of(Coord at);
  CoreSetup core_setup(Coord at);
  /// At cycle 0.
  const Memory& initial_memory(Coord at) const { return *image_.tiles[at].memory; }

 private:
  struct Known {
    std::shared_ptr<const Code> code;
    const Executable* executable = nullptr;
  };

  std::shared_ptr<const Code> intern(Code code, const Executable& executable);

  const Image& image_;
  CoreObserver* observer_;
  std::unordered_multimap<std::size_t, Known> by_hash_;
  std::map<std::pair<const CoreParameters*, const Executable*>, std::shared_ptr<const Code>>
      decoded_;
};

}  // namespace wse
