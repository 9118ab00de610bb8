#include "study/columns.h"

#include "kb/consult.h"
#include "support/format.h"
#include "support/installation.h"
#include "support/json.h"

#include <numeric>
#include <set>

namespace ct {
namespace json = llvm::json;
namespace {

constexpr int columnsFormat = 1;
constexpr const char *names[] = {"OT.15", "OT.35", "Best10", "BestAll"};

struct Cell {
  double speedup = 1;
  int64_t tried = 0, offered = 0; ///< Recipes.
};

bool fromJSON(const json::Value &value, Cell &cell, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("speedup", cell.speedup) && fields.map("tried", cell.tried) &&
         fields.map("offered", cell.offered);
}

std::vector<std::vector<Recipe>> recipesByColumn(const KnowledgeBase &base,
                                                 const Features &features) {
  const Advice few = consult(base, features, 1);
  const Advice many = consult(base, features, 1, {.fewest = 30, .most = 35});
  // Each program's best comes first, in case the time runs out.
  std::vector<Recipe> all = probes(base);
  for (const Recipe &recipe : few.nearestFirst)
    if (!llvm::is_contained(all, recipe))
      all.push_back(recipe);
  return {few.hybrid(), many.hybrid(), few.best10, all};
}

/// Successive halving against the baseline. Pairs are kept, so the columns share them.
llvm::Expected<BuildId> bestOf(Race &race, const std::set<BuildId> &entrants) {
  std::vector<BuildId> builds(entrants.begin(), entrants.end());
  for (const auto &[kept, pairs] : {std::pair<size_t, size_t>{8, 3}, {3, 6}, {1, 0}}) {
    std::erase_if(builds, [&](BuildId build) { return !race.has(build) || race.refusal(build); });
    std::ranges::stable_sort(builds, std::greater(),
                             [&](BuildId build) { return race.gain(build); });
    builds.resize(std::min(builds.size(), kept));
    for (const BuildId build : builds)
      CT_CHECK(race.sample(build, pairs));
  }
  return builds.empty() ? baselineBuild : builds.front();
}

llvm::Expected<Cell> measureColumn(Live &live, CandidateSet &tried,
                                   const std::vector<Recipe> &recipes, Deadline deadline) {
  const std::vector<Candidate> candidates = specialiseEach(recipes, live.evaluator->program.code);
  const size_t round = 8 * tried.evaluator.width();
  for (size_t done = 0; done < candidates.size() && tried.evaluator.now() < deadline; done += round)
    CT_CHECK(tried.enter(llvm::ArrayRef(candidates).drop_front(done).take_front(round), never));
  std::set<BuildId> builds;
  Cell cell{.offered = std::ssize(candidates)};
  for (const Candidate &candidate : candidates) {
    cell.tried += tried.hasTried(candidate);
    if (const std::optional<BuildId> build = tried.buildOf(candidate))
      builds.insert(*build);
  }
  CT_TRY(best, bestOf(tried.race, builds));
  CT_CHECK(live.confirmedSpeedup(tried.candidateOf(best)).moveInto(cell.speedup));
  return cell;
}

} // namespace

llvm::Error measureColumns(Live &live, const Path &file) {
  CT_TRY(base, readBase(bundledBasePath()));
  CandidateSet tried = live.newCandidateSet();
  json::Array cells;
  for (const auto &[name, recipes] :
       llvm::zip(names, recipesByColumn(base, live.evaluator->program.profile.features))) {
    live.progress.stage(name);
    const bool isLast = cells.size() + 1 == std::size(names);
    CT_TRY(cell, measureColumn(live, tried, recipes, isLast ? live.budget.end() : never));
    cells.push_back(
        json::Object{{"speedup", cell.speedup}, {"tried", cell.tried}, {"offered", cell.offered}});
  }
  return writeFile(file, formatDocument(columnsFormat, cells));
}

llvm::Expected<std::string> tabulateColumns(llvm::ArrayRef<std::string> files) {
  std::string text = "| Program | OT.15 | OT.35 | Best10 | BestAll | BestAll's recipes tried |\n"
                     "|---|---|---|---|---|---|\n";
  std::vector<std::vector<double>> columns(std::size(names));
  for (const Path file : files) {
    CT_TRY(cells, readDocument<Cell>(file, columnsFormat, 1 << 20));
    text += "| " + file.stem().string();
    for (auto [column, cell] : llvm::zip(columns, cells)) {
      column.push_back(100 * (cell.speedup - 1));
      text += formatText(" | {:.1f}", column.back());
    }
    text += formatText(" | {} |\n", percent(1.0 * cells.back().tried / cells.back().offered));
  }
  std::string mean = "| **API**", meanOfImproved = "| **APIE**", improved = "| **NBI**";
  for (const std::vector<double> &column : columns) {
    const double sum = std::reduce(column.begin(), column.end());
    const auto count = llvm::count_if(column, [](double percent) { return percent > 0; });
    mean += formatText(" | {:.1f}", sum / column.size());
    meanOfImproved += formatText(" | {:.1f}", count ? sum / count : 0);
    improved += formatText(" | {}", count);
  }
  return text + mean + " | |\n" + meanOfImproved + " | |\n" + improved + " | |\n";
}

} // namespace ct
