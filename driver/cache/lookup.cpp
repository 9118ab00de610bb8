#include "driver/cache/lookup.h"

#include "support/json.h"

namespace ct {
namespace {

bool carriesOverTo(const CompilerCall &call, const Tuning &tuning) {
  return tuning.essentialFlags == call.essentialFlagsDigest() || tuning.flags == call.flagsDigest();
}

Outcome differenceFrom(const CompilerCall &call, const Tuning &tuning) {
  return tuning.flags != call.flagsDigest()      ? Outcome::FlagsChanged
         : tuning.compiler != compilerIdentity() ? Outcome::CompilerChanged
                                                 : Outcome::CodeChanged;
}

} // namespace

Carry Lookup::carry() const {
  Carry carry{.hasOwn = carriesOwn, .isNew = isNew};
  for (size_t index = 0; index < carriesOwn + donors.size(); ++index) {
    const Tuning &tuning = carriedTuning(index);
    carry.tunings.push_back({tuning.bound, tuning.merged.transform([](const Membership &merged) {
                               return merged.recipe;
                             })});
  }
  return carry;
}

const Tuning &Lookup::carriedTuning(size_t index) const {
  return carriesOwn && index == 0 ? *own : donors.at(index - carriesOwn);
}

std::string Lookup::stamp() const {
  std::string text;
  const auto add = [&](const Tuning &tuning) {
    text += toJsonText(tuning.bound) + (tuning.merged ? toJsonText(*tuning.merged) : "");
  };
  llvm::for_each(eligible, add);
  if (carriesOwn && otherwise != Outcome::CodeChanged)
    add(*own);
  return text.empty() ? "" : hashText(text);
}

std::vector<Tuning> donorsFor(const Cache &cache, const Path &source, bool *isNew) {
  const SourceList list = cache.sourceList();
  const SourceList::State state = list.stateOf(cache.nameOf(source));
  if (isNew)
    *isNew = state == SourceList::New;
  std::vector<Tuning> donors;
  if (state == SourceList::Unchanged)
    return donors;
  for (const std::string &name : list.changedTunedSources())
    if (name != cache.nameOf(source))
      for (Tuning &tuning :
           llvm::expectedToOptional(cache.tuningsLike(name)).value_or(std::vector<Tuning>()))
        if (tuning.source == name)
          donors.push_back(std::move(tuning));
  return donors;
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
  // Two variants can have equal code, and then each must get the recipe that it was verified with.
  std::ranges::stable_sort(*tunings, std::greater(), [&](const Tuning &tuning) {
    return std::array{tuning.source == name, tuning.variant == call.variant(),
                      tuning.flags == call.flagsDigest(), carriesOverTo(call, tuning)};
  });
  if (!tunings->empty() && tunings->front().source == name) {
    lookup.own = tunings->front();
    lookup.otherwise = differenceFrom(call, tunings->front());
  }
  if (!call.untunable.empty())
    return lookup;
  lookup.carriesOwn = lookup.own && carriesOverTo(call, *lookup.own);
  // Another source's tuning is offered too: a generated file has a name for each build folder.
  for (Tuning &tuning : *tunings)
    if (differenceFrom(call, tuning) == Outcome::CodeChanged)
      lookup.eligible.push_back(std::move(tuning));
  for (Tuning &tuning : donorsFor(*lookup.cache, source, &lookup.isNew))
    if (carriesOverTo(call, tuning) &&
        !std::ranges::contains(lookup.donors, tuning.source, &Tuning::source))
      lookup.donors.push_back(std::move(tuning));
  return lookup;
}

} // namespace ct
