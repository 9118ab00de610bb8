#include "driver/replay/merged_objects.h"

#include "driver/cache/tuning.h"
#include "driver/replay/compile.h"
#include "support/installation.h"
#include "support/json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>

namespace ct {
namespace {

/// A kept file is the object and then its hash, which shows a file that a crash cut short.
constexpr size_t hashLength = 32;

} // namespace

MergedCompile::MergedCompile(const Unit &unit, Path bitcode, BoundRecipe bound)
    : unit(unit), bitcode(std::move(bitcode)), bound(std::move(bound)) {}

/// By the bitcode's bytes, since its digest leaves out debug info and the positions in assertions.
llvm::Expected<Path> MergedCompile::keptFile() const {
  CT_TRY(state, stateDirectory());
  CT_TRY(code, readFile(bitcode));
  Arguments key = bitcodeCommand(unit, "", "").arguments;
  llvm::append_values(key, hashText(code), compilerIdentity(), toJsonText(bound));
  for (const auto &[name, value] : unit.record.environment)
    llvm::append_values(key, name, value);
  // LLVM prunes only files with this prefix. The number is that of the format.
  return state / "merged" / ("llvmcache-1-" + hashText(llvm::join(key, llvm::StringRef("\0", 1))));
}

llvm::Expected<bool> MergedCompile::run(const Path &object) const {
  CT_TRY(file, keptFile());
  const std::string kept = llvm::expectedToOptional(readFile(file)).value_or("");
  if (const llvm::StringRef content = llvm::StringRef(kept).substr(0, kept.size() - hashLength);
      kept.ends_with(hashText(content))) {
    CT_CHECK(writeFile(object, content));
    return true;
  }
  CT_TRY(applied,
         compileWithRecipes(bitcodeCommand(unit, bitcode, object), bitcode, {{bound}}, {}));
  if (applied)
    keep(object);
  return applied;
}

void MergedCompile::keep(const Path &object) const {
  const std::optional<Path> file = llvm::expectedToOptional(keptFile());
  const std::optional<std::string> content = llvm::expectedToOptional(readFile(object));
  if (!file || !content || llvm::errorToBool(writeFile(*file, *content + hashText(*content))))
    return;
  llvm::pruneCache(file->parent_path().string(), {.Interval = std::chrono::seconds(0),
                                                  .Expiration = std::chrono::days(30),
                                                  .MaxSizeBytes = uint64_t{512} << 20});
}

} // namespace ct
