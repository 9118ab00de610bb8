#pragma once

#include "driver/search/contest.h"

namespace ct {

/// Makes the leader a plan without the choices that do not pay, as far as the deadline allows.
/// It comes before the confirmation, so that what is confirmed is what is cached.
llvm::Error reduce(Contest &contest, double deadline, size_t evaluations);

} // namespace ct
