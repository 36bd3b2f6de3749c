#include "models/wafer/profiler.hpp"

namespace wse {

Profiler::Profiler(const Image& image)
    : activity_(image.tiles.area()), accounts_(image.tiles.area()) {
  for (std::size_t index = 0; index < image.tiles.size(); ++index) {
    const TileImage& tile = image.tiles[index];
    if (const Executable* executable = tile.executable.get()) {
      const auto [program, is_new] = programs_.try_emplace(executable);
      Account& account = program->second;
      if (is_new) {
        account.first_instruction = instructions_.size();
        account.instruction_count = executable->code_bytes / instruction_bytes;
        instructions_.resize(instructions_.size() + account.instruction_count);
      }
      accounts_[index] = account;
    }
    if (tile.is_working()) {
      accounts_[index].activity_block = activity_.block_of(accounts_.area().coord_of(index));
    }
  }
}

Profile Profiler::profile() const {
  Profile profile{.activity = activity_};
  for (const auto& [executable, account] : programs_) {
    const auto first = instructions_.begin() + account.first_instruction;
    profile.instructions[executable].assign(first, first + account.instruction_count);
  }
  return profile;
}

void Profiler::on_issue(Coord at, Cycle now, const Issue& issue) {
  on_issues(at, now, 1, 1, issue.pc);
}

}  // namespace wse
