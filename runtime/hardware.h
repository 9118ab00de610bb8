#pragma once

#include <cstddef>

namespace ct::runtime {

inline constexpr size_t maxHardwareFileBytes = 8192;

/// Only the first call does anything, and without a PMU that is one system call.
void startHardwareCounters(const char *countsPath);

/// Writes the file that `hardwareFilePrefix` describes.
void finishHardwareCounters();

} // namespace ct::runtime
