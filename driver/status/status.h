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
  bool hasTuning = false;     ///< Even one that is stale or unreadable.
  bool applied = false;       ///< The last build took it, and nothing has changed since.
  bool hasOtherFlags = false; ///< Than its source's tuning.
  Explanation explanation;
  std::string mergedInto; ///< The image, if `recipe` is that of its link.
};

/// Every unit of the project that was built through us or has a tuning. It compiles nothing.
std::vector<UnitStatus> statusOfUnits(const Path &workingDirectory, const RecordStore &records);

} // namespace ct
