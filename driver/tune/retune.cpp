#include "driver/tune/retune.h"

#include <cmath>

namespace ct {

llvm::Expected<bool> oldWinnerStillFits(CandidateSet &tried, const CacheUpdater &updater) {
  constexpr double leastKnownShare = 0.8;
  constexpr size_t pairs = 5;
  if (!updater.hasUnverifiedTuning() || updater.knownShare() < leastKnownShare)
    return false;
  Race &race = tried.race;
  const std::optional<BuildId> build = tried.incumbent;
  if (!build)
    return false;
  CT_CHECK(race.sample(*build, pairs));
  const double before = std::log(updater.oldSpeedup());
  if (race.refusal(*build) || race.gain(*build) < before / 2 ||
      std::abs(race.gain(*build) - before) > 0.1 * before + 2 * race.error(*build))
    return false;
  race.promote(*build);
  return true;
}

llvm::Expected<bool> oldWinnerHarms(CandidateSet &tried, const CacheUpdater &updater,
                                    const Schedule &schedule) {
  constexpr int pairs = 12;
  const std::optional<BuildId> build = tried.buildOf(updater.oldWinner());
  if (!build || !tried.race.has(*build))
    return false;
  const std::optional<Refusal> refusal = tried.race.refusal(*build);
  if (refusal && llvm::is_contained({Refusal::WrongOutput, Refusal::Crashed, Refusal::CheckFailed},
                                    refusal->kind))
    return true;
  if (!refusal && tried.race.gain(*build) > -0.01)
    return false;
  // It may have been released.
  CT_CHECK(tried.evaluator.build({updater.oldWinner()}, schedule.end()).takeError());
  std::mt19937_64 random;
  CT_TRY(result,
         confirm(tried.evaluator, *build, pairs, schedule.end(), schedule.runLimit(), random));
  // A cluster that had no node for it in time has shown nothing.
  return result.refusal ? tried.evaluator.now() < schedule.end() : isSurelySlower(result.estimate);
}

} // namespace ct
