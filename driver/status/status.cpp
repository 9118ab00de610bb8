#include "driver/status/status.h"

#include "driver/status/project_root.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Parallel.h>

#include <ranges>
#include <set>

namespace ct {
namespace {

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
        units.push_back({.source = cache.pathOf(name), .reason = problem, .hasTuning = true});
      continue;
    }
    for (const Tuning &tuning : *tunings)
      if (const Path source = cache.pathOf(tuning.source);
          known.insert(source).second && (isFile(source) || !knownNames.contains(name)))
        units.push_back(statusOfUnbuilt(cache, tuning));
  }
}

/// Libtool compiles each source twice, and only the way that the workload ran is tuned.
void excuseTwins(std::vector<UnitStatus> &units) {
  std::set<Path> tuned;
  for (const UnitStatus &unit : units)
    if (unit.hasTuning && !unit.isOtherVariant)
      tuned.insert(unit.source);
  for (UnitStatus &unit : units)
    if (unit.isOtherVariant && tuned.contains(unit.source))
      unit = {unit.source, unit.output,
              unit.state == State::Carried ? State::Carried : State::Plain,
              "as " + unit.output.filename().string() + " it has other flags than its tuned build"};
}

/// A speedup is that of the whole winner, so a change to any of its units makes it old.
void findOldFigures(std::vector<UnitStatus> &units) {
  std::set<std::string> changed;
  for (const UnitStatus &unit : units)
    if (unit.hasTuning && (unit.isOld || unit.state != State::Tuned))
      changed.insert(unit.winner);
  for (UnitStatus &unit : units) {
    unit.isOld = unit.hasTuning && changed.contains(unit.winner);
    describeFigure(unit);
  }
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
    for (const RecordedSource &source : record.sources)
      if (!isProbe(resolve(record.directory, source.name)))
        units.push_back(statusOfBuilt(record, call, source, links));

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
  findOldFigures(units);
  std::ranges::stable_sort(units, {}, &UnitStatus::source);
  return units;
}

double verifiedShareOf(const std::vector<UnitStatus> &units) {
  if (llvm::any_of(units, std::mem_fn(&UnitStatus::applied)) &&
      llvm::all_of(units, [](const UnitStatus &unit) { return unit.applied || !unit.hasTuning; }))
    return 1;
  // A source that was built several times counts by its worst build.
  std::map<Path, int64_t> hot, verified;
  for (const UnitStatus &unit : units)
    if (unit.hasTuning || unit.verifiedTime) {
      hot[unit.source] = std::max(hot[unit.source], unit.hotTime);
      const int64_t time = unit.verifiedTime.value_or(0);
      int64_t &least = verified.try_emplace(unit.source, time).first->second;
      least = std::min(least, time);
    }
  const auto sum = [](const std::map<Path, int64_t> &times) {
    return std::ranges::fold_left(std::views::values(times), 0.0, std::plus());
  };
  return std::min(1.0, sum(verified) / std::max(1.0, sum(hot)));
}

} // namespace ct
