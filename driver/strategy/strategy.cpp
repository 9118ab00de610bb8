#include "driver/strategy/strategy.h"

#include "driver/strategy/moves.h"

namespace ct {
namespace {

class Listed : public Strategy {
public:
  explicit Listed(std::vector<Plan> plans) : plans(std::move(plans)) {}
  std::optional<Plan> propose(const Contest &contest, double) override {
    while (next < plans.size() && contest.hasTried(plans[next]))
      ++next;
    return next < plans.size() ? std::optional(plans[next++]) : std::nullopt;
  }

private:
  std::vector<Plan> plans;
  size_t next = 0;
};

/// Independent samples of the same space: the yardstick for the others.
class Random : public Strategy {
public:
  explicit Random(const Briefing &briefing) : moves(briefing.code, briefing.seed) {}
  std::optional<Plan> propose(const Contest &, double) override { return moves.randomPlan(); }

private:
  Moves moves;
};

constexpr std::pair<const char *, std::unique_ptr<Strategy> (*)(const Briefing &)> strategies[] = {
    {"auto", makeAuto},
    {"hybrid",
     [](const Briefing &briefing) {
       return makeListed(specialiseEach(briefing.advice.hybrid(), briefing.code));
     }},
    {"predictor", makePredictor},
    {"random",
     [](const Briefing &briefing) -> std::unique_ptr<Strategy> {
       return std::make_unique<Random>(briefing);
     }},
    {"best10",
     [](const Briefing &briefing) {
       return makeListed(specialiseEach(briefing.advice.best10, briefing.code));
     }},
    {"best-all", [](const Briefing &briefing) {
       return makeListed(specialiseEach(briefing.advice.nearestFirst, briefing.code));
     }}};

} // namespace

std::unique_ptr<Strategy> makeListed(std::vector<Plan> plans) {
  return std::make_unique<Listed>(std::move(plans));
}

std::vector<std::string> strategyNames() {
  const auto names = llvm::make_first_range(strategies);
  return {names.begin(), names.end()};
}

std::unique_ptr<Strategy> makeStrategy(llvm::StringRef name, const Briefing &briefing) {
  const auto *row = llvm::find_if(strategies, [&](const auto &row) { return name == row.first; });
  return row->second(briefing);
}

} // namespace ct
