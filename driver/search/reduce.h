#pragma once

#include "driver/search/candidate_set.h"

namespace ct {

/// Makes the leader a candidate without the choices that do not pay, as far as the deadline allows.
/// It comes before the confirmation, so that what is confirmed is what is cached.
llvm::Error reduce(CandidateSet &tried, Deadline deadline, size_t evaluations);

} // namespace ct
