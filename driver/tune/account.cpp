#include "driver/tune/account.h"

#include "driver/strategy/surrogate.h"
#include "driver/support/installation.h"
#include "driver/support/json.h"
#include "driver/tune/store.h"

namespace ct {
namespace json = llvm::json;
namespace {

constexpr int format = 1;
constexpr size_t mostListed = 200, longestRecipe = 400;

llvm::Expected<Path> fileFor(const Cache &cache) {
  CT_TRY(state, stateDirectory());
  return state / "accounts" / (hashText(cache.directory().string()) + ".json");
}

std::string describePlan(const Plan &plan) {
  std::string text = plan.merged ? "merged" : "";
  for (const Recipe &recipe : plan.recipes)
    if (!recipe.empty())
      text += (text.empty() ? "" : "; ") + describe(recipe);
  return json::fixUTF8(text.size() > longestRecipe ? text.substr(0, longestRecipe) + "..." : text);
}

/// Each half of the candidates is predicted from the other half, by their choices alone.
std::vector<Datum> crossPredictions(const Contest &contest, const HotCode &code) {
  const std::vector<Plan> timed = contest.timedPlans();
  const size_t stride = 1 + timed.size() / mostListed;
  Sketched halves[2];
  for (size_t index = 1; index < timed.size(); index += stride)
    halves[index / stride % 2].plans.push_back(timed[index]);
  std::vector<Datum> predictions;
  for (const int half : {0, 1}) {
    Sketched known = halves[half], unseen = halves[1 - half];
    known.plans.insert(known.plans.begin(), timed.front());
    known.code.resize(known.plans.size());
    unseen.code.resize(unseen.plans.size());
    if (known.plans.size() < 3)
      return {};
    const Eigen::VectorXd gains = predictGains(contest, code, known, unseen).mean;
    for (const auto &[row, plan] : llvm::enumerate(unseen.plans))
      predictions.push_back({describePlan(plan), std::exp(gains[row]),
                             std::exp(contest.race.gain(*contest.buildOf(plan)))});
  }
  return predictions;
}

} // namespace

void Account::describe(const Subject &subject, const Cache &cache, const Contest &contest,
                       const Verdict &verdict, const Advice &advice) {
  if (verdict.finalist)
    figures.push_back(figureOf(verdict.accepted ? "Whole program" : "Best candidate, not accepted",
                               verdict.finalist->estimate));
  for (const auto &[index, hot] : llvm::enumerate(subject.code.units)) {
    units.push_back({cache.nameOf(subject.project.units[hot.unit].source), hot.share});
    if (verdict.alone.contains(index) && verdict.alone.size() > 1)
      figures.push_back(figureOf("Only " + units.back().label + " tuned", verdict.alone.at(index)));
    for (const FunctionProfile &function : hot.profile.functions)
      functions.push_back({function.name, function.cost / subject.code.totalCost});
  }
  std::ranges::stable_sort(functions, std::greater(), &Datum::x);
  functions.resize(std::min<size_t>(functions.size(), 12));
  predictions = crossPredictions(contest, subject.code);
  for (const auto &[name, place] : advice.places)
    (name.empty() || llvm::is_contained(advice.cluster, name) ? cluster : others)
        .push_back({name, place.first, place.second});
  for (const auto &[plan, built] : contest.results())
    if (const std::optional<Refusal> refusal = contest.refusalOf(plan)) {
      Arguments &recipes = refused[nameOf(refusal->kind).str()];
      recipes.push_back(recipes.size() < mostListed ? describePlan(plan) : "");
    }
}

static json::Value toJSON(const Datum &datum) {
  return json::Object{{"label", json::fixUTF8(datum.label)}, {"x", datum.x}, {"y", datum.y}};
}

static bool fromJSON(const json::Value &value, Datum &datum, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("label", datum.label) && fields.map("x", datum.x) &&
         fields.map("y", datum.y);
}

static bool fromJSON(const json::Value &value, Account &account, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("units", account.units) &&
         fields.map("functions", account.functions) && fields.map("figures", account.figures) &&
         fields.map("steps", account.steps) && fields.map("predictions", account.predictions) &&
         fields.map("cluster", account.cluster) && fields.map("others", account.others) &&
         fields.map("refused", account.refused);
}

llvm::Error writeAccount(const Cache &cache, const Account &account) {
  CT_TRY(file, fileFor(cache));
  json::Object item{{"units", account.units},
                    {"functions", account.functions},
                    {"figures", account.figures},
                    {"steps", account.steps},
                    {"predictions", account.predictions},
                    {"cluster", account.cluster},
                    {"others", account.others},
                    {"refused", toObject(account.refused)}};
  return writeFile(file, formatDocument(format, json::Array{std::move(item)}));
}

llvm::Expected<std::optional<Account>> readAccount(const Cache &cache) {
  CT_TRY(file, fileFor(cache));
  if (!isFile(file))
    return std::nullopt;
  CT_TRY(accounts, readDocument<Account>(file, format, 16 << 20));
  return accounts.empty() ? std::nullopt : std::optional(accounts.front());
}

} // namespace ct
