#include "driver/measure/confirm.h"
#include "driver/search/strategies/moves.h"
#include "driver/train/training_run.h"
#include "study/table.h"

namespace ct {
namespace {

constexpr int pairs = 2;
const std::vector<Recipe> signature = {{{entries::profile, "on"}},
                                       {{entries::clone, "avx2", hotCode}},
                                       {{entries::polly, "on", hotCode}},
                                       {{"unroll", "1", hotCode, 0}}};

/// Whether both sets of pairs ran to their end with the right output.
llvm::Expected<bool> measure(LocalEvaluator &evaluator, BuildId build, std::mt19937_64 &random,
                             Table::Row &row) {
  const Seconds limit = 10 * evaluator.calibration().back().wallSeconds + 250ms;
  for (double *speedup : {&row.first, &row.second}) {
    CT_TRY(result, confirm(evaluator, build, pairs, never, limit, random));
    if (result.refusal)
      return false;
    *speedup = result.estimate.speedup;
  }
  return true;
}

} // namespace

llvm::Expected<Table> survey(Live &live, size_t rows) {

  const Deadline deadline = live.budget.end();
  LocalEvaluator &local = *live.evaluator;
  Table table{local.program.code};
  live.progress.stage("surveying");
  CT_TRY(reactions, measureReactions(local, signature, deadline));
  for (const Recipe &recipe : signature)
    table.reactions.push_back(reactions[keyOf(recipe)]);

  Moves moves(table.code, 1);
  Instant lap = local.now();
  const auto charge = [&](double &seconds) {
    const Instant before = std::exchange(lap, local.now());
    seconds += (lap - before).count();
  };
  std::set<BuildId> seen;
  std::vector<Candidate> candidates = {Candidate(table.code.units.size())};
  for (; table.rows.size() <= rows && local.now() < deadline; candidates.clear()) {
    while (candidates.size() < 8 * local.width())
      candidates.push_back(moves.randomCandidate());
    CT_TRY(built, local.build(candidates, deadline));
    charge(table.toBuild);
    std::vector<Candidate> distinct;
    std::vector<BuildId> builds;
    for (const auto &[candidate, result] : llvm::zip(candidates, built))
      if (const BuildId *build = std::get_if<BuildId>(&result);
          build && seen.insert(*build).second) {
        distinct.push_back(candidate);
        builds.push_back(*build);
      }
    CT_TRY(estimates, local.estimate(distinct, deadline));
    charge(table.toEstimate);
    for (const auto &[candidate, build, estimate] : llvm::zip(distinct, builds, estimates)) {
      if (!estimate && build == baselineBuild)
        return fail("the baseline could not be estimated");
      Table::Row row{candidate, estimate.value_or(CodeFeatures())};
      bool ran = estimate.has_value();
      if (ran && build != baselineBuild)
        CT_CHECK(measure(local, build, live.random, row).moveInto(ran));
      if (ran)
        table.rows.push_back(std::move(row));
    }
    charge(table.toRun);
  }
  table.toBuild /= table.rows.size();
  table.toEstimate /= table.rows.size();
  table.toRun /= 4 * pairs * table.rows.size();
  return table;
}

} // namespace ct
