#pragma once

#include "driver/tune/options.h"

namespace ct {

struct UpdateResult {
  std::vector<Path> changed; ///< The sources whose tunings were moved to today's code or profile.
  bool needsRebuild = false;
  Path cache;
  Seconds seconds{};
};

/// Profiles again, keeps the cached choices, and checks the output. It times nothing.
llvm::Expected<UpdateResult> update(const TuneOptions &options);

} // namespace ct
