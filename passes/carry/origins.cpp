#include "passes/carry/origins.h"

#include "passes/carry/shape.h"

#include <llvm/IR/Module.h>

namespace ct {

using namespace llvm;

namespace {

/// A function that has no origin yet.
struct Stranger {
  explicit Stranger(Function &function) : function(function), text(shapeOf(function)) {}

  Function &function;
  std::string text;
  Shape shape{text};
};
using Strangers = std::map<std::string, Stranger>;

/// Of those that are like it, the likest; and then the one with the nearest name.
Strangers::iterator likest(Strangers &strangers, StringRef name, const Shape &shape,
                           double leastLikeness) {
  auto best = strangers.end();
  std::pair<double, int> bestScore = {leastLikeness, INT_MIN};
  for (auto other = strangers.begin(); other != strangers.end(); ++other) {
    const auto [fewer, more] =
        std::minmax({shape.blocks.size(), other->second.shape.blocks.size()});
    const double likeness =
        fewer < bestScore.first * more ? 0 : shape.likeness(other->second.shape);
    if (likeness < bestScore.first)
      continue;
    const int distance = static_cast<int>(name.edit_distance(other->first, true, 16));
    if (const std::pair score = {likeness, -distance}; score > bestScore)
      std::tie(best, bestScore) = std::pair(other, score);
  }
  return best;
}

/// Those of another unit. Every unit has its headers' functions, so they count only beside one that
/// a single unit defines.
Lineage movedFrom(const BoundRecipe &other, size_t tuning, Strangers &strangers) {
  constexpr double leastLikeness = 0.5;
  constexpr size_t distinctiveBlocks = 8;
  Lineage moved;
  bool hasOwnCode = false, hasTime = false;
  for (const auto &[name, outline] : other.outlines) {
    const Shape shape(outline.shape);
    auto found = strangers.find(name);
    if (found == strangers.end() && outline.time > 0 && shape.blocks.size() >= distinctiveBlocks)
      found = likest(strangers, name, shape, 1);
    if (found == strangers.end() ||
        (!shape.blocks.empty() && shape.likeness(found->second.shape) < leastLikeness))
      continue;
    moved[found->first] = {tuning, name};
    hasOwnCode |= !shape.blocks.empty() && found->second.function.hasExternalLinkage();
    hasTime |= outline.time > 0;
  }
  return hasOwnCode && hasTime ? moved : Lineage();
}

} // namespace

Lineage findOrigins(Module &module, const Carry &carry) {
  const BoundRecipe none;
  const BoundRecipe &own =
      carry.hasOwn && !carry.tunings.empty() ? carry.tunings.front().bound : none;
  Lineage origins;
  Strangers strangers;
  for (Function &function : module) {
    const std::string name = function.getName().str();
    if (function.isDeclaration() || name.empty())
      continue;
    if (own.counts.contains(name) || own.outlines.contains(name))
      origins[name] = {0, name};
    else
      strangers.try_emplace(name, function);
  }

  for (size_t tuning = carry.hasOwn; tuning < carry.tunings.size(); ++tuning)
    for (const auto &[name, origin] : movedFrom(carry.tunings[tuning].bound, tuning, strangers)) {
      origins[name] = origin;
      strangers.erase(name);
    }

  constexpr double leastLikenessOfRenamed = 0.6;
  for (const auto &[name, outline] : own.outlines)
    if (!origins.contains(name) && !outline.shape.empty())
      if (const auto found = likest(strangers, name, Shape(outline.shape), leastLikenessOfRenamed);
          found != strangers.end()) {
        origins[found->first] = {0, name};
        strangers.erase(found);
      }
  return origins;
}

} // namespace ct
