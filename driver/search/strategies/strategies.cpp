#include "driver/search/strategies/strategies.h"

#include "driver/search/strategies/moves.h"

#include <ranges>

namespace ct {
namespace {

class Listed : public Strategy {
public:
  explicit Listed(std::vector<Candidate> candidates) : candidates(std::move(candidates)) {}
  std::optional<Candidate> propose(const CandidateSet &tried, double) override {
    while (next < candidates.size() && tried.hasTried(candidates[next]))
      ++next;
    return next < candidates.size() ? std::optional(candidates[next++]) : std::nullopt;
  }

private:
  std::vector<Candidate> candidates;
  size_t next = 0;
};

/// Independent samples of the same space: the yardstick for the others.
class Random : public Strategy {
public:
  explicit Random(const SearchInputs &inputs) : moves(inputs.code, inputs.seed) {}
  std::optional<Candidate> propose(const CandidateSet &, double) override {
    return moves.randomCandidate();
  }

private:
  Moves moves;
};

constexpr std::pair<const char *, std::unique_ptr<Strategy> (*)(const SearchInputs &)>
    strategies[] = {{"auto", makeAuto},
                    {"hybrid",
                     [](const SearchInputs &inputs) {
                       return makeListed(specialiseEach(inputs.advice.hybrid(), inputs.code));
                     }},
                    {"predictor", makePredictor},
                    {"random",
                     [](const SearchInputs &inputs) -> std::unique_ptr<Strategy> {
                       return std::make_unique<Random>(inputs);
                     }},
                    {"best10",
                     [](const SearchInputs &inputs) {
                       return makeListed(specialiseEach(inputs.advice.best10, inputs.code));
                     }},
                    {"best-all", [](const SearchInputs &inputs) {
                       return makeListed(specialiseEach(inputs.advice.nearestFirst, inputs.code));
                     }}};

} // namespace

std::unique_ptr<Strategy> makeListed(std::vector<Candidate> candidates) {
  return std::make_unique<Listed>(std::move(candidates));
}

std::vector<std::string> strategyNames() {
  return strategies | std::views::keys | std::ranges::to<std::vector<std::string>>();
}

std::unique_ptr<Strategy> makeStrategy(llvm::StringRef name, const SearchInputs &inputs) {
  const auto *row = llvm::find_if(strategies, [&](const auto &row) { return name == row.first; });
  return row->second(inputs);
}

} // namespace ct
