#include "driver/status/unit_status.h"

#include "support/format.h"

#include <llvm/TargetParser/Host.h>

namespace ct {
namespace {

const char *reasonFor(Outcome outcome) {
  switch (outcome) {
  case Outcome::FlagsChanged:
    return "its flags changed after it was tuned";
  case Outcome::CompilerChanged:
    return "it was tuned with another build of clang or clang-tune";
  case Outcome::RecipeFailed:
    return "its recipe failed to compile, so it was built plain";
  default:
    return "its code changed after it was tuned";
  }
}

/// The first dependency that is not as it was tuned; empty if all are.
std::string editedFile(const Cache &cache, const Tuning &tuning) {
  for (const auto &[name, hash] : tuning.dependencies)
    if (hashText(llvm::expectedToOptional(readFile(cache.pathOf(name))).value_or("")) != hash)
      return name;
  return "";
}

/// What the next build will do, where `difference` is known to differ already.
std::pair<State, std::string> foresee(const Cache &cache, const Tuning &tuning,
                                      Outcome difference) {
  const std::string edited = editedFile(cache, tuning);
  if (edited == tuning.source && !isFile(cache.pathOf(edited)))
    return {State::Stale, "the source is gone; `clang-tune tune --update` drops its tuning"};
  if (edited.empty() && difference == Outcome::CodeChanged && !tuning.bound.digest.empty())
    return {State::Tuned, "the next build applies it"};
  return {State::Carried, (edited.empty() ? reasonFor(difference) : edited + " was edited") +
                              "; the next build carries the tuning over"};
}

/// What the unit's last compile found, if nothing that it depends on has changed since.
bool isCurrent(const Record &record, const Path &source, const Cache &cache, const Tuning &tuning) {
  return modificationTime(record.output) > 0 && modificationTime(source) <= record.time &&
         llvm::all_of(llvm::make_first_range(tuning.dependencies), [&](const std::string &name) {
           return modificationTime(cache.pathOf(name)) <= record.time;
         });
}

/// A member's figure is that of the merged image, as long as the last link could merge it.
void addMembership(UnitStatus &status, const Cache &cache, const Membership &merged,
                   const std::vector<Record> &links) {
  const auto link = llvm::find_if(links, [&](const Record &record) {
    return record.output.filename() == merged.image && record.time > cache.changedAt(status.source);
  });
  const auto merging = std::ranges::find(links, merged.link, &Record::mergedLink);
  if (link != links.end() && merging == links.end()) {
    const std::string why = "the last link could not merge it into " + merged.image +
                            (link->mergeProblem.empty() ? "" : " (" + link->mergeProblem + ")");
    status.applied = false;
    status.verifiedTime = 0;
    status.byItself = why;
    if (status.recipe.empty()) {
      status.state = State::Stale;
      status.reason = why;
      status.confirmed.reset();
    }
    return;
  }
  status.confirmed = merged.confirmed;
  status.recipe = merged.recipe;
  status.explanation = merged.explanation;
  status.mergedInto = merged.image;
  if (status.applied && merging != links.end() && merging->merging == Outcome::Carried) {
    status.state = State::Carried;
    status.applied = false;
    status.reason = "the last link lacked some of the units that it was tuned with";
  }
}

void addTuning(UnitStatus &status, const Cache &cache, const Tuning &tuning,
               const std::vector<Record> &links) {
  status.hasTuning = true;
  status.winner = tuning.winner;
  status.hotTime = tuning.hotTime();
  status.isOld = !tuning.isTimed;
  if (status.state != State::Tuned && status.state != State::Carried)
    return;
  status.confirmed = tuning.confirmed;
  status.recipe = tuning.bound.recipe;
  status.explanation = tuning.explanation;
  if (tuning.merged)
    addMembership(status, cache, *tuning.merged, links);
}

void addTuned(UnitStatus &status, const Record &record, const RecordedSource &source,
              const Lookup &lookup, const Tuning &tuning, const std::vector<Record> &links) {
  const Cache &cache = *lookup.cache;
  const bool current =
      source.offered == lookup.stamp() && isCurrent(record, status.source, cache, tuning);
  if (current && source.outcome == Outcome::Tuned) {
    status.state = State::Tuned;
    status.applied = true;
    status.verifiedTime = tuning.hotTime();
  } else if (lookup.own && !lookup.carriesOwn) {
    status.state = State::Stale;
    status.reason = reasonFor(lookup.otherwise);
  } else if (current && source.outcome == Outcome::Carried) {
    status.state = State::Carried;
    status.reason = reasonFor(lookup.otherwise);
    status.verifiedTime = source.verifiedTime;
  } else if (current) {
    status.state = source.outcome == Outcome::RecipeFailed ? State::Plain : State::Stale;
    status.reason = reasonFor(source.outcome);
  } else {
    std::tie(status.state, status.reason) =
        foresee(cache, tuning, lookup.own ? lookup.otherwise : Outcome::CodeChanged);
  }
  addTuning(status, cache, tuning, links);
  std::erase_if(status.recipe, [&](const Choice &choice) {
    return current && needsVerifiedCode(choice) &&
           llvm::is_contained(source.edited, choice.function);
  });
}

} // namespace

const char *nameOf(State state) {
  constexpr std::array names = {"plain", "stale", "carried", "tuned"};
  return names.at(std::to_underlying(state));
}

UnitStatus statusOfBuilt(const Record &record, const CompilerCall &call,
                         const RecordedSource &source, const std::vector<Record> &links) {
  UnitStatus status{resolve(record.directory, source.name), record.output};
  const Lookup lookup = lookUp(call, status.source, record.directory);
  const bool tookAnother = source.outcome == Outcome::Tuned && !lookup.eligible.empty();
  const Tuning *tuning = lookup.own    ? &*lookup.own
                         : tookAnother ? &lookup.eligible.front()
                                       : nullptr;
  if (!lookup.problem.empty() || !call.untunable.empty()) {
    status.reason = lookup.problem.empty() ? call.untunable : lookup.problem;
    status.hasTuning = !lookup.problem.empty() || tuning;
    if (tuning)
      addTuning(status, *lookup.cache, *tuning, links);
  } else if (tuning) {
    status.isOtherVariant =
        lookup.otherwise == Outcome::FlagsChanged && source.outcome != Outcome::Tuned;
    addTuned(status, record, source, lookup, *tuning, links);
  } else if (source.outcome == Outcome::Carried && !lookup.donors.empty()) {
    status.state = State::Carried;
    status.reason = source.verifiedTime ? "it has code that was tuned in another unit"
                                        : "it takes the choices of the tuned units beside it";
    status.verifiedTime = source.verifiedTime;
  } else {
    status.reason = "no tuning is cached for it";
  }
  if (source.offered != lookup.stamp() && lookup.problem.empty() &&
      modificationTime(record.output) >= modificationTime(status.source))
    status.reason += " (the cache changed after it was built: if the build has nothing to do, run "
                     "`clang-tune refresh`)";
  return status;
}

UnitStatus statusOfUnbuilt(const Cache &cache, const Tuning &tuning) {
  UnitStatus status{cache.pathOf(tuning.source)};
  std::tie(status.state, status.reason) = foresee(
      cache, tuning,
      tuning.compiler == compilerIdentity() ? Outcome::CodeChanged : Outcome::CompilerChanged);
  addTuning(status, cache, tuning, {});
  return status;
}

void describeFigure(UnitStatus &unit) {
  if (!unit.confirmed)
    return;
  std::string figure = !unit.mergedInto.empty() ? "merged into " + unit.mergedInto + ": "
                       : !unit.byItself.empty() ? "by itself, since " + unit.byItself + ": "
                                                : "";
  figure += unit.isOld
                ? "the program gained " + unit.confirmed->figure().text() + " before it changed"
                : unit.confirmed->figure().text() + " for the program";
  if (const llvm::StringRef cpu = llvm::sys::getHostCPUName(); cpu != unit.confirmed->cpu)
    figure += formatText(", measured on {}, and this CPU is {}", unit.confirmed->cpu, cpu);
  if (unit.state != State::Carried) {
    unit.reason = figure + (unit.reason.empty() ? "" : "; ") + unit.reason;
    return;
  }
  if (unit.hotTime > 0 && unit.verifiedTime)
    unit.reason += formatText("; {}% of its hot time is as verified",
                              std::min<int64_t>(100 * *unit.verifiedTime / unit.hotTime, 100));
  unit.reason += "; " + figure;
}

} // namespace ct
