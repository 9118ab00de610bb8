#include "driver/tune/retune.h"

#include <cmath>

namespace ct {

llvm::Expected<bool> oldWinnerStillFits(Contest &contest, const Store &store, double deadline) {
  constexpr double leastKnownShare = 0.8;
  constexpr size_t pairs = 5;
  if (!store.hasStaleTuning() || store.knownShare() < leastKnownShare)
    return false;
  Race &race = contest.race;
  CT_CHECK(contest.enter({store.oldWinner()}, deadline));
  const std::optional<BuildId> build = contest.buildOf(store.oldWinner());
  if (!build || *build == baselineBuild)
    return false;
  CT_CHECK(race.sample(*build, pairs));
  const double before = std::log(store.oldSpeedup());
  if (race.refusal(*build) || race.gain(*build) < before / 2 ||
      std::abs(race.gain(*build) - before) > 0.1 * before + 2 * race.error(*build))
    return false;
  race.promote(*build);
  return true;
}

} // namespace ct
