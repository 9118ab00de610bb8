#pragma once

#include "driver/tune/contest.h"
#include "kb/consult.h"

#include <memory>
#include <set>

namespace ct {

/// Decides which plans to try next.
class Strategy {
public:
  virtual ~Strategy() = default;
  /// A plan, or nothing when it has run out. `progress` is the share of the search that has passed.
  virtual std::optional<Plan> propose(const Contest &contest, double progress) = 0;
};

/// All that a strategy may start from.
struct Briefing {
  const HotCode &code;
  std::vector<Plan> earlier; ///< The old winner, then the best of an interrupted search.
  std::set<Plan> hopeless;   ///< Plans that lost or failed in an earlier search of this code.
  Advice advice;
  uint64_t seed = 0;
};

std::vector<std::string> strategyNames();
/// The name must be one of those.
std::unique_ptr<Strategy> makeStrategy(llvm::StringRef name, const Briefing &briefing);

} // namespace ct
