#include "driver/report/page.h"

#include "driver/report/chart.h"
#include "support/format.h"

namespace ct {
namespace {
using Out = llvm::raw_ostream;

constexpr const char *head = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; background: #fff; color: #222 }
@media (prefers-color-scheme: dark) { :root { background: #16181c; color: #ddd } }
body { max-width: 42rem; margin: auto; padding: 1rem; overflow-wrap: anywhere }
h2 { margin: 2rem 0 .25rem } h3 { margin-bottom: 0 } p, ul { margin: .25rem 0 }
small { opacity: .75 } code { font-size: .85em }
.chart { width: 100%; max-width: 36rem; height: auto }
.row { display: flex; justify-content: space-between; gap: 1rem; margin-top: .5rem }
.row b { white-space: nowrap } .bar { display: block; width: 100%; height: 10px; background: #8882 }
</style>
)";

constexpr std::pair<llvm::StringRef, llvm::StringRef> reasons[] = {
    {"build-failed", "did not compile or link within the limits"},
    {"crashed", "crashed"},
    {"too-slow", "ran too slowly to go on with"},
    {"out-of-memory", "used too much memory"},
    {"wrong-output", "gave other output than the baseline"},
    {"check-failed", "failed --check"},
    {"not-loaded", "were never loaded by the workload"},
    {"slows-a-workload", "slowed one of the workloads"}};

void heading(Out &out, const char *title, const char *note) {
  out << "<h2>" << title << "</h2>\n<p><small>" << note << "</small></p>\n";
}

/// The lengths are shares of the width. The lighter part is an interval.
void bar(Out &out, const std::string &label, const std::string &value, double length,
         double low = 0, double high = 0) {
  out << formatText(R"(<div class="row"><span>{}</span><b>{}</b></div><svg class="bar">)"
                    R"(<rect width="{}" height="10" fill="#0088cc"/>)"
                    R"(<rect x="{}" y="3" width="{}" height="4" fill="#e69f00"/></svg>)",
                    escaped(label), value, percent(length, 1), percent(low, 1),
                    percent(high - low, 1))
      << "\n";
}

void drawVerifiedShare(Out &out, const std::vector<UnitStatus> &units) {
  heading(
      out, "Changed since it was timed",
      "Today's build has no measured speedup. <code>clang-tune tune --verify</code> measures it.");
  const double share = std::floor(100 * verifiedShareOf(units)) / 100;
  bar(out, "Hot time that is as verified", percent(share), share);
}

void drawSpeedups(Out &out, const std::vector<Figure> &figures, bool areOld) {
  heading(out, areOld ? "Old speedups, from before the change" : "Speedups",
          "Over clang at your flags, on fresh pairs of runs, with 95% intervals.");
  double longest = 1;
  for (const Figure &figure : figures)
    longest = std::max(longest, figure.high);
  for (const Figure &figure : figures)
    bar(out, figure.label, figure.text(), figure.speedup / longest, figure.low / longest,
        figure.high / longest);
  if (figures.empty())
    out << "<p>No candidate beat the baseline.</p>\n";
}

void listChanges(Out &out, const Cache &cache, const std::vector<UnitStatus> &units) {
  heading(out, "What changed", "A part's worth is the winner's speedup over itself without it.");
  for (const UnitStatus &unit : units) {
    if (!unit.hasTuning)
      continue;
    out << "<h3>" << escaped(cache.nameOf(unit.source)) << "</h3>\n<p><small>" << nameOf(unit.state)
        << ": " << escaped(unit.reason) << "</small></p>\n";
    for (const ExplainedSite &site : explainTuning(unit)) {
      if (site.changes.empty())
        continue;
      out << "<p><code>" << escaped(site.name) << "</code> " << escaped(site.place) << "</p>\n<ul>";
      for (const Change &change : site.changes)
        out << "<li>" << escaped(change.words)
            << (change.worth
                    ? formatText(" {}<b>{}</b>", unit.isOld ? "was " : "", change.worth->text())
                    : "")
            << "</li>\n";
      out << "</ul>\n";
    }
  }
  out << "<p><small>" << llvm::count_if(units, std::not_fn(&UnitStatus::hasTuning))
      << " other units are plain.</small></p>\n";
}

Series seriesOf(const char *name, llvm::ArrayRef<Datum> data, Series::Style style) {
  Series series{name, {}, style};
  for (const Datum &datum : data)
    series.points.push_back({datum.x, datum.y, datum.label});
  return series;
}

void drawSearch(Out &out, const TuningLog &log) {
  heading(out, "Best so far", "As the search saw it. Choosing the best of many flatters it.");
  out << drawChart({"seconds"}, {"speedup"}, {seriesOf("leader", log.steps, Series::Steps)});

  heading(out, "Predicted against measured",
          "Each half of the candidates is predicted from the other half, by their choices alone.");
  if (log.predictions.empty()) {
    out << "<p>Too few candidates ran.</p>\n";
  } else {
    const auto [least, most] = std::ranges::minmax(log.predictions, {}, &Datum::x);
    out << drawChart({"predicted speedup"}, {"measured speedup"},
                     {seriesOf("candidates", log.predictions, Series::Dots),
                      {"a perfect prediction", {{least.x, least.x}, {most.x, most.x}}}});
  }

  heading(out, "Similar programs", "The knowledge base by the features of its -O0 runs.");
  const llvm::ArrayRef<Datum> cluster = log.cluster;
  out << drawChart({"first principal component"}, {"second"},
                   {seriesOf("its cluster", cluster.drop_front(!cluster.empty()), Series::Dots),
                    seriesOf("this program", cluster.take_front(1), Series::Dots),
                    seriesOf("other programs", log.others, Series::Dots)});
  out << "<p><small>";
  llvm::interleaveComma(cluster.drop_front(!cluster.empty()), out,
                        [&](const Datum &program) { out << escaped(program.label); });
  out << "</small></p>\n";
}

void listRefusals(Out &out, const TuningLog &log) {
  heading(out, "Refused candidates", log.refused.empty() ? "None." : "Open one for its recipes.");
  for (const auto &[kind, reason] : reasons) {
    const auto found = log.refused.find(kind.str());
    if (found == log.refused.end())
      continue;
    out << "<details><summary>" << found->second.size() << " " << reason << "</summary><ul>\n";
    for (const std::string &recipe : found->second)
      if (!recipe.empty())
        out << "<li><code>" << escaped(recipe) << "</code></li>\n";
    out << "</ul></details>\n";
  }
}

} // namespace

std::string reportPage(const Cache &cache, const std::vector<UnitStatus> &units,
                       const std::optional<TuningLog> &log) {
  std::string page;
  llvm::raw_string_ostream out(page);
  const std::string title = "clang-tune: " + escaped(cache.directory().parent_path().filename());
  out << head << "<title>" << title << "</title>\n<h1>" << title << "</h1>\n";

  TuningLog shown = log.value_or(TuningLog());
  for (const UnitStatus &unit : log ? std::vector<UnitStatus>() : units) {
    if (unit.confirmed)
      shown.figures.push_back(unit.confirmed->figure("Tuning of " + cache.nameOf(unit.source)));
    for (const Explanation::Function &function : unit.explanation.functions)
      shown.functions.push_back({function.name, function.share});
  }
  const bool isOld = llvm::any_of(units, std::mem_fn(&UnitStatus::isOld));
  if (isOld)
    drawVerifiedShare(out, units);
  drawSpeedups(out, shown.figures, isOld);
  heading(out, "Where the time goes", "Estimated from the -O0 profile, before tuning.");
  for (const Datum &function : shown.functions)
    if (function.x >= 0.005)
      bar(out, readableName(function.label), percent(function.x), function.x);
  listChanges(out, cache, units);
  if (log) {
    drawSearch(out, *log);
    listRefusals(out, *log);
  } else {
    heading(out, "The search", "It is on record only for the user who ran it.");
  }
  return page + "</html>\n";
}

} // namespace ct
