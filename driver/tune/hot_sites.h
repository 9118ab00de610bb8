#pragma once

#include "driver/cache/explanation.h"
#include "driver/tune/subject.h"

namespace ct {

/// For each hot unit, its hot functions and those that the plan touches, with their lines. That
/// takes the front end again, so the lines are left out if it cannot end by the deadline.
std::vector<std::vector<Explanation::Function>> hotSitesOf(const Subject &subject, const Plan &plan,
                                                           double deadline);

} // namespace ct
