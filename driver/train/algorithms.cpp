#include "driver/train/algorithms.h"

#include <llvm/ADT/STLExtras.h>

#include <cmath>

namespace ct {
namespace {

class Sampling : public Strategy {
public:
  Sampling(std::unique_ptr<Space> space, size_t count) : space(std::move(space)), left(count) {}

  std::optional<Candidate> propose(const CandidateSet &, double) override {
    if (left == 0)
      return std::nullopt;
    --left;
    return space->draw();
  }

private:
  std::unique_ptr<Space> space;
  size_t left;
};

class Genetic : public Strategy {
public:
  Genetic(std::unique_ptr<Space> given, const GeneticParameters &parameters, uint64_t seed)
      : space(std::move(given)), evolution(parameters, seed) {
    while (population.size() < parameters.population)
      population.push_back(space->draw());
  }

  /// Generations that bring no new candidate pass without a round.
  llvm::Error prepare(CandidateSet &tried, double, Deadline) override {
    while (!population.empty() && llvm::all_of(population, [&](const Candidate &candidate) {
      return tried.hasTried(candidate);
    }))
      breed(tried);
    next = 0;
    return llvm::Error::success();
  }

  std::optional<Candidate> propose(const CandidateSet &tried, double) override {
    while (next < population.size() && tried.hasTried(population[next]))
      ++next;
    return next < population.size() ? std::optional(population[next++]) : std::nullopt;
  }

private:
  void breed(const CandidateSet &tried) {
    std::vector<double> fitness;
    for (const Candidate &candidate : population) {
      const std::optional<BuildId> build = tried.buildOf(candidate);
      fitness.push_back(build && tried.race.wasTimed(*build) ? std::exp(tried.race.gain(*build))
                                                             : 0);
    }
    std::vector<Candidate> children;
    for (const Birth &birth : evolution.next(fitness)) {
      const Candidate &parent = population[birth.parent];
      Candidate child = birth.mate ? space->cross(parent, population[*birth.mate]) : parent;
      if (birth.mutates)
        space->mutate(child);
      children.push_back(normalised(std::move(child)));
    }
    population = std::move(children);
  }

  std::unique_ptr<Space> space;
  Evolution evolution;
  std::vector<Candidate> population;
  size_t next = 0;
};

} // namespace

std::unique_ptr<Strategy> makeSampling(std::unique_ptr<Space> space, size_t count) {
  return std::make_unique<Sampling>(std::move(space), count);
}

std::unique_ptr<Strategy> makeGenetic(std::unique_ptr<Space> space,
                                      const GeneticParameters &parameters, uint64_t seed) {
  return std::make_unique<Genetic>(std::move(space), parameters, seed);
}

} // namespace ct
