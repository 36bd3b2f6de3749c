#include "models/wafer/loader.hpp"

#include <boost/container_hash/hash.hpp>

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
    code = intern(std::move(decoded));
  }
  return code;
}

std::shared_ptr<const Code> Loader::intern(Code code) {
  std::size_t hash = 0;
  for (const DecodedInstruction& instruction : code.instructions()) {
    boost::hash_combine(hash, instruction.word);
  }
  for (auto [known, end] = by_hash_.equal_range(hash); known != end; ++known) {
    if (*known->second == code) {
      return known->second;
    }
  }
  return by_hash_.emplace(hash, std::make_shared<const Code>(std::move(code)))->second;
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
