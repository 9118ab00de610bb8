#include "driver/train/space.h"

#include "driver/search/strategies/moves.h"
#include "model/genetic.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

class FullSpace : public Space {
public:
  FullSpace(const HotCode &code, uint64_t seed) : moves(code, seed) {}

  Candidate draw() override { return moves.randomCandidate(); }
  Candidate cross(const Candidate &parent, const Candidate &mate) override {
    Candidate child = parent;
    moves.thin(child);
    moves.cross(child, mate);
    return child;
  }
  void mutate(Candidate &candidate) override { moves.change(candidate); }

private:
  Moves moves;
};

class PaperSpace : public Space {
public:
  PaperSpace(const HotCode &code, uint64_t seed) : units(code.units.size()), random(seed) {
    for (const Entry &entry : catalogue())
      if (entry.effect.means == Effect::ClangPass)
        passes.push_back({entry.name.str(), places::early});
  }

  Candidate draw() override {
    std::ranges::shuffle(passes, random);
    return candidateOf({passes.begin(), passes.begin() + length});
  }

  Candidate cross(const Candidate &parent, const Candidate &mate) override {
    return candidateOf(crossInOrder(sequenceOf(parent), sequenceOf(mate), position()));
  }

  /// Either exchanges two passes, or changes one for a pass that the sequence lacks.
  void mutate(Candidate &candidate) override {
    Recipe sequence = sequenceOf(candidate);
    Choice &chosen = sequence[position()];
    std::ranges::shuffle(passes, random);
    if (random() & 1)
      std::swap(chosen, sequence[position()]);
    else
      chosen = *llvm::find_if(
          passes, [&](const Choice &pass) { return !llvm::is_contained(sequence, pass); });
    candidate = candidateOf(sequence);
  }

private:
  static constexpr size_t length = 40;

  size_t position() { return std::uniform_int_distribution<size_t>(0, length - 1)(random); }

  static Recipe sequenceOf(const Candidate &candidate) {
    return {candidate.recipes.front().begin() + 1, candidate.recipes.front().end()};
  }

  Candidate candidateOf(Recipe sequence) const {
    sequence.insert(sequence.begin(), {entries::pipeline, "replace"});
    Candidate candidate(units);
    std::ranges::fill(candidate.recipes, sequence);
    return candidate;
  }

  size_t units;
  Recipe passes;
  std::mt19937_64 random;
};

} // namespace

std::vector<std::string> spaceNames() {
  return {"full", "paper"};
}

std::unique_ptr<Space> makeSpace(llvm::StringRef name, const HotCode &code, uint64_t seed) {
  if (name == "paper")
    return std::make_unique<PaperSpace>(code, seed);
  return std::make_unique<FullSpace>(code, seed);
}

} // namespace ct
