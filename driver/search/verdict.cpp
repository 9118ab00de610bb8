#include "driver/search/verdict.h"

#include "support/interrupt.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

class Judge {
public:
  Judge(CandidateSet &tried, const Schedule &schedule, uint64_t seed, bool isQuick = false)
      : tried(tried), evaluator(tried.evaluator), schedule(schedule), random(seed),
        isQuick(isQuick) {}

  llvm::Expected<Verdict> decide(size_t evaluations) {
    Verdict verdict;
    while (!verdict.finalist && tried.race.leader() != baselineBuild && hasTime(0s)) {
      CT_CHECK(confirmLeader(verdict));
      if (!verdict.finalist)
        CT_CHECK(tried.race.settle(evaluator.now() + (schedule.end() - evaluator.now()) / 3, 0));
    }
    if (!verdict.accepted)
      return verdict;
    llvm::Error error =
        verdict.finalist->candidate.merged ? confirmFallback(verdict) : timeEachUnit(verdict);
    if (!error)
      error = weighEachPart(verdict, evaluations - std::min(evaluations, tried.race.size()));
    // The winner stands without these.
    if (!interrupted() && error)
      return error;
    llvm::consumeError(std::move(error));
    return verdict;
  }

  llvm::Error confirmLeader(Verdict &verdict) {
    CT_CHECK(holdAgainstIncumbent());
    const BuildId build = tried.race.leader();
    const Candidate &candidate = tried.candidateOf(build);
    CT_TRY(result, verifyAndConfirm(candidate, build, schedule.confirmationPairs(build)));
    if (result.refusal)
      tried.race.disqualify(build, *result.refusal);
    else
      verdict = {ConfirmedCandidate{candidate, result.estimate, evaluator.cpu(), result.parts},
                 result.accepted()};
    return llvm::Error::success();
  }

private:
  bool hasTime(Seconds extraSeconds) const {
    const Seconds pairs = 2 * minConfirmationPairs * tried.race.runSeconds(tried.race.leader());
    return evaluator.now() + extraSeconds + evaluator.checkSeconds() + evaluator.waitSeconds() +
               pairs <
           schedule.end();
  }

  /// Gives the lead to the cached tuning, unless the leader is at least as fast on fresh pairs.
  llvm::Error holdAgainstIncumbent() {
    Race &race = tried.race;
    const BuildId leader = race.leader(), incumbent = tried.incumbent.value_or(leader);
    if (incumbent == leader || race.refusal(incumbent) ||
        race.gain(leader) - race.gain(incumbent) > 0.05 + 3 * race.error(incumbent))
      return llvm::Error::success();
    CT_TRY(duel,
           confirm(evaluator, leader, schedule.confirmationPairs(leader) / 2 + minConfirmationPairs,
                   evaluator.now() + (schedule.end() - evaluator.now()) / 4, schedule.runLimit(),
                   random, incumbent));
    if (duel.refusal || duel.estimate.speedup < 1)
      race.promote(incumbent);
    return llvm::Error::success();
  }

  llvm::Expected<Confirmation> verifyAndConfirm(const Candidate &candidate, BuildId build,
                                                int pairs) {
    const int pairsAlone = schedule.pairsAlone(tried.race.leader(), isQuick);
    if (schedule.affordsRebuild(candidate)) {
      CT_TRY(rebuilt, evaluator.rebuildAndRun(candidate, build, schedule.end()));
      if (const Refusal *refusal = std::get_if<Refusal>(&rebuilt))
        return Confirmation{.refusal = *refusal};
      build = std::get<BuildId>(rebuilt);
    }
    CT_TRY(failedCheck, evaluator.check(build, schedule.end()));
    if (failedCheck)
      return Confirmation{.refusal = failedCheck};
    return confirmAlsoAlone(evaluator, build, pairs, pairsAlone, schedule.end(),
                            schedule.runLimit(), random);
  }

  /// Nothing if it does not build in time, or is the baseline.
  llvm::Expected<std::optional<BuildId>> buildOne(const Candidate &candidate) {
    CT_TRY(built, evaluator.build({candidate}, schedule.end()));
    const BuildId *build = std::get_if<BuildId>(&built.front());
    if (!build || *build == baselineBuild || tried.race.refusal(*build) || !hasTime(0s))
      return std::nullopt;
    return *build;
  }

