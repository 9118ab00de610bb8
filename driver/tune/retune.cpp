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

llvm::Expected<bool> oldWinnerHarms(Contest &contest, const Store &store,
                                    const Schedule &schedule) {
  constexpr int pairs = 12;
  const std::optional<BuildId> build = contest.buildOf(store.oldWinner());
  if (!build || !contest.race.has(*build))
    return false;
  const std::optional<Refusal> refusal = contest.race.refusal(*build);
  if (refusal && llvm::is_contained({Refusal::WrongOutput, Refusal::Crashed, Refusal::CheckFailed},
                                    refusal->kind))
    return true;
  if (!refusal && contest.race.gain(*build) > -0.01)
    return false;
  // It may have been released.
  CT_CHECK(contest.arena.build({store.oldWinner()}, schedule.end()).takeError());
  std::mt19937_64 random;
  CT_TRY(result,
         confirm(contest.arena, *build, pairs, schedule.end(), schedule.runLimit(), random));
  // A cluster that had no node for it in time has shown nothing.
  return result.refusal ? contest.arena.now() < schedule.end() : isSurelySlower(result.estimate);
}

} // namespace ct
