#pragma once

#include "driver/profile/program.h"
#include "driver/search/verdict.h"

namespace ct {

/// Adds a confirmed winner to the user's own knowledge base.
llvm::Error addToLocalBase(const ProfiledProgram &program, const ConfirmedCandidate &winner,
                           size_t evaluations);

} // namespace ct
