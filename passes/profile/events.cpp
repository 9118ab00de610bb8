#include "passes/profile/events.h"

#include "runtime/abi.h"
#include "support/format.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace ct {
namespace {

void addHardwareCounters(const llvm::MemoryBuffer &file, Events &sums) {
  for (llvm::line_iterator line(file); !line.is_at_end(); ++line) {
    const auto [name, digits] = line->rsplit(' ');
    uint64_t count = 0;
    if (!digits.getAsInteger(10, count))
      sums[name.str()] += count;
  }
}

} // namespace

llvm::Expected<std::vector<uint64_t>> readCounters(const std::string &path) {
  if (!llvm::sys::fs::exists(path))
    return std::vector<uint64_t>();
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  const llvm::StringRef bytes = (*buffer)->getBuffer();
  if (bytes.size() % sizeof(uint64_t) != 0)
    return llvm::createStringError(std::format("'{}' ends within a counter", path));
  std::vector<uint64_t> counters(bytes.size() / sizeof(uint64_t));
  llvm::copy(bytes, reinterpret_cast<char *>(counters.data()));
  return counters;
}

Events readHardwareCounters(const std::string &directory) {
  Events sums;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error))
    if (llvm::sys::path::filename(entry->path()).starts_with(runtime::hardwareFilePrefix))
      if (const auto file = llvm::MemoryBuffer::getFile(entry->path()))
        addHardwareCounters(**file, sums);
  return sums;
}

Events readSimulatedCounters(const std::string &directory, double cost) {
  using namespace runtime;
  const auto raw = llvm::expectedToOptional(readCounters(directory + "/" + simulatedFileName));
  if (!raw || raw->size() != SimulatedCount || llvm::count(*raw, 0) == SimulatedCount)
    return {};
  const std::vector<double> counts(raw->begin(), raw->end());
  const double *reads = &counts[ReadMisses], *writes = &counts[WriteMisses];
  const double *fetches = &counts[FetchMisses];
  Events events = {{"L1_LDM", reads[0]},
                   {"L1_STM", writes[0]},
                   {"L2_STM", writes[1]},
                   {"TLB_DM", counts[DataTlbMisses]},
                   {"TLB_IM", counts[FetchTlbMisses]},
                   {"BR_MSP", counts[BranchMisses] + counts[JumpMisses]}};
  // Cycles lost by a miss at each level, given that misses overlap.
  constexpr double penalties[] = {3, 10, 50}, branchPenalty = 15;
  double stalls = branchPenalty * events["BR_MSP"], cycles = cost;
  for (int level = 0; level < 3; ++level) {
    const std::string here = "L" + std::to_string(level + 1),
                      next = "L" + std::to_string(level + 2);
    const double data = reads[level] + writes[level];
    events[here + "_TCM"] = data + fetches[level];
    stalls += penalties[level] * fetches[level];
    cycles += penalties[level] * data;
    if (level == 2)
      break;
    events[here + "_DCM"] = events[next + "_DCA"] = data;
    events[here + "_ICM"] = events[next + "_ICA"] = events[next + "_ICR"] = fetches[level];
    events[next + "_DCR"] = reads[level];
    events[next + "_DCW"] = events[next + "_TCW"] = writes[level];
    events[next + "_TCR"] = reads[level] + fetches[level];
    events[next + "_TCA"] = data + fetches[level];
  }
  events["L2_DCH"] = events["L2_DCA"] - events["L2_DCM"];
  events["L2_ICH"] = events["L2_ICA"] - events["L2_ICM"];
  events["STL_ICY"] = stalls;
  events["TOT_CYC"] = events["REF_CYC"] = cycles + stalls;
  return events;
}

} // namespace ct
