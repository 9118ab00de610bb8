#pragma once

#include "driver/cache/explanation.h"
#include "driver/evaluate/compile_job.h"

namespace ct {

using HotSites = IdVector<HotUnitId, std::vector<Explanation::Function>>;

/// For each hot unit, its hot functions and those that the candidate touches, with their lines.
/// A unit with no choices gets them only for its nests, and only `withPlainNests`.
/// That takes the front end again, so the lines are left out if it cannot end by the deadline.
HotSites hotSitesOf(const ProfiledProgram &program, const Candidate &candidate, Deadline deadline,
                    bool withPlainNests = false);

} // namespace ct
