#pragma once

#include "passes/estimate/frequencies.h"

namespace llvm {
class Loop;
class ScalarEvolution;
} // namespace llvm

namespace ct {

/// What an innermost loop asks of memory, over all its iterations.
struct Traffic {
  double strided = 0;   ///< Accesses that leave most of a cache line unused.
  double irregular = 0; ///< Accesses whose address is no linear function of the iteration.
  double lines = 0;     ///< Cache lines touched.
  /// Lines fetched, and pages looked up, because the working set did not fit.
  double intoL1 = 0, intoL2 = 0, pages = 0;
};

Traffic trafficOf(const llvm::Loop &loop, llvm::ScalarEvolution &evolution,
                  const BlockEstimate &body);

} // namespace ct
