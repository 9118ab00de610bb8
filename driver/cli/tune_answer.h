#pragma once

#include "driver/cli/command.h"
#include "driver/tune/tune.h"
#include "driver/tune/update.h"

namespace ct {

Answer answerFor(const TuneResult &result, const Path &directory);
/// Of `tune --verify`.
Answer answerFor(const Confirmation &result);
Answer answerFor(const UpdateResult &result, const Path &directory);

} // namespace ct
