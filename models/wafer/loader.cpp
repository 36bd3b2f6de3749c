#include "models/wafer/loader.hpp"

#include <bit>

#include "models/wafer/page_hashes.hpp"

namespace wse {

const std::shared_ptr<const Code>& Loader::code_of(Coord at) {
  const TileImage& tile = image_.tiles[at];
  const CoreParameters& core = image_.topology().core(at);
  std::shared_ptr<const Code>& code = decoded_[{&core, tile.executable.get()}];
  if (!code) {
    Code decoded(core, image_.chip.colors, *tile.memory, tile.executable->code_bytes);
    for (const IndexCheck& check : tile.executable->index_checks) {
      decoded.add_bound(check.bound);
    }
    for (const ArrayPass& pass : tile.executable->array_passes) {
      decoded.add_pass(pass);
    }
    code = intern(std::move(decoded), *tile.executable);
  }
  return code;
}

std::shared_ptr<const Code> Loader::intern(Code code, const Executable& executable) {
  const Memory& memory = executable.memory;
  PageHashes hashes;
  std::size_t hash = 0;
  for (Address at = 0; at < executable.used_bytes; at += Memory::page_bytes) {
    hash = std::rotl(hash, 1) ^ hashes.of(memory, at / Memory::page_bytes);
  }
  for (auto [entry, end] = by_hash_.equal_range(hash); entry != end; ++entry) {
    if (const Known& known = entry->second;
        *known.code == code && known.executable->memory == memory) {
      return known.code;
    }
  }
  auto shared = std::make_shared<const Code>(std::move(code));
  by_hash_.emplace(hash, Known{shared, &executable});
  return shared;
}

CoreSetup Loader::core_setup(Coord at) {
  return {image_.topology().core(at),
          *image_.tiles[at].fabric,
          code_of(at),
          at,
          image_.launch_cycle(at),
          observer_};
}

}  // namespace wse
