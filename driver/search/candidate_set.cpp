#include "driver/search/candidate_set.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {

CandidateSet::CandidateSet(Evaluator &evaluator, size_t units)
    : evaluator(evaluator), race(evaluator, evaluator.calibration()),
      hasSeveralWorkloads(!evaluator.calibration().back().parts.empty()) {
  outcomes[Candidate(units)] = baselineBuild;
  candidates[baselineBuild] = Candidate(units);
}

llvm::Error CandidateSet::build(std::vector<Candidate> entrants, Deadline deadline) {
  std::erase_if(entrants, [&](const Candidate &candidate) { return hasTried(candidate); });
  CT_TRY(results, evaluator.build(entrants, deadline));
  for (const auto &[candidate, result] : llvm::zip(entrants, results)) {
    const BuildId *build = std::get_if<BuildId>(&result);
    // A build that the deadline cut short says nothing about its candidate.
    if (build || evaluator.now() <= deadline)
      outcomes[candidate] = result;
    if (build && (!candidates.contains(*build) || candidate.size() < candidates.at(*build).size()))
      candidates[*build] = candidate;
  }
  return llvm::Error::success();
}

llvm::Error CandidateSet::enter(const std::vector<Candidate> &entrants, Deadline deadline) {
  CT_CHECK(build(entrants, deadline));
  std::vector<BuildId> builds;
  for (const Candidate &candidate : entrants)
    if (const std::optional<BuildId> build = buildOf(candidate))
      builds.push_back(*build);
  return race.enter(builds, deadline);
}

llvm::Error CandidateSet::enterIncumbent(const Candidate &candidate, Deadline deadline) {
  CT_CHECK(enter({candidate}, deadline));
  if (const std::optional<BuildId> build = buildOf(candidate);
      build && *build != baselineBuild && race.has(*build)) {
    incumbent = build;
    race.favour(*build);
  }
  return llvm::Error::success();
}

std::optional<BuildId> CandidateSet::buildOf(const Candidate &candidate) const {
  if (!hasTried(candidate) || !std::holds_alternative<BuildId>(outcomes.at(candidate)))
    return std::nullopt;
  return std::get<BuildId>(outcomes.at(candidate));
}

std::vector<Candidate> CandidateSet::timedCandidates() const {
  std::vector<Candidate> timed;
  for (const auto &[build, candidate] : candidates)
    if (race.wasTimed(build))
      timed.push_back(candidate);
  std::ranges::stable_sort(
      timed.begin() + 1, timed.end(), std::greater(),
      [&](const Candidate &candidate) { return race.gain(*buildOf(candidate)); });
  return timed;
}

std::optional<Refusal> CandidateSet::refusalOf(const Candidate &candidate) const {
  if (const std::optional<BuildId> build = buildOf(candidate))
    return race.refusal(*build);
  return hasTried(candidate) ? std::optional(std::get<Refusal>(outcomes.at(candidate)))
                             : std::nullopt;
}

} // namespace ct
