#include "study/trace.h"

#include "driver/search/search.h"
#include "driver/search/strategies/strategies.h"
#include "support/installation.h"
#include "support/json.h"

#include <numeric>

namespace ct {
namespace json = llvm::json;
namespace {

constexpr int traceFormat = 1;

std::vector<size_t> shuffledRows(const Table &table, uint64_t seed) {
  std::vector<size_t> rows(table.rows.size() - 1);
  std::iota(rows.begin(), rows.end(), 1);
  std::ranges::shuffle(rows, std::mt19937_64(seed));
  return rows;
}

/// Each candidate costs its build and the two pairs that it is chosen by.
Trace replay(const std::string &strategy, const Table &table, llvm::ArrayRef<size_t> order) {
  constexpr int runsEach = 4;
  Trace trace{strategy};
  const Table::Row *best = &table.rows.front();
  for (const size_t row : order) {
    if (table.rows[row].first > best->first)
      best = &table.rows[row];
    const double count = trace.steps.size() + 1;
    trace.steps.push_back({count, count * (table.toBuild + runsEach * table.toRun),
                           count * runsEach, std::max(best->second, 1.0)});
  }
  return trace;
}

} // namespace

llvm::Expected<Trace> traceSearch(Live &live, const std::string &strategy, size_t evaluations,
                                  uint64_t seed) {
  CT_TRY(base, readBase(bundledBasePath()));
  const ProfiledProgram &program = live.evaluator->program;
  LocalEvaluator &local = *live.evaluator;
  const SearchInputs inputs{.code = program.code,
                            .advice = consult(base, program.profile.features, seed),
                            .seed = seed,
                            .evaluations = evaluations};
  CandidateSet tried = live.newCandidateSet();
  Trace trace{strategy};
  std::vector<Candidate> choices;
  const Instant start = local.now();
  const auto note = [&] {
    trace.steps.push_back({static_cast<double>(tried.race.size()), (local.now() - start).count(),
                           static_cast<double>(local.timedRuns())});
    choices.push_back(tried.candidateOf(tried.race.favourite()));
    return llvm::Error::success();
  };
  CT_CHECK(search(tried, *makeStrategy(strategy, inputs),
                  Schedule(tried, {live.budget.end() - start}, live.budget.end()), evaluations,
                  note));
  CT_CHECK(note());
  for (auto [step, candidate] : llvm::zip(trace.steps, choices))
    CT_CHECK(live.confirmedSpeedup(candidate).moveInto(step.speedup));
  return trace;
}

Trace replayRandom(const Table &table, uint64_t seed) {
  return replay("random", table, shuffledRows(table, seed));
}

Trace replayPredictor(const Table &table, size_t evaluations, uint64_t seed) {
  const std::vector<size_t> rows = shuffledRows(table, seed);
  const size_t samples = std::min(predictorSamples(evaluations), rows.size());
  std::vector<CodeFeatures> code = {table.rows.front().code};
  std::vector<double> speedups = {1};
  for (const size_t row : rows) {
    code.push_back(table.rows[row].code);
    if (speedups.size() <= samples)
      speedups.push_back(table.rows[row].first);
  }
  std::vector<size_t> order(rows.begin(), rows.begin() + samples);
  for (const size_t position : predictedOrder(code, speedups, SearchInputs::usualThreshold, seed))
    order.push_back(rows[samples + position]);
  Trace trace = replay("predictor", table, llvm::ArrayRef(order).take_front(evaluations));
  for (Trace::Step &step : llvm::drop_begin(trace.steps, samples))
    step.seconds += table.toEstimate * table.rows.size();
  return trace;
}

static json::Value toJSON(const Trace::Step &step) {
  return json::Object{{"evaluations", step.evaluations},
                      {"seconds", step.seconds},
                      {"runs", step.runs},
                      {"speedup", step.speedup}};
}

static bool fromJSON(const json::Value &value, Trace::Step &step, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("evaluations", step.evaluations) &&
         fields.map("seconds", step.seconds) && fields.map("runs", step.runs) &&
         fields.map("speedup", step.speedup);
}

static json::Value toJSON(const Trace &trace) {
  return json::Object{{"strategy", trace.strategy}, {"steps", trace.steps}};
}

static bool fromJSON(const json::Value &value, Trace &trace, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("strategy", trace.strategy) && fields.map("steps", trace.steps);
}

llvm::Expected<std::vector<Trace>> readTraces(const Path &path) {
  return isFile(path) ? readDocument<Trace>(path, traceFormat, 64 << 20) : std::vector<Trace>();
}

llvm::Error addTrace(const Path &path, const Trace &trace) {
  CT_TRY(traces, readTraces(path));
  traces.push_back(trace);
  return writeFile(path, formatDocument(traceFormat, json::Array(traces)));
}

} // namespace ct
