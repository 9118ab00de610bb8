#include "driver/search/strategies/broad_moves.h"
#include "driver/search/strategies/moves.h"
#include "driver/search/strategies/steps.h"
#include "driver/search/strategies/strategies.h"
#include "driver/search/strategies/surrogate.h"

namespace ct {
namespace {

/// Earlier winners, the broad moves, the base's prior and the hybrid paper's candidates; then local
/// refinement of whatever leads. Where runs are what is scarce, many candidates are estimated and
/// the most promising run.
class Auto : public Strategy {
public:
  explicit Auto(SearchInputs given)
      : inputs(std::move(given)), moves(inputs.code, inputs.seed), sweeps(sweepsFor(inputs.code)),
        hybrid(specialiseEach(inputs.advice.hybrid(), inputs.code)) {
    const HotCode &code = inputs.code;
    std::vector<Candidate> candidates = inputs.earlier;
    for (const Candidate &opening : openingsFor(code)) {
      candidates.push_back(normalised(opening));
      steps.add(Candidate(code.units.size()), candidates.back());
    }
    likely = candidates;
    openings = makeListed(std::move(candidates));
    pool = specialiseEach(inputs.advice.promising, code);
    prior = llvm::ArrayRef(pool).take_front(6);
    llvm::append_range(pool, specialiseEach(inputs.advice.fromCluster, code));
    std::set<Candidate> seen;
    std::erase_if(pool, [&](const Candidate &candidate) { return !seen.insert(candidate).second; });
  }

  llvm::Error prepare(CandidateSet &tried, double, Deadline deadline) override {
    learnFrom(tried);
    shortlist.reset();
    if (opened)
      pile = steps.pileOnto(tried.candidateOf(tried.race.favourite()), tried, moves);
    const size_t width = tried.evaluator.width(), breadth = breadthOf(tried, deadline);
    ranks = breadth >= 3;
    if (!opened || !ranks || hasConverged(tried))
      return llvm::Error::success();
    // What was estimated before costs nothing to rank again.
    std::erase_if(pool, [&](const Candidate &candidate) { return tried.hasTried(candidate); });
    for (size_t added = 0; added < breadth * width; ++added)
      if (Candidate candidate = added % 2 ? draw(tried, 1) : leap(tried);
          !tried.hasTried(candidate) && !llvm::is_contained(pool, candidate))
        pool.push_back(std::move(candidate));
    CT_CHECK(rankByPromise(tried, inputs.code, pool, deadline).moveInto(pool));
    pool.resize(std::min(pool.size(), maxPool));
    if (!pool.empty())
      shortlist = makeListed(llvm::ArrayRef(pool).take_front(width));
    return llvm::Error::success();
  }

  /// Once merging leads, a candidate without it would start behind, and compile whole units.
  std::optional<Candidate> propose(const CandidateSet &tried, double progress) override {
    std::optional<Candidate> candidate = next(tried, progress);
    if (candidate)
      candidate->merged |= tried.candidateOf(tried.race.favourite()).merged;
    return candidate;
  }

  bool isLikelyToGain(const Candidate &candidate) const override {
    return std::ranges::contains(likely, candidate);
  }

  size_t likelyCount() const override { return std::set(likely.begin(), likely.end()).size(); }

private:
  static constexpr size_t maxPool = 200;

  std::optional<Candidate> next(const CandidateSet &tried, double progress) {
    if (pile)
      return std::exchange(pile, std::nullopt);
    if (shortlist)
      return shortlist->propose(tried, progress);
    if (std::optional<Candidate> candidate = openings->propose(tried, progress))
      return candidate;
    if (std::optional<Candidate> candidate = addNext(sweeps, tried))
      return candidate;
    // Where runs are scarce, the base's recipes must earn theirs like any others.
    if (const bool wasOpened = std::exchange(opened, true); !ranks || !wasOpened)
      if (std::optional<Candidate> candidate = addNext(prior, tried))
        return candidate;
    return hasConverged(tried) ? std::nullopt : std::optional(draw(tried, progress));
  }

  /// How many candidates to estimate for each that runs: as many as a limit on evaluations
  /// leaves time for, or as take half the time of a run.
  size_t breadthOf(const CandidateSet &tried, Deadline deadline) const {
    const Evaluator &evaluator = tried.evaluator;
    const Race &race = tried.race;
    const Seconds toBuild =
        evaluator.buildSeconds(tried.candidateOf(race.leader())) / evaluator.width();
    const Seconds toRun = 3 * race.runSeconds(race.leader());
    const Seconds spare =
        (deadline - evaluator.now()) / (inputs.evaluations - race.size()) - toBuild - toRun;
    return static_cast<size_t>(std::clamp(std::max(spare, toRun) / 2 / toBuild, 0.0, 8.0));
  }

