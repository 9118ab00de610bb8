#pragma once

#include "support/process.h"

namespace ct {

/// Runs the command that the first word names, prints its answer, and returns the exit status.
int dispatch(const Arguments &words);

} // namespace ct
