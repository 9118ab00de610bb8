#include "driver/evaluate/prepare.h"

#include "driver/replay/compile.h"
#include "support/installation.h"

namespace ct {

llvm::Expected<std::unique_ptr<LocalEvaluator>> prepareProgram(const Target &target,
                                                               const RecordStore &records,
                                                               const Budget &budget,
                                                               Progress &progress) {
  CT_TRY(found, discoverProgram(target, records, budget, progress));
  return prepareProgram(std::move(found), target.filter, budget, progress);
}

llvm::Expected<std::unique_ptr<LocalEvaluator>> prepareProgram(DiscoveredProgram found,
                                                               const SourceFilter &filter,
                                                               const Budget &budget,
                                                               Progress &progress) {
  llvm::Expected<ProfiledProgram> program = profileProgram(found, filter, budget, progress);
  if (program)
    return LocalEvaluator::create(std::move(found), std::move(*program), budget, progress);
  if (currentTime() < budget.end())
    return program.takeError();
  llvm::consumeError(program.takeError());
  return budgetRanOut(found, budget);
}

llvm::Expected<std::unique_ptr<LocalEvaluator>>
prepareSource(const Path &source, const Path &folder, const Budget &budget, Progress &progress) {
  const Path program = folder / "program";
  CT_CHECK(runToSuccess(
      {.arguments = {wrapperPath(source.extension() != ".c"), "-O3", source, "-lm", "-o", program},
       .environment = {{"XDG_CACHE_HOME", folder},
                       {"CLANG_TUNE_DIR", folder},
                       {"CLANG_TUNE_RUN", ""}}},
      {}));
  return prepareProgram({.workloads = {{.command = {program}, .directory = folder}}},
                        RecordStore(folder / "clang-tune"), budget, progress);
}

} // namespace ct
