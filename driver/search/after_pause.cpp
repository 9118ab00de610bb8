#include "driver/search/after_pause.h"

namespace ct {

llvm::Expected<bool> hugePagesPayAfterPause(Arena &arena, const Plan &plan, double deadline) {
  constexpr int trials = 3;
  constexpr double pauseSeconds = 3;
  // What a cluster's node did just before a task is not ours to decide.
  if (arena.givesRatios() || arena.now() + 2 * trials * pauseSeconds > deadline)
    return false;
  CT_TRY(built, arena.build({plan, without(plan, {{entries::hugePages, "on"}})}, deadline));
  const BuildId *huge = std::get_if<BuildId>(&built[0]), *plain = std::get_if<BuildId>(&built[1]);
  // One build against itself could pass by luck, and would then vouch for plans that differ.
  if (!huge || !plain || *huge == *plain)
    return false;
  for (int trial = 0; trial < trials; ++trial) {
    arena.pause(pauseSeconds);
    CT_TRY(rested, arena.run(*huge, deadline - arena.now()));
    CT_TRY(usual, arena.run(*plain, deadline - arena.now()));
    if (rested.refusal || usual.refusal || rested.wallSeconds > usual.wallSeconds)
      return false;
  }
  return true;
}

} // namespace ct
