#include "driver/status/status.h"

#include "driver/status/project_root.h"
#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Parallel.h>
#include <llvm/TargetParser/Host.h>

#include <set>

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

std::string describe(const Confirmed &confirmed) {
  std::string text = confirmed.figure().text() + " for the program";
  if (const llvm::StringRef cpu = llvm::sys::getHostCPUName(); cpu != confirmed.cpu)
    text += formatText(", measured on {}, and this CPU is {}", confirmed.cpu, cpu);
  return text;
}

/// The first dependency that is not as it was tuned; empty if all are.
std::string editedFile(const Cache &cache, const Tuning &tuning) {
  for (const auto &[name, hash] : tuning.dependencies)
    if (hashText(llvm::expectedToOptional(readFile(cache.pathOf(name))).value_or("")) != hash)
      return name;
  return "";
}

void setFromTuning(UnitStatus &status, const Cache &cache, const Tuning &tuning) {
  const std::string edited = editedFile(cache, tuning);
  status.state = "stale";
  if (tuning.compiler != compilerIdentity()) {
    status.reason = reasonFor(Outcome::CompilerChanged);
  } else if (!edited.empty()) {
    status.reason =
        edited + " was edited; if only comments changed, the next build keeps the tuning";
  } else {
    status.state = "tuned";
    status.reason = "the next build applies it";
  }
}

/// What the unit's last compile found, if nothing that it depends on has changed since.
bool isCurrent(const Record &record, const Path &source, const Cache &cache, const Tuning &tuning) {
  return modificationTime(record.output) > 0 && modificationTime(source) <= record.time &&
         llvm::all_of(llvm::make_first_range(tuning.dependencies), [&](const std::string &name) {
           return modificationTime(cache.pathOf(name)) <= record.time;
         });
}

/// A member's figure is that of the merged image, as long as the last link could merge it.
void addTuning(UnitStatus &status, const Cache &cache, const Tuning &tuning,
               const std::vector<Record> &records) {
  status.confirmed = tuning.confirmed;
  status.recipe = tuning.bound.recipe;
  status.explanation = tuning.explanation;
  std::string how;
  if (const std::optional<Membership> &merged = tuning.merged) {
    const std::string &image = merged->image;
    const auto link = llvm::find_if(records, [&](const Record &record) {
      return record.output.filename() == image && record.time > cache.changedAt(status.source);
    });
    const std::string why =
        link == records.end() || link->mergeProblem.empty() ? "" : " (" + link->mergeProblem + ")";
    if (link == records.end() ||
        std::ranges::contains(records, merged->link, &Record::mergedLink)) {
      status.confirmed = merged->confirmed;
      status.recipe = merged->recipe;
      status.explanation = merged->explanation;
      status.mergedInto = image;
      how = "merged into " + image + ": ";
    } else if (tuning.bound.recipe.empty()) {
      status = {status.source, "stale",
                "the last link could not merge it into " + image + " as it was tuned" + why,
                status.output};
      return;
    } else {
      status.applied = false;
      how = "by itself, since the last link could not merge it into " + image + why + ": ";
    }
  }
  status.reason =
      how + describe(*status.confirmed) + (status.reason.empty() ? "" : "; ") + status.reason;
}

UnitStatus statusOf(const Record &record, const CompilerCall &call, const RecordedSource &source,
                    const Path &file, const Lookup &lookup, const std::vector<Record> &links) {
  UnitStatus status{.source = file, .output = record.output};
  const bool applied = source.outcome == Outcome::Tuned && !lookup.eligible.empty();
  const Tuning *tuning = lookup.own ? &*lookup.own : applied ? &lookup.eligible.front() : nullptr;
  if (!lookup.problem.empty() || !call.untunable.empty() || !tuning) {
    status.reason = !lookup.problem.empty()   ? lookup.problem
                    : !call.untunable.empty() ? call.untunable
                                              : "no tuning is cached for it";
    status.hasTuning = !lookup.problem.empty() || tuning;
    return status;
  }
  const Cache &cache = *lookup.cache;
  const bool current =
      source.offered == lookup.stamp() && isCurrent(record, status.source, cache, *tuning);
  if (current && applied) {
    status.state = "tuned";
    status.applied = true;
  } else if (lookup.otherwise == Outcome::FlagsChanged) {
    status = {status.source, "stale", reasonFor(lookup.otherwise), record.output};
    status.hasOtherFlags = true;
  } else if (current) {
    status.state = source.outcome == Outcome::RecipeFailed ? "plain" : "stale";
    status.reason = reasonFor(source.outcome);
  } else {
    setFromTuning(status, cache, *tuning);
  }
  if (status.state == llvm::StringRef("tuned"))
    addTuning(status, cache, *tuning, links);
  status.hasTuning = true;
  return status;
}