  /// The last two thirds of many candidates brought no new leader.
  bool hasConverged(const CandidateSet &tried) const {
    return tried.race.size() >= std::max<size_t>(200, 3 * triedWhenLeaderCame);
  }

  /// Uses up the candidates at the front that would bring nothing new.
  std::optional<Candidate> addNext(std::vector<Candidate> &candidates, const CandidateSet &tried) {
    const Candidate &base = tried.candidateOf(tried.race.favourite());
    while (!candidates.empty()) {
      Candidate candidate = onTopOf(base, candidates.front());
      candidates.erase(candidates.begin());
      if (!tried.hasTried(candidate)) {
        steps.add(base, candidate);
        return candidate;
      }
    }
    return std::nullopt;
  }

  Candidate draw(const CandidateSet &tried, double progress) {
    constexpr double hybridShare = 0.25;
    std::optional<Candidate> candidate;
    if (progress < hybridShare)
      candidate = addNext(hybrid, tried);
    while (!candidate || inputs.hopeless.erase(*candidate))
      candidate = refine(tried);
    return *candidate;
  }

  /// A static estimate costs no run, so it can be spent far from the leader.
  Candidate leap(const CandidateSet &tried) {
    Candidate candidate = moves.chance(0.5) ? tried.candidateOf(tried.race.favourite())
                                            : Candidate(inputs.code.units.size());
    moves.cross(candidate, moves.randomCandidate());
    return normalised(std::move(candidate));
  }

  Candidate refine(const CandidateSet &tried) {
    const std::vector<BuildId> ranking = tried.race.ranking();
    const auto runnerUp = [&]() -> const Candidate & {
      return tried.candidateOf(ranking[moves.nearFront(ranking.size(), 0.2)]);
    };
    // A runner-up can be a step away from something better than the leader.
    const Candidate &base =
        moves.chance(0.8) ? tried.candidateOf(tried.race.favourite()) : runnerUp();
    const std::vector<Recipe> &known = inputs.advice.nearestFirst;
    Candidate candidate = base;
    if (candidate.size() > 4 && moves.chance(0.08)) {
      moves.thin(candidate);
    } else if (moves.chance(0.15)) {
      moves.cross(candidate, runnerUp());
    } else if (!known.empty() && moves.chance(0.15)) {
      moves.transplant(candidate, known[moves.nearFront(known.size(), 0.08)]);
    } else {
      do
        moves.change(candidate);
      while (moves.chance(0.4));
    }
    candidate = normalised(std::move(candidate));
    pending.emplace_back(candidate, base);
    steps.add(base, candidate);
    return candidate;
  }

  void learnFrom(const CandidateSet &tried) {
    if (std::exchange(leader, tried.race.leader()) != tried.race.leader())
      triedWhenLeaderCame = tried.race.size();
    std::erase_if(pending, [&](const auto &step) {
      const auto &[candidate, base] = step;
      if (!tried.hasTried(candidate))
        return false;
      const std::optional<BuildId> build = tried.buildOf(candidate), before = tried.buildOf(base);
      if (build == before)
        moves.noteNoEffect(candidate, base);
      // Only a change that won the lead is surely a gain.
      const Race &race = tried.race;
      const bool won = build != before && build == leader;
      moves.noteSaving(candidate, base,
                       won ? std::exp(-race.gain(*before)) - std::exp(-race.gain(leader)) : 0);
      return true;
    });
  }

  SearchInputs inputs;
  Moves moves;
  std::unique_ptr<Strategy> openings, shortlist;
  std::vector<Candidate> sweeps, prior, hybrid; ///< Yet to be tried on top of the leader.
  std::vector<Candidate> likely;
  Steps steps;
  std::optional<Candidate> pile;
  bool opened = false, ranks = false;
  std::vector<Candidate> pool; ///< Estimated but not tried, the most promising first.
  BuildId leader = baselineBuild;
  size_t triedWhenLeaderCame = 0;
  std::vector<std::pair<Candidate, Candidate>>
      pending; ///< Proposals, each with the candidate that it came from.
};

} // namespace

std::unique_ptr<Strategy> makeAuto(const SearchInputs &inputs) {
  return std::make_unique<Auto>(inputs);
}

} // namespace ct
