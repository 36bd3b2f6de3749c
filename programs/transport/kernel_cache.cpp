#include "programs/transport/kernel_cache.hpp"

#include <algorithm>

#include "models/support/refusal.hpp"
#include "toolchain/translate.hpp"

namespace wse::transport {

std::shared_ptr<const Executable> KernelCache::compile(std::span<const EmbeddedFile> sources,
                                                       const std::string& path, const Chip& chip,
                                                       const Constants& constants) {
  auto entry = std::ranges::find_if(entries_, [&](const Entry& known) {
    return known.path == path && known.constants == constants && known.chip == chip;
  });
  if (entry == entries_.end()) {
    Entry made{path, chip, constants};
    try {
      made.executable = translate(embedded_reader(sources), path, chip, constants).executable;
    } catch (const Refusal&) {
      made.refusal = std::current_exception();
    }
    entry = entries_.insert(entry, std::move(made));
  }
  if (entry->refusal) {
    std::rethrow_exception(entry->refusal);
  }
  return entry->executable;
}

}  // namespace wse::transport
