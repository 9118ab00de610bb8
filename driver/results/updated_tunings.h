// What `tune --update` caches: the old winner's choices and figures, on today's code and profile.
#pragma once

#include "driver/results/cache_updater.h"

namespace ct {

/// Gives the hot units their cached profiles back, wherever those still hold.
void keepCachedProfiles(HotCode &code, const CacheUpdater &updater);

struct UpdatedTunings {
  CacheUpdater::Changes tunings;
  std::set<UnitId> changed; ///< Those that get other code than their cached tuning gave.
};

UpdatedTunings updatedTunings(const ProfiledProgram &program, const CacheUpdater &updater,
                              Deadline deadline);

} // namespace ct
