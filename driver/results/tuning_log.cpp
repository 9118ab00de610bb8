#include "driver/results/tuning_log.h"

#include "driver/results/cache_updater.h"
#include "driver/search/strategies/surrogate.h"
#include "support/installation.h"
#include "support/json.h"

namespace ct {
namespace json = llvm::json;
namespace {

constexpr int logFormat = 1;
constexpr size_t mostListed = 200, longestRecipe = 400;

llvm::Expected<Path> fileFor(const Cache &cache) {
  CT_TRY(state, stateDirectory());
  return state / "accounts" / (hashText(cache.directory().string()) + ".json");
}

std::string describeCandidate(const Candidate &candidate) {
  std::string text = candidate.merged ? "merged" : "";
  for (const Recipe &recipe : candidate.recipes)
    if (!recipe.empty())
      text += (text.empty() ? "" : "; ") + describe(recipe);
  return json::fixUTF8(text.size() > longestRecipe ? text.substr(0, longestRecipe) + "..." : text);
}

/// Each half of the candidates is predicted from the other half, by their choices alone.
std::vector<Datum> crossPredictions(const CandidateSet &tried, const HotCode &code) {
  const std::vector<Candidate> timed = tried.timedCandidates();
  const size_t stride = 1 + timed.size() / mostListed;
  Estimated halves[2];
  for (size_t index = 1; index < timed.size(); index += stride)
    halves[index / stride % 2].candidates.push_back(timed[index]);
  std::vector<Datum> predictions;
  for (const int half : {0, 1}) {
    Estimated known = halves[half], unseen = halves[1 - half];
    known.candidates.insert(known.candidates.begin(), timed.front());
    known.code.resize(known.candidates.size());
    unseen.code.resize(unseen.candidates.size());
    if (known.candidates.size() < 3)
      return {};
    const Eigen::VectorXd gains = predictGains(tried, code, known, unseen).mean;
    for (const auto &[row, candidate] : llvm::enumerate(unseen.candidates))
      predictions.push_back({describeCandidate(candidate), std::exp(gains[row]),
                             std::exp(tried.race.gain(*tried.buildOf(candidate)))});
  }
  return predictions;
}

} // namespace

TuningLog logOf(const ProfiledProgram &program, const Cache &cache, const CandidateSet &tried,
                const Verdict &verdict, const Advice &advice) {
  TuningLog log;
  if (verdict.finalist)
    log.figures.push_back(
        figureOf(verdict.accepted ? "Whole program" : "Best candidate, not accepted",
                 verdict.finalist->estimate));
  for (const auto &[index, hot] : program.code.units.entries()) {
    log.units.push_back({cache.nameOf(program.project.units[hot.unit].source), hot.share});
    if (verdict.alone.contains(index) && verdict.alone.size() > 1)
      log.figures.push_back(
          figureOf("Only " + log.units.back().label + " tuned", verdict.alone.at(index)));
    for (const FunctionProfile &function : hot.profile.functions)
      log.functions.push_back({function.name, function.cost / program.code.totalCost});
  }
  std::ranges::stable_sort(log.functions, std::greater(), &Datum::x);
  log.functions.resize(std::min<size_t>(log.functions.size(), 12));
  log.predictions = crossPredictions(tried, program.code);
  for (const auto &[name, place] : advice.places)
    (name.empty() || llvm::is_contained(advice.cluster, name) ? log.cluster : log.others)
        .push_back({name, place.first, place.second});
  for (const auto &[candidate, built] : tried.results())
    if (const std::optional<Refusal> refusal = tried.refusalOf(candidate)) {
      Arguments &recipes = log.refused[nameOf(refusal->kind).str()];
      recipes.push_back(recipes.size() < mostListed ? describeCandidate(candidate) : "");
    }
  return log;
}

static json::Value toJSON(const Datum &datum) {
  return json::Object{{"label", json::fixUTF8(datum.label)}, {"x", datum.x}, {"y", datum.y}};
}

static bool fromJSON(const json::Value &value, Datum &datum, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("label", datum.label) && fields.map("x", datum.x) &&
         fields.map("y", datum.y);
}

static bool fromJSON(const json::Value &value, TuningLog &log, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("units", log.units) && fields.map("functions", log.functions) &&
         fields.map("figures", log.figures) && fields.map("steps", log.steps) &&
         fields.map("predictions", log.predictions) && fields.map("cluster", log.cluster) &&
         fields.map("others", log.others) && fields.map("refused", log.refused) &&
         fields.mapOptional("sites", log.sites);
}

llvm::Error writeTuningLog(const Cache &cache, const TuningLog &log) {
  CT_TRY(file, fileFor(cache));
  json::Object item{
      {"units", log.units},   {"functions", log.functions},       {"figures", log.figures},
      {"steps", log.steps},   {"predictions", log.predictions},   {"cluster", log.cluster},
      {"others", log.others}, {"refused", toObject(log.refused)}, {"sites", toObject(log.sites)}};
  return writeFile(file, formatDocument(logFormat, json::Array{std::move(item)}));
}

llvm::Expected<std::optional<TuningLog>> readTuningLog(const Cache &cache) {
  CT_TRY(file, fileFor(cache));
  if (!isFile(file))
    return std::nullopt;
  CT_TRY(accounts, readDocument<TuningLog>(file, logFormat, 16 << 20));
  return accounts.empty() ? std::nullopt : std::optional(accounts.front());
}

} // namespace ct
