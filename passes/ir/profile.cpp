#include "passes/ir/profile.h"

#include "passes/ir/costs.h"
#include "passes/ir/digest.h"
#include "passes/ir/frontend.h"
#include "passes/ir/tally.h"
#include "runtime/abi.h"

#include <llvm/IR/Module.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/LineIterator.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace ct {
namespace {

/// Empty for a missing file.
llvm::Expected<std::vector<uint64_t>> readCounters(const std::string &path) {
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  if (buffer.getError() == std::errc::no_such_file_or_directory)
    return std::vector<uint64_t>();
  if (!buffer)
    return llvm::createFileError(path, buffer.getError());
  const llvm::StringRef bytes = (*buffer)->getBuffer();
  if (bytes.size() % sizeof(uint64_t) != 0)
    return llvm::createStringError(llvm::formatv("'{0}' ends within a counter", path));
  std::vector<uint64_t> counters(bytes.size() / sizeof(uint64_t));
  llvm::copy(bytes, reinterpret_cast<char *>(counters.data()));
  return counters;
}

void addHardwareCounters(const llvm::MemoryBuffer &file, std::map<std::string, double> &sums) {
  for (llvm::line_iterator line(file); !line.is_at_end(); ++line) {
    const auto [name, digits] = line->rsplit(' ');
    uint64_t count = 0;
    if (!digits.getAsInteger(10, count))
      sums[name.str()] += count;
  }
}

} // namespace

llvm::Expected<UnitProfile> readUnitProfile(const std::string &bitcodePath,
                                            const std::string &countsPath) {
  auto counters = readCounters(countsPath);
  if (!counters)
    return counters.takeError();
  // A unit that was loaded but never entered is not worth reading either.
  if (llvm::all_of(*counters, [](uint64_t count) { return count == 0; }))
    return UnitProfile{.counters = Tally().counters()};

  llvm::LLVMContext context;
  auto module = readBitcode(bitcodePath, context);
  if (!module)
    return module.takeError();
  const std::vector<CounterLayout> layouts = unitLayout(**module);
  if (counters->size() != counterCount(layouts))
    return llvm::createStringError(llvm::formatv("'{0}' has {1} counters, but '{2}' needs {3}",
                                                 countsPath, counters->size(), bitcodePath,
                                                 counterCount(layouts)));

  UnitProfile profile = {.digest = codeDigest(**module)};
  Flows flows;
  llvm::ArrayRef<uint64_t> rest = *counters;
  for (const CounterLayout &layout : layouts) {
    const llvm::ArrayRef<uint64_t> own = rest.take_front(layout.size());
    rest = rest.drop_front(layout.size());
    if (own.front() == 0)
      continue;
    std::vector<uint64_t> &counts = profile.counts[layout.function->getName().str()];
    for (const size_t source : layout.sources())
      counts.push_back(own[source]);
    flows.try_emplace(layout.function, layout, counts);
  }
  explainCosts(**module, flows, profile);
  return profile;
}

std::map<std::string, double> readHardwareCounters(const std::string &directory) {
  std::map<std::string, double> sums;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error))
    if (llvm::sys::path::filename(entry->path()).starts_with(runtime::hardwareFilePrefix))
      if (const auto file = llvm::MemoryBuffer::getFile(entry->path()))
        addHardwareCounters(**file, sums);
  return sums;
}

} // namespace ct
