#pragma once

#include "driver/cache/lookup.h"

namespace ct {

enum class State { Plain, Stale, Carried, Tuned };
const char *nameOf(State state);

struct UnitStatus {
  Path source;
  Path output; ///< Empty if no build of it is recorded.
  State state = State::Plain;
  std::string reason;
  bool hasTuning = false; ///< Even one that is stale or unreadable.
  bool applied = false;   ///< The last build took it as verified, and nothing has changed since.
  bool isOtherVariant = false; ///< Than that of its source's tuning.

  /// Of the tuning that it takes, or will take in the next build.
  std::optional<Confirmed> confirmed;
  Recipe recipe;
  Explanation explanation;
  std::string mergedInto; ///< The image, if `recipe` is that of its link.
  std::string byItself;   ///< Why a member was not merged.

  std::string winner;
  bool isOld = false; ///< The figures are from before a change to the winner's code.
  /// Parts of the program's `wholeTime`: in the tuning, and still as verified in the last build.
  int64_t hotTime = 0;
  std::optional<int64_t> verifiedTime;
};

/// `links` are the project's recorded links.
UnitStatus statusOfBuilt(const Record &record, const CompilerCall &call,
                         const RecordedSource &source, const std::vector<Record> &links);
UnitStatus statusOfUnbuilt(const Cache &cache, const Tuning &tuning);

/// Puts the figure before the reason, once it is known whether it is old.
void describeFigure(UnitStatus &unit);

} // namespace ct
