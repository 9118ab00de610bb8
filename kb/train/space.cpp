#include "kb/train/space.h"

#include "driver/strategy/moves.h"
#include "model/genetic.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

class FullSpace : public Space {
public:
  FullSpace(const HotCode &code, uint64_t seed) : moves(code, seed) {}

  Plan draw() override { return moves.randomPlan(); }
  Plan cross(const Plan &parent, const Plan &mate) override {
    Plan child = parent;
    moves.thin(child);
    moves.cross(child, mate);
    return child;
  }
  void mutate(Plan &plan) override { moves.change(plan); }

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

  Plan draw() override {
    std::ranges::shuffle(passes, random);
    return planOf({passes.begin(), passes.begin() + length});
  }

  Plan cross(const Plan &parent, const Plan &mate) override {
    return planOf(crossInOrder(sequenceOf(parent), sequenceOf(mate), position()));
  }

  /// Either exchanges two passes, or changes one for a pass that the sequence lacks.
  void mutate(Plan &plan) override {
    Recipe sequence = sequenceOf(plan);
    Choice &chosen = sequence[position()];
    std::ranges::shuffle(passes, random);
    if (random() & 1)
      std::swap(chosen, sequence[position()]);
    else
      chosen = *llvm::find_if(
          passes, [&](const Choice &pass) { return !llvm::is_contained(sequence, pass); });
    plan = planOf(sequence);
  }

private:
  static constexpr size_t length = 40;

  size_t position() { return std::uniform_int_distribution<size_t>(0, length - 1)(random); }

  static Recipe sequenceOf(const Plan &plan) {
    return {plan.recipes.front().begin() + 1, plan.recipes.front().end()};
  }

  Plan planOf(Recipe sequence) const {
    sequence.insert(sequence.begin(), {entries::pipeline, "replace"});
    Plan plan(units);
    std::ranges::fill(plan.recipes, sequence);
    return plan;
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
