#include "driver/cli/command.h"
#include "driver/report/page.h"
#include "support/format.h"
#include "support/installation.h"

namespace ct {
namespace {
namespace json = llvm::json;

struct Findings {
  Cache cache;
  std::vector<UnitStatus> units;
  std::optional<TuningLog> log;
};

/// From a build folder elsewhere, the cache is found by the sources. A tuning that gained nothing
/// made none, but has an log under the place where it would be.
llvm::Expected<Findings> findingsFor(const Path &directory) {
  CT_TRY(state, stateDirectory());
  std::vector<UnitStatus> units = statusOfUnits(directory, RecordStore(state));
  for (const Path &start :
       {directory, units.empty() ? directory : units.front().source.parent_path()})
    for (Path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
      const Cache cache = Cache::find(start / ".", directory).value_or(Cache(folder / cacheName));
      CT_TRY(log, readTuningLog(cache));
      if (log || (isDirectory(cache.directory()) && isTrusted(cache.directory())))
        return Findings{cache, std::move(units), std::move(log)};
    }
  return Findings{Cache(directory / cacheName), std::move(units)};
}

void addSite(const ExplainedSite &site, bool isOld, std::string &text, json::Array &sites) {
  if (site.name.empty() && site.changes.empty())
    return;
  text += site.name.empty() ? "  whole unit" : "  " + site.name;
  if (!site.place.empty())
    text += " at " + site.place;
  if (site.share > 0)
    text += formatText(", {} of the time", percent(site.share));
  text += site.changes.empty() ? ": no change of its own\n" : "\n";
  json::Array changes;
  for (const auto &[words, equivalent, worth] : site.changes) {
    text +=
        "    " + words + "\n      " +
        (worth ? (isOld ? "was worth " : "worth ") + worth->text() : "its worth was not measured") +
        (equivalent.empty() ? "" : "; like " + equivalent) + "\n";
    changes.push_back(json::Object{
        {"change", words}, {"equivalent", equivalent}, {isOld ? "oldWorth" : "worth", worth}});
  }
  for (const std::string &loop : site.loops)
    text += "    " + loop + "\n";
  sites.push_back(json::Object{{"loops", site.loops},
                               {"function", site.name},
                               {"place", site.place},
                               {"share", site.share},
                               {"changes", std::move(changes)}});
}

llvm::Expected<Answer> explain(Invocation &invocation) {
  CT_TRY(findings, findingsFor(invocation.directory));
  auto &[cache, units, log] = findings;
  const bool isNamed = invocation.values.contains("source");
  if (isNamed) {
    const auto &name = invocation.values["source"].as<std::string>();
    const Path source = resolve(invocation.directory, name);
    const bool isKnown = std::ranges::contains(units, source, &UnitStatus::source);
    std::erase_if(units, [&](const UnitStatus &unit) {
      return isKnown ? unit.source != source : !unit.source.native().ends_with("/" + name);
    });
    if (units.empty())
      return fail("{} was not built with clang-tune here and has no tuning; `clang-tune status` "
                  "lists the units",
                  name);
  }
  const bool anyTuning = llvm::any_of(units, std::mem_fn(&UnitStatus::hasTuning));
  std::string text =
      units.empty() ? "Nothing here has been built with CC=clang-tune or has a tuning.\n" : "";
  json::Array objects;
  size_t unlisted = 0;
  for (UnitStatus &unit : units) {
    if (const std::string name = cache.nameOf(unit.source);
        !unit.hasTuning && log && log->sites.contains(name))
      unit.explanation.functions = log->sites.at(name);
    const std::string source = displayName(unit.source, invocation.directory);
    const std::string reason = json::fixUTF8(explainState(unit, cache, log));
    std::string part = source + ": " + nameOf(unit.state) + ", " + reason + "\n";
    json::Array sites;
    for (const ExplainedSite &site : explainTuning(unit))
      addSite(site, unit.isOld, part, sites);
    objects.push_back(json::Object{{"source", source},
                                   {"state", nameOf(unit.state)},
                                   {"reason", reason},
                                   {"sites", std::move(sites)}});
    if (isNamed || unit.hasTuning || !anyTuning || !unit.explanation.functions.empty())
      text += part;
    else
      ++unlisted;
  }
  if (unlisted)
    text += formatText("{} more {} plain; name one to see why.\n", unlisted,
                       unlisted == 1 ? "is" : "are");
  return Answer{json::Object{{"units", std::move(objects)}}, text};
}

llvm::Expected<Answer> report(Invocation &invocation) {
  CT_TRY(findings, findingsFor(invocation.directory));
  if (!findings.log && llvm::none_of(findings.units, std::mem_fn(&UnitStatus::hasTuning)))
    return fail("nothing here has been tuned; run `clang-tune tune` first");
  const Path file = resolve(invocation.directory, invocation.values["output"].as<std::string>());
  if (std::error_code ignored; std::filesystem::exists(file, ignored) && !isFile(file))
    return fail("{} is not a file; name one such as report.html", file.string());
  CT_CHECK(writeFile(file, reportPage(findings.cache, findings.units, findings.log)));
  const std::string name = displayName(file, invocation.directory);
  return Answer{json::Object{{"file", name}}, "Wrote " + name + ".\n"};
}

} // namespace

const CliCommand explainCommand = {"explain",
                                   "source",
                                   "[options] [SOURCE]",
                                   "Tell what each recipe changes, and what each part is worth.",
                                   [](po::options_description &options) {
                                     options.add_options()(
                                         "source", po::value<std::string>()->value_name("FILE"),
                                         "only this unit");
                                   },
                                   explain};

const CliCommand reportCommand = {
    "report",
    nullptr,
    "[options]",
    "Write one HTML page on the last tuning, with plots.",
    [](po::options_description &options) {
      options.add_options()(
          "output,o",
          po::value<std::string>()->value_name("FILE")->default_value("clang-tune-report.html"),
          "the page to write");
    },
    report};

} // namespace ct
