#include "driver/cache/lookup.h"

#include "support/json.h"

namespace ct {

std::string Lookup::stamp() const {
  std::string text;
  for (const Tuning &tuning : eligible)
    text += toJsonText(tuning.bound) + (tuning.merged ? tuning.merged->link : "");
  return text.empty() ? "" : hashText(text);
}

std::optional<Outcome> mismatchOf(const std::string &tunedFlags, const std::string &tunedCompiler,
                                  const std::string &flags) {
  if (tunedFlags != flags)
    return Outcome::FlagsChanged;
  if (tunedCompiler != compilerIdentity())
    return Outcome::CompilerChanged;
  return std::nullopt;
}

Lookup lookUp(const CompilerCall &call, const Path &source, const Path &workingDirectory) {
  Path ignored;
  Lookup lookup{.cache = Cache::find(source, workingDirectory, &ignored)};
  if (!lookup.cache) {
    if (!ignored.empty())
      lookup.problem = ignored.string() + " belongs to another user; set CLANG_TUNE_DIR to use it";
    return lookup;
  }
  llvm::Expected<std::vector<Tuning>> tunings = lookup.cache->tuningsLike(source);
  if (!tunings) {
    lookup.problem = llvm::toString(tunings.takeError());
    return lookup;
  }
  const std::string name = lookup.cache->nameOf(source);
  const auto isOwnVariant = [&](const Tuning &tuning) {
    return tuning.source == name && tuning.variant == call.variant();
  };
  // Two variants can have equal code, and then each must get the recipe that it was verified with.
  std::ranges::stable_partition(*tunings, isOwnVariant);
  for (Tuning &tuning : *tunings) {
    const std::optional<Outcome> mismatch =
        mismatchOf(tuning.flags, tuning.compiler, call.flagsDigest());
    if (tuning.source == name && !lookup.own) {
      lookup.own = tuning;
      lookup.otherwise = mismatch.value_or(Outcome::CodeChanged);
    }
    // Another source's tuning is offered too: a generated file has a name for each build folder.
    if (!mismatch && call.untunable.empty())
      lookup.eligible.push_back(std::move(tuning));
  }
  return lookup;
}

} // namespace ct
