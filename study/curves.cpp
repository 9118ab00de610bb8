#include "study/curves.h"

#include "driver/report/chart.h"
#include "support/format.h"

#include <cmath>

namespace ct {
namespace {

using Step = Trace::Step;
/// For each strategy and program, its searches.
using Searches = std::map<std::string, std::map<std::string, std::vector<Trace>>>;

Step standingAt(const Trace &trace, double Step::*cost, double limit) {
  Step standing;
  for (const Step &step : trace.steps)
    if (step.*cost <= limit)
      standing = step;
  return standing;
}

/// The geometric mean of the speedup and the mean of the runs, each program counting once.
Step meanAt(const Searches::mapped_type &programs, double Step::*cost, double limit) {
  Step mean;
  for (const auto &[program, traces] : programs)
    for (const Trace &trace : traces) {
      const Step step = standingAt(trace, cost, limit);
      const double weight = 1.0 / (programs.size() * traces.size());
      mean.speedup *= std::pow(step.speedup, weight);
      mean.runs += weight * step.runs;
    }
  return mean;
}

/// As far as the longest search went.
Series curveOf(const Searches::value_type &strategy, double Step::*cost) {
  double end = 0;
  for (const auto &[program, traces] : strategy.second)
    for (const Trace &trace : traces)
      end = std::max(end, trace.steps.back().*cost);
  Series series{strategy.first};
  for (int step = 0; step <= 40; ++step) {
    const double limit = std::pow(end + 1e-6, step / 40.0);
    series.points.push_back({limit, meanAt(strategy.second, cost, limit).speedup});
  }
  return series;
}

std::string tableOf(const Searches &searches, double Step::*cost, const char *unit,
                    const std::vector<int> &limits) {
  std::string text = "| Strategy |", rule = "|---|";
  for (const int limit : limits) {
    text += formatText(" {} {} |", limit, unit);
    rule += "---|";
  }
  text += "\n" + rule + "\n";
  for (const auto &[strategy, programs] : searches) {
    text += "| " + strategy;
    for (const int limit : limits) {
      const Step mean = meanAt(programs, cost, limit);
      text += formatText(" | {:.2f} ({:.0f})", mean.speedup, mean.runs);
    }
    text += " |\n";
  }
  return text + "\n";
}

std::string tableByProgram(const Searches &searches) {
  std::string text = "| Program | Strategy | Searches | 20 evaluations | At its end | Evaluations "
                     "then |\n|---|---|---|---|---|---|\n";
  for (const auto &[strategy, programs] : searches)
    for (const auto &program : programs)
      text += formatText("| {} | {} | {} | {:.2f} | {:.2f} | {:.0f} |\n", program.first, strategy,
                         program.second.size(), meanAt({program}, &Step::evaluations, 20).speedup,
                         meanAt({program}, &Step::evaluations, INFINITY).speedup,
                         program.second.front().steps.back().evaluations);
  return text;
}

} // namespace

llvm::Expected<std::string> compareSearches(llvm::ArrayRef<std::string> tables, const Path &plots) {
  constexpr uint64_t replays = 20;
  constexpr size_t predictorEvaluations = 64;
  Searches searches;
  for (Path file : tables) {
    CT_TRY(table, readTable(file));
    CT_TRY(traces, readTraces(file.replace_extension(".traces")));
    for (uint64_t seed = 1; seed <= replays; ++seed)
      llvm::append_values(traces, replayRandom(table, seed),
                          replayPredictor(table, predictorEvaluations, seed));
    for (const Trace &trace : traces)
      searches[trace.strategy][file.stem()].push_back(trace);
  }
  for (const auto &[cost, name] :
       {std::pair(&Step::evaluations, "evaluations"), {&Step::seconds, "seconds"}}) {
    std::vector<Series> curves;
    for (const auto &strategy : searches)
      curves.push_back(curveOf(strategy, cost));
    CT_CHECK(writeFile(plots / ("gain-by-" + std::string(name) + ".svg"),
                       drawChart({name, true}, {"speedup"}, curves)));
  }
  return tableOf(searches, &Step::evaluations, "evaluations", {5, 10, 20, 64, 200}) +
         tableOf(searches, &Step::seconds, "s", {2, 5, 10, 20, 40}) + tableByProgram(searches);
}

} // namespace ct
