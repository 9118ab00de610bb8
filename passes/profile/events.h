#pragma once

#include <llvm/Support/Error.h>

#include <map>
#include <string>
#include <vector>

namespace ct {

using Events = std::map<std::string, double>;

/// The 64-bit integers of a file that the runtime has mapped; none if there is no such file.
llvm::Expected<std::vector<uint64_t>> readCounters(const std::string &path);

/// The hardware counters that the runtime left in the folder of the counts files, summed over
/// processes, by PAPI preset name (`PAPI_L1_DCM`). Empty without a PMU.
Events readHardwareCounters(const std::string &directory);

/// The simulation's counts in that folder, by the presets' names without the prefix (`L1_DCM`).
/// Cycles are `cost` and the usual penalty of each miss. Empty if no code had probes.
Events readSimulatedCounters(const std::string &directory, double cost);

} // namespace ct
