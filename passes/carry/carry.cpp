#include "passes/carry/carry.h"

#include "passes/carry/counters.h"
#include "passes/carry/identity.h"
#include "passes/carry/origins.h"
#include "passes/ir/calls.h"

#include <llvm/IR/InstIterator.h>

namespace ct {

using namespace llvm;

namespace {

/// A function as it was tuned, and as it is.
class FunctionPair {
public:
  FunctionPair(const BoundRecipe &earlier, const std::string &earlierName, Function &function)
      : earlier(earlier), earlierName(earlierName), function(function), text(shapeOf(function)),
        now(text), before(earlierShape()), pairs(pairBlocks(before, now)) {}

  void addProfileTo(BoundRecipe &bound) const {
    const std::string name = function.getName().str();
    bound.counts[name] =
        carryCounters(earlier.counts.at(earlierName), before, now, pairs, CounterLayout(function));
    if (!earlier.values.contains(earlierName))
      return;
    for (ArrayRef<uint64_t> rest = earlier.values.at(earlierName); rest.size() >= 3;
         rest = rest.drop_front(3))
      if (const std::optional<size_t> site = followMark('!', rest[0], before, now, pairs))
        append_values(bound.values[name], *site, rest[1], rest[2]);
  }

  /// Nothing if its loop is gone.
  std::optional<Choice> carry(Choice choice) const {
    choice.function = function.getName();
    if (choice.loop < 0)
      return choice;
    return followMark('@', choice.loop, before, now, pairs).transform([&](size_t loop) {
      choice.loop = static_cast<int>(loop);
      return choice;
    });
  }

private:
  /// Format 1 has no shapes, so its counters are taken if there are as many as today.
  StringRef earlierShape() const {
    const auto outline = earlier.outlines.find(earlierName);
    return outline == earlier.outlines.end() ? text : outline->second.shape;
  }

  const BoundRecipe &earlier;
  const std::string &earlierName;
  Function &function;
  std::string text;
  Shape now, before;
  BlockPairs pairs;
};

/// Of the functions that ran, by their tuning and earlier name.
using FunctionPairs = std::map<std::pair<size_t, std::string>, FunctionPair>;

Recipe carryChoices(const Carry &carry, size_t origin, const FunctionPairs &pairs, bool isMerged) {
  Recipe recipe;
  for (const auto &[index, tuning] : enumerate(carry.tunings))
    for (const Choice &choice : withoutRetired(
             isMerged ? tuning.merged.value_or(tuning.bound.recipe) : tuning.bound.recipe))
      if (choice.function.empty() && index == origin)
        recipe.push_back(choice);
      else if (const auto pair = pairs.find({index, choice.function}); pair != pairs.end())
        if (const std::optional<Choice> carried = pair->second.carry(choice))
          recipe.push_back(*carried);
  return recipe;
}

std::set<std::string> verifiedFunctions(const Module &module, const Carry &carry,
                                        const Lineage &origins) {
  std::map<std::string, std::string> earlierNames;
  for (const auto &[name, origin] : origins)
    earlierNames[name] = origin.name;
  Identities identities(module, std::move(earlierNames));
  std::set<std::string> verified;
  for (const auto &[name, origin] : origins) {
    const Outlines &outlines = carry.tunings[origin.tuning].bound.outlines;
    if (outlines.contains(origin.name) && outlines.at(origin.name).identity == identities.of(name))
      verified.insert(name);
  }
  return verified;
}

/// A function's time includes that of its light callees, so an edit to one of them counts for it.
void tallyVerifiedTime(Module &module, const Carry &carry, const Lineage &origins,
                       Carried &carried) {
  const auto timeOf = [&](const std::string &name) -> int64_t {
    const auto origin = origins.find(name);
    if (origin == origins.end())
      return 0;
    const Outlines &outlines = carry.tunings[origin->second.tuning].bound.outlines;
    return outlines.contains(origin->second.name) ? outlines.at(origin->second.name).time : 0;
  };
  DenseSet<const Function *> editedAndLight;
  for (const auto &[function, isRecursive] : calleesFirst(module)) {
    const std::string name = function->getName().str();
    if (!carried.bound.counts.contains(name))
      continue;
    if (carried.verified.contains(name) &&
        none_of(instructions(*function), [&](const Instruction &instruction) {
          return editedAndLight.contains(directCallee(instruction));
        })) {
      carried.verifiedTime += timeOf(name);
      continue;
    }
    if (timeOf(name) == 0)
      editedAndLight.insert(function);
    const EarlierTuning &tuning = carry.tunings[origins.at(name).tuning];
    if (const std::string &earlier = origins.at(name).name; std::ranges::contains(
            tuning.merged.value_or(tuning.bound.recipe), earlier, &Choice::function))
      carried.edited.push_back(earlier);
  }
}

} // namespace

std::optional<Carried> carryOver(Module &module, const Carry &carry) {
  if (carry.tunings.empty())
    return std::nullopt;
  const Lineage origins = findOrigins(module, carry);
  if (origins.empty() && !carry.hasOwn) {
    const auto member =
        find_if(carry.tunings, [](const EarlierTuning &one) { return one.merged.has_value(); });
    if (!carry.isNew || member == carry.tunings.end())
      return std::nullopt;
    return Carried{.origin = static_cast<size_t>(member - carry.tunings.begin()),
                   .merged = Recipe()};
  }

  Carried carried{.origin = carry.hasOwn ? 0 : origins.begin()->second.tuning};
  FunctionPairs pairs;
  for (const auto &[name, origin] : origins)
    if (const BoundRecipe &earlier = carry.tunings[origin.tuning].bound;
        earlier.counts.contains(origin.name))
      pairs
          .try_emplace({origin.tuning, origin.name}, earlier, origin.name,
                       *module.getFunction(name))
          .first->second.addProfileTo(carried.bound);
  const EarlierTuning &origin = carry.tunings[carried.origin];
  carried.bound.hotCount = origin.bound.hotCount;
  carried.bound.recipe = carryChoices(carry, carried.origin, pairs, /*isMerged=*/false);
  if (origin.merged)
    carried.merged = carryChoices(carry, carried.origin, pairs, /*isMerged=*/true);
  carried.verified = verifiedFunctions(module, carry, origins);
  tallyVerifiedTime(module, carry, origins, carried);
  return carried;
}

} // namespace ct
