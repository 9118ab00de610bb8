#pragma once

#include "driver/search/contest.h"

namespace ct {

/// Decides which plans to try next. `progress` is the share of the search that has passed.
class Strategy {
public:
  virtual ~Strategy() = default;
  /// Work on the machine before a round, which must end by the search's deadline.
  virtual llvm::Error prepare(Contest & /*contest*/, double /*progress*/, double /*deadline*/) {
    return llvm::Error::success();
  }
  /// A plan, or nothing when it has none for this round. A round without plans ends the search.
  virtual std::optional<Plan> propose(const Contest &contest, double progress) = 0;
};

} // namespace ct
