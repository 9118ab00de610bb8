#include "driver/measure/confirm.h"
#include "driver/strategy/moves.h"
#include "kb/train/lesson.h"
#include "study/table.h"

namespace ct {
namespace {

constexpr int pairs = 2;
const std::vector<Recipe> signature = {{{entries::profile, "on"}},
                                       {{entries::clone, "avx2", hotCode}},
                                       {{entries::polly, "on", hotCode}},
                                       {{"unroll", "1", hotCode, 0}}};

/// Whether both sets of pairs ran to their end with the right output.
llvm::Expected<bool> measure(Session &session, BuildId build, std::mt19937_64 &random,
                             Table::Row &row) {
  const double limit = 10 * session.calibration.back().wallSeconds + 0.25;
  for (double *speedup : {&row.first, &row.second}) {
    CT_TRY(result, confirm(*session.machine, build, pairs, INFINITY, limit, random));
    if (result.refusal)
      return false;
    *speedup = result.estimate.speedup;
  }
  return true;
}

} // namespace

llvm::Expected<Table> survey(Live &live, size_t candidates) {
  const std::unique_ptr<Session> &session = live.session;
  const double deadline = live.deadline;
  Machine &machine = *session->machine;
  Table table{session->subject.code};
  live.progress.stage("surveying");
  CT_TRY(reactions, measureReactions(*session, signature, deadline));
  for (const Recipe &recipe : signature)
    table.reactions.push_back(reactions[keyOf(recipe)]);

  Moves moves(table.code, 1);
  double lap = machine.now();
  const auto charge = [&](double &seconds) {
    seconds -= std::exchange(lap, machine.now());
    seconds += lap;
  };
  std::set<BuildId> seen;
  std::vector<Plan> plans = {Plan(table.code.units.size())};
  for (; table.rows.size() <= candidates && machine.now() < deadline; plans.clear()) {
    while (plans.size() < 8 * machine.width())
      plans.push_back(moves.randomPlan());
    CT_TRY(built, machine.build(plans, deadline));
    charge(table.toBuild);
    std::vector<Plan> distinct;
    std::vector<BuildId> builds;
    for (const auto &[plan, result] : llvm::zip(plans, built))
      if (const BuildId *build = std::get_if<BuildId>(&result);
          build && seen.insert(*build).second) {
        distinct.push_back(plan);
        builds.push_back(*build);
      }
    CT_TRY(sketches, machine.sketch(distinct, deadline));
    charge(table.toSketch);
    for (const auto &[plan, build, sketch] : llvm::zip(distinct, builds, sketches)) {
      if (!sketch && build == baselineBuild)
        return fail("the baseline could not be sketched");
      Table::Row row{plan, sketch.value_or(CodeFeatures())};
      bool ran = sketch.has_value();
      if (ran && build != baselineBuild)
        CT_CHECK(measure(*session, build, live.random, row).moveInto(ran));
      if (ran)
        table.rows.push_back(std::move(row));
    }
    charge(table.toRun);
  }
  table.toBuild /= table.rows.size();
  table.toSketch /= table.rows.size();
  table.toRun /= 4 * pairs * table.rows.size();
  return table;
}

} // namespace ct
