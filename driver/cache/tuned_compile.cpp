#include "driver/cache/tuned_compile.h"

#include "driver/cache/plugin_call.h"
#include "driver/cache/rider.h"

namespace ct {
namespace {

/// The plugin's files for a compile, and the tuning behind each of its recipes.
struct Offers {
  Request request;
  std::vector<const Tuning *> tunings;
  std::map<std::string, MemoryFile>
      bitcode; ///< By the code's digest, or by the source if it is carried.

  llvm::Expected<std::string> bitcodePath(const std::string &key) {
    CT_TRY(file, MemoryFile::create());
    return bitcode.try_emplace(key, std::move(file)).first->second.path().string();
  }

  llvm::Error add(const SourceToCompile &source, bool canMerge) {
    for (const Tuning &tuning : source.lookup.eligible) {
      tunings.push_back(&tuning);
      request.boundRecipes.push_back(tuning.bound);
      request.boundRecipes.back().outlines.clear();
      if (const std::string &digest = tuning.bound.digest; tuning.merged && canMerge)
        CT_CHECK(bitcodePath(digest).moveInto(request.preLinkPaths[digest]));
    }
    Carry &carry = request.carries[llvm::json::fixUTF8(source.name)] = source.lookup.carry();
    return canMerge ? bitcodePath(source.name).moveInto(carry.preLinkPath) : llvm::Error::success();
  }
};

using Replies = std::vector<Reply>;

/// Edited code may be pinned only if that leaves clang's own build of it as it is.
llvm::Expected<Replies> settlePinning(Request &request, llvm::ArrayRef<SourceToCompile> sources,
                                      Replies replies,
                                      llvm::function_ref<llvm::Expected<Replies>()> compile) {
  std::vector<std::tuple<Carry *, Path, std::optional<std::string>>> asked;
  for (const auto &[source, reply] : llvm::zip_equal(sources, replies))
    if (reply.asksAboutPinning) {
      Carry &carry = request.carries.at(reply.source);
      carry.pinning = Carry::Trial;
      asked.emplace_back(&carry, source.output, llvm::expectedToOptional(readFile(source.output)));
    }
  if (asked.empty())
    return replies;
  CT_CHECK(compile().takeError());
  for (const auto &[carry, output, plain] : asked)
    carry->pinning =
        plain && plain == llvm::expectedToOptional(readFile(output)) ? Carry::Safe : Carry::Unsafe;
  return compile();
}

void finish(SourceToCompile &source, const Reply &reply, const Offers &offers,
            const CompilerCall &call, bool makesObjects) {
  if (reply.bound < 0 && reply.carried < 0)
    return;
  const bool isCarried = reply.bound < 0;
  const Tuning &tuning =
      isCarried ? source.lookup.carriedTuning(reply.carried) : *offers.tunings.at(reply.bound);
  source.isMember = tuning.merged && (!isCarried || !makesObjects || reply.merged);
  if (isCarried && !source.isMember && tuning.bound.recipe.empty())
    return;
  source.recorded.outcome = isCarried ? Outcome::Carried : Outcome::Tuned;
  source.recorded.verifiedTime = isCarried ? reply.verifiedTime : tuning.hotTime();
  source.recorded.edited = reply.edited;

  const auto file = offers.bitcode.find(isCarried ? source.name : tuning.bound.digest);
  if (!source.isMember || file == offers.bitcode.end() || !isFile(source.output))
    return;
  Rider rider{*tuning.merged, call.backEndFlags()};
  rider.membership.recipe = reply.merged.value_or(tuning.merged->recipe);
  // Without its rider the object is still right.
  if (!llvm::errorToBool(readFile(file->second.path()).moveInto(rider.bitcode)))
    llvm::consumeError(addRider(source.output, rider));
}

} // namespace

llvm::Error compileTuned(const CompilerCall &call, const Command &command,
                         llvm::MutableArrayRef<SourceToCompile> sources, bool makesObjects,
                         llvm::function_ref<llvm::Error(Command)> run) {
  Offers offers;
  for (const SourceToCompile &source : sources)
    CT_CHECK(offers.add(source, makesObjects && call.canMerge()));
  const auto compile = [&]() -> llvm::Expected<Replies> {
    CT_TRY(plugin, PluginCall::create(offers.request));
    CT_CHECK(run(plugin.extend(command)));
    Replies replies;
    for (const SourceToCompile &source : sources)
      replies.push_back(plugin.replyFor(source.name));
    return replies;
  };
  CT_TRY(first, compile());
  CT_TRY(replies, settlePinning(offers.request, sources, std::move(first), compile));
  for (const auto &[source, reply] : llvm::zip_equal(sources, replies))
    finish(source, reply, offers, call, makesObjects);
  return llvm::Error::success();
}

} // namespace ct
