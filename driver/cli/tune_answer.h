#pragma once

#include "driver/cli/command.h"
#include "driver/tune/tune.h"

namespace ct {

Answer answerFor(const TuneResult &result, const Path &directory);
/// Of `tune --verify`.
Answer answerFor(const Confirmation &result);

} // namespace ct
