// A heat is some runs at once on one core.
#pragma once

#include "driver/measure/launcher.h"
#include "driver/measure/measurement.h"

namespace ct {

/// What the baseline's runs allow: nothing, unless it is one busy thread that needs nothing to
/// itself.
Sharing sharingFor(const std::vector<Step> &runs);

/// Calls `launch` for each of `count` runs at once, on a thread that is pinned: the first
/// `runsPerCore` to one core, and so on. Its second argument waits until all are ready to start.
llvm::Expected<std::vector<Launch>> launchHeats(
    size_t count, size_t runsPerCore,
    llvm::function_ref<llvm::Expected<Launch>(size_t, const std::function<void()> &)> launch);

} // namespace ct
