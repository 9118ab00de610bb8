#include "driver/results/updated_tunings.h"

#include "passes/carry/outlines.h"

namespace ct {
namespace {

/// A unit's recipe by itself, and once it is merged.
struct UnitRecipes {
  Recipe alone;
  std::optional<Recipe> merged;
};

UnitRecipes recipesOf(const ProfiledProgram &program, HotUnitId hot, const Candidate &winner,
                      const Candidate &fallback) {
  if (winner.merged && program.groupOf(hot))
    return {fallback.recipes[hot], winner.recipes[hot]};
  return {winner.recipes[hot]};
}

/// For a unit that is new among the hot ones, the hottest tuning that is like it.
const Tuning &modelFor(HotUnitId hot, const ProfiledProgram &program, const CacheUpdater &updater,
                       bool isMember) {
  const MergeGroup *group = program.groupOf(hot);
  const auto fitness = [&](HotUnitId other) {
    const std::optional<Tuning> &origin = updater.inheritance(other).origin;
    return std::array{origin.has_value(), origin && (origin->merged || !isMember), other == hot,
                      program.groupOf(other) == group};
  };
  return updater.inheritance(std::ranges::max(program.code.units.ids(), {}, fitness))
      .origin.value();
}

/// A macro that changes with each commit must not add a variant each time.
bool takesOverVariant(const Inheritance &unit, const Tuning &tuning, const Unit &own,
                      const Project &project) {
  return unit.isOwn && unit.origin->source == tuning.source && unit.origin->flags == tuning.flags &&
         llvm::none_of(project.units, [&](const Unit &other) {
           return other.source == own.source && other.call.variant() == unit.origin->variant;
         });
}

Tuning updatedTuning(HotUnitId hot, const UnitRecipes &recipes, const ProfiledProgram &program,
                     const CacheUpdater &updater) {
  const Inheritance &unit = updater.inheritance(hot);
  const Tuning &model = modelFor(hot, program, updater, recipes.merged.has_value());
  Tuning tuning = updater.emptyTuningOf(hot);
  if (takesOverVariant(unit, tuning, program.unitOf(hot), program.project))
    tuning.variant = model.variant;
  tuning.winner = model.winner;
  tuning.bound = bindRecipe(program.code, hot, recipes.alone, recipes.merged.has_value());
  const bool leftItsLink = model.merged && !recipes.merged;
  tuning.confirmed = leftItsLink ? model.merged->confirmed : model.confirmed;
  tuning.explanation = model.explanation;
  if (recipes.merged) {
    const MergeGroup &group = *program.groupOf(hot);
    Membership &merged = tuning.merged.emplace(model.merged.value());
    merged.image = program.imageOf(group).record.output.filename();
    merged.members = std::min(merged.members, std::ssize(group.members));
    merged.recipe = *recipes.merged;
  }
  return tuning;
}

} // namespace

void keepCachedProfiles(HotCode &code, const CacheUpdater &updater) {
  constexpr uint64_t mostDrift = 4;
  for (const HotUnitId hot : code.units.ids())
    if (const std::optional<Tuning> &origin = updater.inheritance(hot).origin;
        origin && origin->bound.hotCount) {
      const auto [least, most] = std::minmax({origin->bound.hotCount, code.hotCount});
      code.hotCount = most / mostDrift <= least ? origin->bound.hotCount : code.hotCount;
      break;
    }
  const Candidate winner = updater.inherited();
  for (const HotUnitId id : code.units.ids())
    if (const Inheritance &unit = updater.inheritance(id); unit.isOwn) {
      BoundRecipe fresh = bindRecipe(code, id, winner.recipes[id]);
      keepWhatHolds(fresh, unit.origin->bound);
      HotUnit &hot = code.units[id];
      std::tie(hot.outlines, hot.profile.counts, hot.profile.values) =
          std::tie(fresh.outlines, fresh.counts, fresh.values);
    }
}

UpdatedTunings updatedTunings(const ProfiledProgram &program, const CacheUpdater &updater,
                              Deadline deadline) {
  const Candidate winner = updater.inherited(), fallback = updater.inheritedFallback();
  UpdatedTunings updated;
  Candidate toExplain(winner.recipes.size());
  for (const HotUnitId hot : program.code.units.ids()) {
    std::optional<Tuning> &tuning = updated.tunings[hot];
    if (const UnitRecipes recipes = recipesOf(program, hot, winner, fallback);
        recipes.merged || !recipes.alone.empty())
      tuning = updatedTuning(hot, recipes, program, updater);
    const Inheritance &unit = updater.inheritance(hot);
    const bool isSame = tuning ? unit.isVerified && tuning->bound == unit.origin->bound &&
                                     tuning->merged.has_value() == unit.merged.has_value()
                               : !unit.isOwn;
    if (tuning)
      tuning->isTimed = isSame && unit.origin->isTimed;
    if (!isSame) {
      updated.changed.insert(program.code.units[hot].unit);
      toExplain.recipes[hot] = winner.recipes[hot];
    }
  }
  for (const HotSites sites = hotSitesOf(program, toExplain, deadline);
       auto &[hot, tuning] : updated.tunings) {
    if (!tuning || toExplain.recipes[hot].empty())
      continue;
    if (tuning->merged)
      tuning->merged->explanation.functions = sites[hot];
    tuning->explanation.functions =
        tuning->bound.recipe.empty() ? std::vector<Explanation::Function>() : sites[hot];
  }
  return updated;
}

} // namespace ct
