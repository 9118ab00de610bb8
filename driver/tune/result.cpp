#include "driver/tune/result.h"

namespace ct {

std::vector<UnitResult> unitResults(const ProfiledProgram &program, const CacheUpdater &updater,
                                    const Verdict &verdict, bool oldWinnerStays) {
  std::vector<UnitResult> units;
  for (const auto &[index, hot] : program.code.units.entries()) {
    UnitResult &unit = units.emplace_back(program.project.units[hot.unit].source, hot.share);
    unit.keptEarlier = oldWinnerStays && updater.isInForce(index);
    if (!verdict.accepted)
      continue;
    unit.recipe = verdict.finalist->candidate.recipes[index];
    unit.merged = verdict.finalist->candidate.merged && program.groupOf(index);
    if (verdict.alone.contains(index))
      unit.alone = verdict.alone.at(index);
  }
  return units;
}

std::map<std::string, size_t> countRefusals(const CandidateSet &tried, Progress &progress) {
  std::map<std::string, size_t> counts;
  for (const auto &[candidate, built] : tried.results())
    if (const std::optional<Refusal> refusal = tried.refusalOf(candidate))
      if (counts[nameOf(refusal->kind).str()]++ == 0 && refusal->kind != Refusal::TooSlow &&
          !refusal->detail.ends_with("time limit"))
        progress.note("a candidate was refused as " + nameOf(refusal->kind) + ": " +
                      refusal->detail);
  return counts;
}

} // namespace ct
