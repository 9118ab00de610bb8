#include "driver/search/schedule.h"

#include "driver/measure/confirm.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {

Deadline Schedule::end() const {
  return deadline - std::min<Seconds>(budget * shares::clearingUp, 1s);
}

Seconds Schedule::pairSeconds(BuildId build) const {
  return tried.race.runSeconds(baselineBuild) + tried.race.runSeconds(build);
}

Seconds Schedule::sharpPairSeconds(BuildId build) const {
  return pairSeconds(build) / std::max<size_t>(tried.evaluator.sharing().cores, 1);
}

int Schedule::pairsAlone(BuildId build, bool isQuick) const {
  if (!tried.evaluator.sharing())
    return 0;
  if (isQuick)
    return minConfirmationPairs;
  const int affordable = static_cast<int>(budget * shares::confirmation * 0.6 / pairSeconds(build));
  return std::clamp(affordable, minConfirmationPairs, tried.race.gain(build) > 0.05 ? 40 : 100);
}

int Schedule::confirmationPairs(BuildId build) const {
  const int affordable =
      static_cast<int>((budget * shares::confirmation - pairsAlone(build) * pairSeconds(build)) /
                       sharpPairSeconds(build));
  return std::min(pairsToConfirm(tried.race.gain(build), tried.race.noise()),
                  std::max(affordable, minConfirmationPairs + 1));
}

bool Schedule::affordsRebuild(const Candidate &candidate) const {
  return uses(candidate, entries::clone) || tried.evaluator.isProvisional(candidate) ||
         tried.evaluator.buildSeconds(candidate) < budget * shares::secondBuild;
}

bool Schedule::affordsUnmerged(Candidate candidate) const {
  candidate.merged = false;
  return tried.evaluator.buildSeconds(candidate) < budget * shares::fallback;
}

bool Schedule::affordsEarlyChecks() const {
  return tried.evaluator.checkSeconds() < budget * shares::earlyCheck;
}

bool Schedule::affordsAudits() const {
  return tried.race.runSeconds(baselineBuild) < budget * shares::auditedRun;
}

Seconds Schedule::runLimit() const {
  return 10 * tried.race.runSeconds(baselineBuild) + 5s;
}

Seconds Schedule::verificationSeconds(bool isQuick) const {
  const BuildId leader = tried.race.leader();
  const Candidate &candidate = tried.candidateOf(leader);
  const Seconds confirmation = 1.1 * (confirmationPairs(leader) * sharpPairSeconds(leader) +
                                      pairsAlone(leader, isQuick) * pairSeconds(leader));
  Seconds seconds =
      confirmation + 1.2 * tried.evaluator.checkSeconds() + 3 * tried.evaluator.waitSeconds();
  if (affordsRebuild(candidate))
    seconds += 1.2 * tried.evaluator.buildSeconds(candidate) + pairSeconds(leader);
  return seconds;
}

Deadline Schedule::endOfReduction() const {
  Candidate candidate = tried.candidateOf(tried.race.leader());
  Seconds seconds = verificationSeconds();

  if (const size_t parts = distinctChoices(candidate).size() + candidate.merged; parts > 1)
    seconds +=
        std::min(budget * shares::weighingParts, parts * (tried.evaluator.buildSeconds(candidate) +
                                                          8 * pairSeconds(tried.race.leader())));
  const bool isMerged = std::exchange(candidate.merged, false);
  if (isMerged && affordsUnmerged(candidate)) // Its fallback is built and confirmed as well.
    seconds +=
        std::min(seconds + tried.evaluator.buildSeconds(candidate), budget * shares::fallback);
  else if (!isMerged && llvm::count_if(candidate.recipes, std::not_fn(&Recipe::empty)) > 1)
    seconds += budget * shares::timingEachUnit;
  return end() - seconds;
}

Deadline Schedule::endOfFirstCandidate() const {
  return std::max(endOfSearch(), end() - tried.evaluator.checkSeconds() -
                                     3 * tried.evaluator.waitSeconds() -
                                     (2 * minConfirmationPairs + 2) * pairSeconds(baselineBuild));
}

Deadline Schedule::endOfLikelyCandidates() const {
  const Seconds rebuild = tried.evaluator.buildSeconds(tried.candidateOf(tried.race.leader()));
  return std::max(endOfSearch(), std::min(endOfFirstCandidate() - rebuild,
                                          end() - budget * shares::afterLikelyCandidates));
}

Deadline Schedule::endOfSearch() const {
  const Candidate &candidate = tried.candidateOf(tried.race.leader());
  const Seconds perChoice =
      tried.evaluator.buildSeconds(candidate) + 10 * tried.race.runSeconds(tried.race.leader());
  return endOfReduction() - (candidate.size() < 2 ? 0s
                                                  : std::min(budget * shares::reduction,
                                                             candidate.size() * perChoice));
}

} // namespace ct
