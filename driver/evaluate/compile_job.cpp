#include "driver/evaluate/compile_job.h"

namespace ct {

std::vector<CompileJob> unitJobsOf(const ProfiledProgram &program, const Candidate &candidate) {
  std::vector<CompileJob> jobs;
  for (const auto &[hot, recipe] : candidate.recipes.entries())
    if (!recipe.empty() && !(candidate.merged && program.groupOf(hot)))
      jobs.push_back({hot, recipe});
  return jobs;
}

Seconds plainSecondsOf(const ProfiledProgram &program, HotUnitId unit) {
  // A link that compiled its own sources shares its time among them, by how long each takes to
  // parse.
  const Record &record = program.unitOf(unit).record;
  Seconds parsing = 1ms;
  for (const auto &[index, other] : program.project.units.entries())
    if (record.sources.size() > 1 && other.record.output == record.output)
      parsing += program.profile.parsed[index].seconds;
  return record.sources.size() > 1 ? record.seconds * (program.parsedOf(unit).seconds / parsing)
                                   : record.seconds;
}

Seconds compileLimitOf(const ProfiledProgram &program, HotUnitId unit) {
  return 4 * plainSecondsOf(program, unit) + 3s;
}

bool isSlowToParse(const ProfiledProgram &program, HotUnitId unit) {
  constexpr Seconds toStartClang = 20ms;
  return program.parsedOf(unit).seconds - toStartClang > 0.15 * plainSecondsOf(program, unit);
}

BoundRecipe bindRecipe(const HotCode &code, HotUnitId unit, const Recipe &recipe, bool isMerged) {
  const HotUnit &hot = code.units[unit];
  BoundRecipe bound{hot.profile.digest, recipe, hot.profile.counts,
                    hot.rounding == Rounding::Pinnable && !recipe.empty()};
  bound.outlines = hot.outlines;
  if (isMerged || uses(recipe, entries::profile)) {
    bound.values = hot.profile.values;
    bound.hotCount = code.hotCount;
    return bound;
  }
  // A function that gets a copy needs its counters, to tell the shapes that the copy is for.
  for (auto &[function, counters] : bound.counts)
    if (llvm::none_of(recipe, [&](const Choice &choice) {
          return choice.function == function &&
                 (rewritesNests(choice) || choice.entry == entries::clone);
        }))
      counters.clear();
  return bound;
}

llvm::Error codeChanged(const Unit &unit) {
  return fail("the code of {} is no longer what was profiled: it was edited, or it changes "
              "with each compile; tune again, or leave it out with --exclude",
              unit.source.string());
}

} // namespace ct
