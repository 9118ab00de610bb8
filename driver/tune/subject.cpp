#include "driver/tune/subject.h"

#include <set>

namespace ct {

std::vector<Part> Subject::partsOf(const Plan &plan) const {
  std::vector<Part> parts;
  std::set<size_t> merged;
  if (plan.merged)
    for (const auto &[index, group] : llvm::enumerate(groups)) {
      parts.push_back({true, index, offerFor(group, code, plan).recipe});
      merged.insert(group.members.begin(), group.members.end());
    }
  for (const auto &[index, recipe] : llvm::enumerate(plan.recipes))
    if (!merged.contains(index))
      parts.push_back({false, index, recipe});
  return parts;
}

std::vector<Part> Subject::changedPartsOf(const Plan &plan) const {
  std::vector<Part> parts = partsOf(plan);
  std::erase_if(parts, [](const Part &part) { return !part.isGroup && part.recipe.empty(); });
  return parts;
}

const Unit &Subject::unitOf(const Part &part) const {
  return project
      .units[code.units[part.isGroup ? groups[part.index].members.front() : part.index].unit];
}

Offer Subject::offerOf(const Part &part, const Plan &plan) const {
  return part.isGroup ? offerFor(groups[part.index], code, plan)
                      : offerFor(code.units[part.index], plan.recipes[part.index]);
}

const Path &Subject::bitcodeOf(const Part &part) const {
  return part.isGroup ? groups[part.index].bitcode
                      : profile.parsed[code.units[part.index].unit].bitcode;
}

bool Subject::isSlowToParse(const Part &part) const {
  constexpr double toStartClang = 0.02;
  return !part.isGroup && profile.parsed[code.units[part.index].unit].seconds - toStartClang >
                              0.15 * plainSeconds(part);
}

/// A link that compiled its own sources shares its time among them.
double Subject::plainSeconds(const Part &part) const {
  double seconds = 0;
  for (const size_t hot : part.isGroup ? groups[part.index].members : std::vector{part.index}) {
    const Record &record = project.units[code.units[hot].unit].record;
    seconds += record.seconds / record.sources.size();
  }
  return seconds;
}

} // namespace ct
