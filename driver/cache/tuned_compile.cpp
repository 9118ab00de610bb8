#include "driver/cache/tuned_compile.h"

#include "driver/cache/rider.h"

namespace ct {

llvm::Expected<TunedCompile> TunedCompile::create(const CompilerCall &call,
                                                  std::vector<Tuning> tunings, bool makesObjects) {
  Request request;
  std::map<std::string, MemoryFile> bitcode;
  for (const Tuning &tuning : tunings) {
    request.boundRecipes.push_back(tuning.bound);
    if (const std::string &digest = tuning.bound.digest;
        tuning.merged && makesObjects && call.canMerge()) {
      CT_TRY(file, MemoryFile::create());
      request.preLinkPaths[digest] =
          bitcode.try_emplace(digest, std::move(file)).first->second.path();
    }
  }
  CT_TRY(plugin, PluginCall::create(std::move(request)));
  return TunedCompile(std::move(plugin), std::move(tunings), call.backEndFlags(),
                      std::move(bitcode));
}

const Tuning *TunedCompile::finish(const std::string &source, const Path &object) const {
  const std::optional<size_t> index = plugin.applied(source);
  if (!index)
    return nullptr;
  const Tuning &tuning = tunings.at(*index);
  // Without its rider the object is still right.
  if (const auto file = bitcode.find(tuning.bound.digest);
      tuning.merged && file != bitcode.end() && isFile(object))
    if (const std::optional<std::string> code =
            llvm::expectedToOptional(readFile(file->second.path())))
      llvm::consumeError(addRider(object, {*tuning.merged, flags, *code}));
  return &tuning;
}

} // namespace ct
