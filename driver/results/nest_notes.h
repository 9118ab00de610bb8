#pragma once

#include "driver/cache/explanation.h"
#include "driver/evaluate/compile_job.h"

namespace ct {

/// The time that `addNestNotes` takes for the unit; none if it has no hot nest, or is slow to
/// compile.
Seconds secondsToNoteNests(const ProfiledProgram &program, HotUnitId hot);

/// Compiles the unit once more to hear what the recipe does to its hot nests. For those that it
/// leaves alone, it asks what `widen` would do.
void addNestNotes(std::vector<Explanation::Function> &sites, const ProfiledProgram &program,
                  HotUnitId hot, Recipe recipe, Deadline deadline);

} // namespace ct
