#pragma once

#include <cstddef>

namespace ct::runtime {

inline constexpr size_t maxHardwareFileBytes = 8192;

/// Call it once. Without a PMU it is one system call. The report's path will start with `prefix`.
void startHardwareCounters(const char *prefix);

/// Writes the file that `hardwareFilePrefix` describes.
void finishHardwareCounters();

} // namespace ct::runtime