  llvm::Error confirmFallback(Verdict &verdict) {
    Candidate candidate = verdict.finalist->candidate;
    candidate.merged = false;
    if (!schedule.affordsUnmerged(candidate) || !hasTime(evaluator.buildSeconds(candidate)))
      return llvm::Error::success();
    CT_TRY(build, buildOne(candidate));
    if (!build)
      return llvm::Error::success();
    CT_TRY(result, verifyAndConfirm(candidate, *build,
                                    2 * schedule.confirmationPairs(tried.race.leader())));
    if (result.accepted())
      verdict.fallback = {candidate, result.estimate, evaluator.cpu()};
    return llvm::Error::success();
  }

  llvm::Error timeEachUnit(Verdict &verdict) {
    const Candidate &winner = verdict.finalist->candidate;
    size_t remaining = llvm::count_if(winner.recipes, std::not_fn(&Recipe::empty));
    for (const auto &[unit, recipe] : winner.recipes.entries()) {
      Candidate candidate(winner.recipes.size());
      candidate.recipes[unit] = recipe;
      if (candidate == winner)
        verdict.alone[unit] = verdict.finalist->estimate;
      if (candidate == winner || recipe.empty() || !hasTime(0s))
        continue;
      CT_TRY(build, buildOne(candidate));
      const Deadline deadline =
          evaluator.now() + (schedule.end() - evaluator.now()) / (1 + remaining--);
      if (!build)
        continue;
      CT_TRY(result, confirm(evaluator, *build, 20, deadline, schedule.runLimit(), random));
      if (!result.refusal)
        verdict.alone[unit] = result.estimate;
    }
    return llvm::Error::success();
  }

  llvm::Error weighEachPart(Verdict &verdict, size_t spare) {
    constexpr int pairs = 8;
    const Candidate &winner = verdict.finalist->candidate;
    std::vector<std::pair<std::string, Candidate>> parts;
    for (const Choice &choice : distinctChoices(winner))
      parts.emplace_back(choice.entry + "=" + choice.value, without(winner, choice));
    if (winner.merged && schedule.affordsUnmerged(winner))
      parts.emplace_back("merge", winner).second.merged = false;
    for (const auto &[part, rest] : llvm::reverse(parts)) {
      if (rest.size() == 0)
        verdict.worth[part] = verdict.finalist->estimate;
      if (rest.size() == 0 || rest == winner ||
          !hasTime(evaluator.buildSeconds(rest) +
                   minConfirmationPairs * tried.race.runSeconds(baselineBuild)))
        continue;
      CT_TRY(built, evaluator.build({rest}, schedule.end()));
      const BuildId *build = std::get_if<BuildId>(&built.front());
      const bool isNew = build && !tried.race.has(*build) &&
                         !(verdict.fallback && verdict.fallback->candidate == rest);
      if (!build || !hasTime(0s) || (isNew && spare == 0))
        continue;
      spare -= isNew;
      CT_TRY(result, confirm(evaluator, *tried.buildOf(winner), pairs, schedule.end(),
                             schedule.runLimit(), random, *build));
      if (!result.refusal)
        verdict.worth[part] = result.estimate;
    }
    return llvm::Error::success();
  }

  CandidateSet &tried;
  Evaluator &evaluator;
  const Schedule &schedule;
  std::mt19937_64 random;
  bool isQuick;
};

} // namespace

llvm::Expected<Verdict> judge(CandidateSet &tried, const Schedule &schedule, uint64_t seed,
                              size_t evaluations) {
  return Judge(tried, schedule, seed).decide(evaluations);
}

llvm::Expected<bool> Checkpoint::takeIfDue() {
  const double gain = tried.race.gain(tried.race.leader());
  const Instant now = tried.evaluator.now();
  const Seconds cost = schedule.verificationSeconds(/*isQuick=*/true);
  if (gain < gainThen + 0.02 || now - takenAt < 25 * cost ||
      schedule.endOfSearch() - now < 5 * cost)
    return false;
  Verdict fresh;
  CT_CHECK(Judge(tried, schedule, tried.race.size(), /*isQuick=*/true).confirmLeader(fresh));
  const bool isBetter =
      fresh.accepted && (!verdict.accepted || fresh.finalist->estimate.speedup >
                                                  1.01 * verdict.finalist->estimate.speedup);
  if (isBetter)
    verdict = fresh;
  gainThen = tried.race.gain(tried.race.leader());
  takenAt = tried.evaluator.now();
  return isBetter;
}

} // namespace ct