/// Tunings whose sources have not been built here yet, as in a fresh clone.
void addUnbuilt(const Cache &cache, std::vector<UnitStatus> &units) {
  std::set<Path> known, knownNames;
  for (const UnitStatus &unit : units) {
    known.insert(unit.source);
    knownNames.insert(unit.source.filename());
  }
  for (const Path &name : cache.sourceNames()) {
    llvm::Expected<std::vector<Tuning>> tunings = cache.tuningsLike(name);
    if (!tunings) {
      const std::string problem = llvm::toString(tunings.takeError());
      if (!knownNames.contains(name))
        units.push_back({cache.pathOf(name), "plain", problem, {}, {}, {}, true});
      continue;
    }
    for (const Tuning &tuning : *tunings) {
      UnitStatus status{.source = cache.pathOf(tuning.source), .hasTuning = true};
      if (!known.insert(status.source).second ||
          (!isFile(status.source) && knownNames.contains(name)))
        continue;
      setFromTuning(status, cache, tuning);
      if (status.state == llvm::StringRef("tuned"))
        addTuning(status, cache, tuning, {});
      units.push_back(std::move(status));
    }
  }
}

/// Libtool compiles each source twice, and only the way that the workload ran is tuned.
void excuseTwins(std::vector<UnitStatus> &units) {
  std::set<Path> tuned;
  for (const UnitStatus &unit : units)
    if (unit.hasTuning && !unit.hasOtherFlags)
      tuned.insert(unit.source);
  for (UnitStatus &unit : units)
    if (unit.hasOtherFlags && tuned.contains(unit.source))
      unit = {unit.source, "plain",
              "as " + unit.output.filename().string() + " it has other flags than its tuned build",
              unit.output};
}

/// Build systems probe the compiler with sources that they delete or keep to themselves.
bool isProbe(const Path &source) {
  return !isFile(source) || llvm::is_contained(source, "meson-private") ||
         source.parent_path().filename().native().starts_with("CompilerId") ||
         source.filename().native().contains("CompilerABI");
}

} // namespace

std::vector<UnitStatus> statusOfUnits(const Path &workingDirectory, const RecordStore &records) {
  const std::vector<Record> recorded = currentRecords(workingDirectory, records);
  std::vector<Record> links;
  std::vector<UnitStatus> units;
  std::vector<CompilerCall> calls(recorded.size());
  llvm::parallelFor(0, recorded.size(),
                    [&](size_t index) { calls[index] = recorded[index].call(); });
  for (const auto &[record, call] : llvm::zip(recorded, calls))
    if (call.mode == CompilerCall::Link && isFile(record.output))
      links.push_back(record);
  for (const auto &[record, call] : llvm::zip(recorded, calls))
    for (const RecordedSource &source : record.sources) {
      const Path file = resolve(record.directory, source.name);
      if (isProbe(file))
        continue;
      const Lookup lookup = lookUp(call, file, record.directory);
      units.push_back(statusOf(record, call, source, file, lookup, links));
      if (source.offered != lookup.stamp() && lookup.problem.empty() &&
          modificationTime(record.output) >= modificationTime(file))
        units.back().reason += " (the cache changed after it was built: if the build has nothing "
                               "to do, run `clang-tune refresh`)";
    }

  // A build folder that was removed says nothing about a source that has been built since.
  std::set<Path> built;
  for (const UnitStatus &unit : units)
    if (isFile(unit.output))
      built.insert(unit.source);
  std::erase_if(units, [&](const UnitStatus &unit) {
    return !isFile(unit.output) && built.contains(unit.source);
  });
  excuseTwins(units);
  if (const std::optional<Cache> cache = Cache::find(workingDirectory / ".", workingDirectory))
    addUnbuilt(*cache, units);
  std::ranges::stable_sort(units, {}, &UnitStatus::source);
  return units;
}

} // namespace ct
