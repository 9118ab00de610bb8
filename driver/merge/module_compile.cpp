#include "driver/merge/module_compile.h"

#include "driver/cache/tuning.h"
#include "driver/replay/compile.h"
#include "passes/recipe/catalogue.h"
#include "support/installation.h"
#include "support/json.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CachePruning.h>

#include <ranges>

namespace ct {
namespace {

/// A kept file is the object and then its hash, which shows a file that a crash cut short.
constexpr size_t hashLength = 32;

llvm::Expected<Path> keptFolder() {
  CT_TRY(state, stateDirectory());
  return state / "merged";
}

llvm::Expected<Path> keptFileOf(const ModuleCompile &compile) {
  CT_TRY(folder, keptFolder());
  CT_TRY(code, readFile(compile.bitcode));
  Arguments key = compile.flags;
  llvm::append_values(key, hashText(code), compilerIdentity(), toJsonText(compile.recipe));
  // LLVM prunes only files with this prefix. The number is that of the format.
  return folder / ("llvmcache-1-" + hashText(llvm::join(key, llvm::StringRef("\0", 1))));
}

} // namespace

Recipe recipeFor(const LinkedModule &module, const Image &image,
                 const std::map<UnitId, Recipe> &recipes) {
  std::vector<UnitId> weakestFirst =
      image.units() | std::views::reverse | std::ranges::to<std::vector>();
  std::erase_if(weakestFirst,
                [&](UnitId unit) { return unit == module.unit || !recipes.contains(unit); });
  weakestFirst.push_back(module.unit);
  Recipe recipe = {{entries::profile, "on"}};
  for (const UnitId unit : weakestFirst)
    for (const Choice &choice : recipes.at(unit))
      if (choice.function.empty() ? unit == module.unit && module.isHot
                                  : module.sites.contains(choice.function))
        choose(recipe, choice);
  return normalised(std::move(recipe));
}

llvm::Error ModuleCompile::run(const Path &object, const Limits &limits, bool pretendOldCpu) const {
  Arguments words = flags;
  llvm::append_values(words, "-w", "-Qunused-arguments", "-x", "ir", bitcode.string(), "-c", "-o",
                      object.string());
  return compileWithRecipes(link.command(words), bitcode,
                            {.boundRecipes = {{.recipe = recipe}},
                             .pretendOldCpu = pretendOldCpu,
                             .stage = Request::PostLink},
                            limits)
      .takeError();
}

llvm::Error ModuleCompile::runUnlessKept(const Path &object) const {
  const Path file = llvm::expectedToOptional(keptFileOf(*this)).value_or("");
  const std::string kept = llvm::expectedToOptional(readFile(file)).value_or("");
  if (const llvm::StringRef content = llvm::StringRef(kept).substr(0, kept.size() - hashLength);
      kept.ends_with(hashText(content)))
    return writeFile(object, content);
  CT_CHECK(run(object, {}));
  keep(object);
  return llvm::Error::success();
}

void ModuleCompile::keep(const Path &object) const {
  const std::optional<Path> file = llvm::expectedToOptional(keptFileOf(*this));
  const std::optional<std::string> content = llvm::expectedToOptional(readFile(object));
  if (file && content)
    llvm::consumeError(writeFile(*file, *content + hashText(*content)));
}

void pruneKeptObjects() {
  if (const std::optional<Path> folder = llvm::expectedToOptional(keptFolder()))
    llvm::pruneCache(folder->string(),
                     {.Expiration = std::chrono::days(30), .MaxSizeBytes = uint64_t{512} << 20});
}

} // namespace ct
