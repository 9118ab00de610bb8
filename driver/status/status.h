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

/// The project that the user is in: the folder that holds the nearest cache or checkout.
Path projectRoot(const Path &workingDirectory);

/// For each file that the project's builds made, the record of what it holds now.
std::vector<Record> currentRecords(const Path &workingDirectory, const RecordStore &records);

/// Every unit of the project that was built through us or has a tuning. It compiles nothing.
std::vector<UnitStatus> statusOfUnits(const Path &workingDirectory, const RecordStore &records);

/// Says which cache or config above the working directory belongs to another user, and is ignored.
Arguments ignoredFiles(const Path &workingDirectory);

} // namespace ct
