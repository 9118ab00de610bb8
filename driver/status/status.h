#pragma once

#include "driver/status/unit_status.h"

namespace ct {

/// Every unit of the project that was built through us or has a tuning. It compiles nothing.
std::vector<UnitStatus> statusOfUnits(const Path &workingDirectory, const RecordStore &records);

/// Of the tuned code's time, the share in functions that the last build had as they were verified.
double verifiedShareOf(const std::vector<UnitStatus> &units);

} // namespace ct
