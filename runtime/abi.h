#pragma once

#include <cstdint>

extern "C" {

/// Called by each instrumented unit as it is loaded. Maps the file at the absolute `path`, adds
/// the `size` counts made so far to it, and points `counters` there. On failure changes nothing.
[[gnu::visibility("default")]] void clang_tune_register_unit(uint64_t **counters, uint64_t size,
                                                             const char *path);

/// Counts a value in a site's `valueSlots` pairs of a value and its count.
[[gnu::visibility("default")]] void clang_tune_count_value(uint64_t *slots, uint64_t value);
/// Likewise for the id of a function that has a FunctionLabel.
[[gnu::visibility("default")]] void clang_tune_count_callee(uint64_t *slots, const void *callee);

/// The probes that feed the simulation, each called just before what it tells of.
[[gnu::visibility("default")]] void clang_tune_read(const void *address);
[[gnu::visibility("default")]] void clang_tune_write(const void *address);
[[gnu::visibility("default")]] void clang_tune_sweep(const void *address, uint64_t bytes,
                                                     uint64_t writes);
[[gnu::visibility("default")]] void clang_tune_branch(uint64_t taken);
/// For a switch, an indirect jump or an indirect call.
[[gnu::visibility("default")]] void clang_tune_jump(uint64_t target);
}

namespace ct::runtime {

inline constexpr const char *registerSymbol = "clang_tune_register_unit";

inline constexpr uint64_t valueSlots = 16;

/// Lies just before the code of each function of ours, in the same page. Unlike its address, the id
/// is the same in every process.
struct FunctionLabel {
  uint64_t mark = 0x656e'7574'2d74'63ff;
  uint64_t id = 0;
};

/// A process that exits normally leaves one file whose name starts so, beside the counts of its
/// first unit, with a line `NAME COUNT` for each hardware event. A killed process leaves none.
inline constexpr const char *hardwareFilePrefix = "hardware-events-";

/// Replaces the list of hardware events: `NAME` or `NAME=STAND-IN`, separated by commas. PAPI
/// counts `NAME` if it can; otherwise the libpfm4 event `STAND-IN` is counted under that name.
inline constexpr const char *eventsVariable = "CLANG_TUNE_EVENTS";

/// What the simulation counts. A miss is counted at each level that it passes.
enum Simulated {
  ReadMisses = 0,                ///< In L1, then in L2 and L3.
  WriteMisses = ReadMisses + 3,  ///< Likewise.
  FetchMisses = WriteMisses + 3, ///< Likewise, of instructions.
  DataTlbMisses = FetchMisses + 3,
  FetchTlbMisses,
  BranchMisses,
  JumpMisses,
  SimulatedCount
};

/// Holds those counts as native 64-bit integers, beside the counts files. All processes add to it
/// in place.
inline constexpr const char *simulatedFileName = "simulated-events";

} // namespace ct::runtime
