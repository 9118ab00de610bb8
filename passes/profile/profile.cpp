#include "passes/profile/profile.h"

#include "passes/ir/digest.h"
#include "passes/ir/frontend.h"
#include "passes/profile/costs.h"
#include "passes/profile/tally.h"
#include "passes/profile/values.h"
#include "support/format.h"

#include <llvm/IR/Module.h>

namespace ct {

double UnitProfile::cost() const {
  double sum = 0;
  for (const FunctionProfile &function : functions)
    sum += function.cost;
  return sum;
}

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
  if (const size_t needed = counterCount(layouts) + valueCounterCount(layouts);
      counters->size() != needed)
    return llvm::createStringError(std::format("'{}' has {} counters, but '{}' needs {}",
                                               countsPath, counters->size(), bitcodePath, needed));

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
  profile.values = commonValues(layouts, flows, rest);
  explainCosts(**module, flows, profile);
  return profile;
}

} // namespace ct
