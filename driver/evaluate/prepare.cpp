#include "driver/evaluate/prepare.h"

#include "driver/replay/compile.h"
#include "support/installation.h"

namespace ct {

llvm::Expected<std::unique_ptr<LocalEvaluator>> prepareProgram(const Target &target,
                                                               const RecordStore &records,
                                                               const Budget &budget,
                                                               Progress &progress) {
  CT_TRY(found, discoverProgram(target, records, budget, progress));
  CT_TRY(program, profileProgram(found, target.filter, budget, progress));
  return LocalEvaluator::create(std::move(found), std::move(program), budget, progress);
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
