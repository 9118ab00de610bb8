#pragma once

#include "driver/report/explain.h"

namespace ct {

/// One HTML page that loads nothing else. Without an log it has only what the cache tells.
std::string reportPage(const Cache &cache, const std::vector<UnitStatus> &units,
                       const std::optional<TuningLog> &log);

} // namespace ct
