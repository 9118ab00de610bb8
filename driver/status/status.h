#pragma once

#include "driver/cache/lookup.h"

namespace ct {

struct UnitStatus {
  Path source;
  const char *state = "plain"; ///< `tuned`, `stale` or `plain`.
  std::string reason;
  Path output; ///< Empty if no build of it is recorded.
  std::optional<Confirmed> confirmed;
  Recipe recipe;
};

/// The project that the user is in: the folder that holds the nearest cache or checkout.
Path projectRoot(const Path &workingDirectory);

/// Every unit of the project that was built through us or has a tuning. It compiles nothing.
std::vector<UnitStatus> statusOfUnits(const Path &workingDirectory, const RecordStore &records);

} // namespace ct
