#pragma once

#include <exception>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "models/support/embedded_file.hpp"
#include "toolchain/source/translation.hpp"

namespace wse::transport {

/// Compiles each variant of a kernel once. To find what fits a PE takes trial compilations, and the
/// run then needs the last of them again. It is for one thread.
class KernelCache {
 public:
  /// A path must always stand for the same file.
  std::shared_ptr<const Executable> compile(std::span<const EmbeddedFile> sources,
                                            const std::string& path, const Chip& chip,
                                            const Constants& constants);

 private:
  struct Entry {
    std::string path;
    Chip chip;
    Constants constants;
    std::shared_ptr<const Executable> executable;
    /// In its place, such as for a variant that does not fit.
    std::exception_ptr refusal;
  };

  std::vector<Entry> entries_;
};

}  // namespace wse::transport
