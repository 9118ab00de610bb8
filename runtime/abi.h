#pragma once

#include <cstdint>

/// Called by each instrumented unit as it is loaded. Maps the file at the absolute `path`, adds
/// the `size` counts made so far to it, and points `counters` there. On failure changes nothing.
extern "C" [[gnu::visibility("default")]] void
clang_tune_register_unit(uint64_t **counters, uint64_t size, const char *path);

namespace ct::runtime {

inline constexpr const char *registerSymbol = "clang_tune_register_unit";

/// A process that exits normally leaves one file whose name starts so, beside the counts of its
/// first unit, with a line `NAME COUNT` for each hardware event. A killed process leaves none.
inline constexpr const char *hardwareFilePrefix = "hardware-events-";

/// Replaces the list of hardware events: `NAME` or `NAME=STAND-IN`, separated by commas. PAPI
/// counts `NAME` if it can; otherwise the libpfm4 event `STAND-IN` is counted under that name.
inline constexpr const char *eventsVariable = "CLANG_TUNE_EVENTS";

} // namespace ct::runtime
