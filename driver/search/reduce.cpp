#include "driver/search/reduce.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace ct {
namespace {

/// The least gains that justify a longer recipe, and a slower build.
constexpr double worthAChoice = 0.004, worthMerging = 0.015;

/// Whether a build is as fast as the leader. Every step is held against the leader and not against
/// the step before, so that small losses cannot add up.
llvm::Expected<bool> keepsUp(CandidateSet &tried, BuildId build, double tolerance,
                             Deadline deadline) {
  constexpr double wantedError = 0.007;
  Race &race = tried.race;
  const auto pairs =
      static_cast<size_t>(std::clamp(std::pow(race.noise() / wantedError, 2), 3.0, 30.0));
  for (size_t done = 1; done <= pairs; ++done) {
    if (tried.evaluator.now() > deadline)
      return false;
    CT_CHECK(race.sample(build, done));
    const double doubt = done < pairs ? 2 * race.noise() / std::sqrt(done) : 0;
    if (race.refusal(build) || race.gain(race.leader()) - race.gain(build) > tolerance + doubt)
      return false;
  }
  return true;
}

/// Drops choices from the front of the list, and skips one that is needed. The candidates of a
/// round drop one, two and more of them, as most are not needed. Returns the candidate that is
/// left.
llvm::Expected<Candidate> dropChoices(CandidateSet &tried, Candidate candidate, bool onlyInert,
                                      Deadline deadline, size_t evaluations) {
  Evaluator &evaluator = tried.evaluator;
  const std::vector<Choice> choices = distinctChoices(candidate);
  for (llvm::ArrayRef<Choice> left = choices; !left.empty();) {
    const size_t width =
        std::min({evaluator.width(), left.size(), evaluations - tried.race.size()});
    if (width == 0 || evaluator.now() + evaluator.buildSeconds(candidate) > deadline)
      break;
    std::vector<Candidate> candidates;
    for (size_t count = 1; count <= width; ++count)
      candidates.push_back(without(candidate, left.take_front(count)));
    CT_CHECK(tried.build(candidates, deadline));
    for (const Candidate &smaller : candidates) {
      left = left.drop_front();
      const std::optional<BuildId> build = tried.buildOf(smaller);
      bool asGood = build == tried.buildOf(candidate) || build == tried.race.leader();
      if (!asGood && !onlyInert && build && *build != baselineBuild)
        CT_CHECK(keepsUp(tried, *build, worthAChoice, deadline).moveInto(asGood));
      if (!asGood)
        break;
      candidate = smaller;
    }
  }
  return candidate;
}

/// Merged units are compiled twice in every clean build, so the merging has to earn that.
llvm::Expected<Candidate> dropMerging(CandidateSet &tried, Candidate candidate, Deadline deadline,
                                      size_t evaluations) {
  Candidate apart = candidate;
  apart.merged = false;
  if (!candidate.merged || tried.race.size() >= evaluations ||
      tried.evaluator.now() + tried.evaluator.buildSeconds(apart) > deadline)
    return candidate;
  CT_CHECK(tried.build({apart}, deadline));
  const std::optional<BuildId> build = tried.buildOf(apart);
  if (!build || *build == baselineBuild)
    return candidate;
  // One stalled run must not keep it.
  constexpr size_t leastPairs = 5;
  if (tried.evaluator.now() + 2 * leastPairs * tried.race.runSeconds(tried.race.leader()) <
      deadline)
    CT_CHECK(tried.race.sample(*build, leastPairs));
  CT_TRY(asGood, keepsUp(tried, *build, worthMerging, deadline));
  return asGood ? apart : candidate;
}

} // namespace

llvm::Error reduce(CandidateSet &tried, Deadline deadline, size_t evaluations) {
  Candidate candidate = tried.candidateOf(tried.race.leader());
  CT_CHECK(dropMerging(tried, candidate, deadline, evaluations).moveInto(candidate));
  // Choices that change no code go first, since they cost no runs.
  for (const bool onlyInert : {true, false})
    if (candidate.size() > 1)
      CT_CHECK(dropChoices(tried, candidate, onlyInert, deadline, evaluations).moveInto(candidate));
  tried.race.promote(*tried.buildOf(candidate));
  return llvm::Error::success();
}

} // namespace ct
