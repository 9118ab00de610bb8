#include "passes/recipe/catalogue.h"

#include "passes/recipe/cpu_levels.h"
#include "passes/recipe/tables.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {

llvm::ArrayRef<Entry> catalogue() {
  static const std::vector<Entry> all = [] {
    std::vector<Entry> joined;
    for (auto table : {tables::unitSettings, tables::functionSettings, tables::pollySettings,
                       tables::loopSettings, tables::passes})
      llvm::append_range(joined, table());
    return joined;
  }();
  return all;
}

const Entry *findEntry(llvm::StringRef name) {
  static const std::vector<const Entry *> byName = [] {
    auto sorted = llvm::to_vector(llvm::make_pointer_range(catalogue()));
    llvm::sort(sorted, [](const Entry *a, const Entry *b) { return a->name < b->name; });
    return std::vector(sorted.begin(), sorted.end());
  }();
  auto found = llvm::partition_point(byName, [&](const Entry *e) { return e->name < name; });
  return found != byName.end() && (*found)->name == name ? *found : nullptr;
}

bool isRetired(llvm::StringRef name) {
  // docs/reliability.md has the reasons.
  static constexpr llvm::StringRef retired[] = {"distribute",
                                                "likely-callees",
                                                "pass.dfa-jump-threading",
                                                "pass.gvn-hoist",
                                                "pass.loop-flatten",
                                                "pass.loop-fusion",
                                                "pass.loop-interchange",
                                                "pass.loop-versioning-licm",
                                                "pass.newgvn",
                                                "pass.slsr",
                                                "pass.unroll-and-jam",
                                                "polly.inner-tile",
                                                "polly.matmul",
                                                "polly.stripmine",
                                                "unroll-and-jam",
                                                "vectorize-in-order"};
  return llvm::is_contained(retired, name);
}

bool runsOnThisCpu(const Entry &entry, llvm::StringRef value) {
  if (entry.name != entries::clone)
    return true;
  const CpuLevel *level = findCpuLevel(value);
  return level && thisCpuHas(*level);
}

} // namespace ct
