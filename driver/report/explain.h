#pragma once

#include "driver/results/tuning_log.h"
#include "driver/status/status.h"

namespace ct {

/// One thing that a recipe changes.
struct Change {
  std::string words;
  std::string
      equivalent; ///< The flag, pragma or attribute that asks clang for it, if there is one.
  std::optional<Figure> worth;
};

/// The changes to a function, or to the unit as a whole.
struct ExplainedSite {
  std::string name, place;
  double share = 0;
  std::vector<Change> changes;
  Arguments loops; ///< What became of each loop of its hot nests.
};

/// The unit first, then its hot functions.
std::vector<ExplainedSite> explainTuning(const UnitStatus &unit);

/// The reason for a unit's state, with what the last tuning found if it left the unit plain.
std::string explainState(const UnitStatus &unit, const Cache &cache,
                         const std::optional<TuningLog> &log);

/// A function's name as the source has it.
std::string readableName(const std::string &symbol);

} // namespace ct
