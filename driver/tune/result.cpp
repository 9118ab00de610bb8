#include "driver/tune/result.h"

namespace ct {

std::vector<UnitResult> unitResults(const Subject &subject, const Store &store,
                                    const Verdict &verdict, bool oldWinnerStays) {
  std::vector<UnitResult> units;
  for (const auto &[index, hot] : llvm::enumerate(subject.code.units)) {
    UnitResult &unit = units.emplace_back(subject.project.units[hot.unit].source, hot.share);
    unit.keptEarlier = oldWinnerStays && store.isInForce(index);
    if (!verdict.accepted)
      continue;
    unit.recipe = verdict.finalist->plan.recipes[index];
    for (const MergeGroup &group : subject.groups)
      unit.merged |= verdict.finalist->plan.merged && llvm::is_contained(group.members, index);
    if (verdict.alone.contains(index))
      unit.alone = verdict.alone.at(index);
  }
  return units;
}

std::map<std::string, size_t> countRefusals(const Contest &contest, Progress &progress) {
  std::map<std::string, size_t> counts;
  for (const auto &[plan, built] : contest.results())
    if (const std::optional<Refusal> refusal = contest.refusalOf(plan))
      if (counts[nameOf(refusal->kind).str()]++ == 0 && refusal->kind != Refusal::TooSlow &&
          !refusal->detail.ends_with("time limit"))
        progress.note("a candidate was refused as " + nameOf(refusal->kind) + ": " +
                      refusal->detail);
  return counts;
}

} // namespace ct
