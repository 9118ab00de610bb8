#include "driver/evaluate/compile_job.h"

#include <ranges>
#include <set>

namespace ct {
namespace {

BoundRecipe withoutUnusedCounters(BoundRecipe bound) {
  if (bound.recipe.empty())
    bound.counts.clear();
  // A function that gets a copy needs its own, to tell the shapes that the copy is for.
  const auto isCopied = [&](const std::string &function) {
    return llvm::any_of(bound.recipe, [&](const Choice &choice) {
      return choice.function == function &&
             (choice.entry == entries::polly || choice.entry == entries::clone);
    });
  };
  if (!uses(bound.recipe, entries::profile))
    for (auto &[function, counters] : bound.counts)
      if (!isCopied(function))
        counters.clear();
  return bound;
}

std::vector<HotUnitId> membersOf(const ProfiledProgram &program, const CompileJob &job) {
  return job.isGroup() ? program.groups[std::get<GroupId>(job.code)].members
                       : std::vector{std::get<HotUnitId>(job.code)};
}

} // namespace

std::vector<CompileJob> jobsOf(const ProfiledProgram &program, const Candidate &candidate) {
  std::vector<CompileJob> jobs;
  std::set<HotUnitId> merged;
  if (candidate.merged)
    for (const auto &[id, group] : program.groups.entries()) {
      jobs.push_back({id, bindRecipe(group, program.code, candidate).recipe});
      merged.insert_range(group.members);
    }
  for (const auto &[hot, recipe] : candidate.recipes.entries())
    if (!merged.contains(hot))
      jobs.push_back({hot, recipe});
  return jobs;
}

std::vector<CompileJob> changedJobsOf(const ProfiledProgram &program, const Candidate &candidate) {
  std::vector<CompileJob> jobs = jobsOf(program, candidate);
  std::erase_if(jobs, [](const CompileJob &job) { return !job.isGroup() && job.recipe.empty(); });
  return jobs;
}

JobInput::JobInput(const ProfiledProgram &program, const CompileJob &job)
    : members(membersOf(program, job)), unit(program.unitOf(members.front())),
      bitcode(job.isGroup() ? program.groups[std::get<GroupId>(job.code)].bitcode
                            : program.parsedOf(members.front()).bitcode) {
  // A link that compiled its own sources shares its time among them.
  for (const HotUnitId hot : members) {
    const Record &record = program.unitOf(hot).record;
    plainSeconds += record.seconds / record.sources.size();
  }
  constexpr Seconds toStartClang = 20ms;
  isSlowToParse = !job.isGroup() &&
                  program.parsedOf(members.front()).seconds - toStartClang > 0.15 * plainSeconds;
}

BoundRecipe bindRecipe(const HotUnit &unit, const Recipe &recipe) {
  return withoutUnusedCounters(
      {unit.profile.digest, recipe, unit.profile.counts, unit.rounding == Rounding::Pinnable});
}

BoundRecipe bindRecipe(const MergeGroup &group, const HotCode &code, const Candidate &candidate) {
  BoundRecipe bound{.digest = group.code.digest};
  for (const HotUnitId unit : code.units.ids() | std::views::reverse) {
    const auto member = llvm::find(group.members, unit);
    if (member == group.members.end())
      continue;
    bound.pinsArithmetic |= code.units[unit].rounding == Rounding::Pinnable;
    const auto &renamed = group.code.renamed[member - group.members.begin()];
    const auto nameOf = [&](const std::string &function) {
      return renamed.contains(function) ? renamed.at(function) : function;
    };
    const std::set<std::string> &unlike = group.code.unlike[member - group.members.begin()];
    for (const Choice &choice : candidate.recipes[unit])
      if (!unlike.contains(nameOf(choice.function)))
        choose(bound.recipe, {choice.entry, choice.value, nameOf(choice.function), choice.loop});
    // Each unit counted its own calls to an inline function.
    for (const auto &[function, counters] : code.units[unit].profile.counts) {
      if (unlike.contains(nameOf(function)))
        continue;
      std::vector<uint64_t> &sums = bound.counts[nameOf(function)];
      sums.resize(counters.size());
      std::ranges::transform(sums, counters, sums.begin(), std::plus());
    }
  }
  bound.recipe = normalised(std::move(bound.recipe));
  return withoutUnusedCounters(std::move(bound));
}

BoundRecipe bindRecipe(const ProfiledProgram &program, const CompileJob &job,
                       const Candidate &candidate) {
  return job.isGroup()
             ? bindRecipe(program.groups[std::get<GroupId>(job.code)], program.code, candidate)
             : bindRecipe(program.code.units[std::get<HotUnitId>(job.code)],
                          candidate.recipes[std::get<HotUnitId>(job.code)]);
}

} // namespace ct
