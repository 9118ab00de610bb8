#pragma once

#include "driver/evaluate/candidate.h"

#include <random>

namespace ct {

/// Random changes to a candidate. Each lands on a function with a chance in proportion to what it
/// may still gain, at first its share of the run time, and on an entry that suits the code there.
class Moves {
public:
  Moves(const HotCode &code, uint64_t seed);

  /// A few changes to the baseline, merged or not.
  Candidate randomCandidate();
  /// Sets, shifts or removes one choice, at one site or at all that it suits.
  void change(Candidate &candidate);
  /// Drops some choices, since idle and harmful ones ride along with good ones.
  void thin(Candidate &candidate);
  /// Takes some of the other candidate's choices.
  void cross(Candidate &candidate, const Candidate &other);
  /// Gives one function a knowledge base's recipe in place of its own choices.
  void transplant(Candidate &candidate, const Recipe &general);

  /// Makes the choices by which `candidate` differs from `base` rarer, since they changed no code.
  void noteNoEffect(const Candidate &candidate, const Candidate &base);
  /// Moves the budget away from the functions in which the two differ: by the share of the
  /// baseline's time that `candidate` saved, since they have that much less, or a little if it is
  /// 0.
  void noteSaving(const Candidate &candidate, const Candidate &base, double share);

  bool chance(double probability) { return std::bernoulli_distribution(probability)(random); }
  /// An index below `count`, the lower the likelier.
  size_t nearFront(size_t count, double probability);

private:
  struct Site {
    HotUnitId unit;
    const FunctionProfile *function;
    double costLeft = function->cost;
    double failures = 0; ///< Since its last gain.
  };

  Site pickSite();
  const Entry *pickEntry(const Site &site, const Recipe &recipe);
  std::optional<std::string> pickValue(const Entry &entry, const Choice *present);
  int pickLoop(const Entry &entry, const FunctionProfile &function);
  void drawDependents(Recipe &recipe, const Entry &parent, const FunctionProfile &function);
  size_t pickByWeight(const std::vector<double> &weights);

  const HotCode &code;
  std::vector<Site> sites;
  std::map<std::tuple<HotUnitId, std::string, std::string>, int> duds;
  std::mt19937_64 random;
};

} // namespace ct
