#include "programs/transport/kernel_cache.hpp"

#include "toolchain/translate.hpp"

namespace wse::transport {

std::shared_ptr<const Executable> KernelCache::compile(std::span<const EmbeddedFile> sources,
                                                       const std::string& path, const Chip& chip,
                                                       const Constants& constants) {
  for (const Entry& entry : entries_) {
    if (entry.path == path && entry.constants == constants && entry.chip == chip) {
      return entry.executable;
    }
  }
  auto executable = translate(embedded_reader(sources), path, chip, constants).executable;
  entries_.push_back({path, chip, constants, executable});
  return executable;
}

}  // namespace wse::transport
