#include "passes/carry/outlines.h"

#include "passes/carry/counters.h"
#include "passes/carry/identity.h"
#include "passes/ir/calls.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/InstIterator.h>

namespace ct {

using namespace llvm;

namespace {

ArrayRef<uint64_t> numbersOf(const Counts &counts, const std::string &function) {
  const auto found = counts.find(function);
  return found == counts.end() ? ArrayRef<uint64_t>() : ArrayRef(found->second);
}

bool hasMoved(const BoundRecipe &fresh, const BoundRecipe &stored, const std::string &function,
              uint64_t nearlyHot) {
  const ArrayRef<uint64_t> counters = numbersOf(fresh.counts, function),
                           storedCounters = numbersOf(stored.counts, function);
  if (fresh.counts.contains(function) && stored.counts.contains(function) &&
      counters.size() != storedCounters.size())
    return true;
  for (const auto &[now, before] : zip_longest(counters, storedCounters)) {
    const auto [least, most] = std::minmax({now.value_or(0), before.value_or(0)});
    if (most >= nearlyHot && most / 2 > least)
      return true;
  }
  const ArrayRef<uint64_t> known = numbersOf(stored.values, function);
  for (ArrayRef<uint64_t> rest = numbersOf(fresh.values, function); rest.size() >= 3;
       rest = rest.drop_front(3))
    if (rest[2] / 8 >= nearlyHot && std::ranges::search(known, rest.take_front(2)).empty())
      return true;
  return false;
}

void copyEntry(Counts &to, const Counts &from, const std::string &function) {
  to.erase(function);
  if (from.contains(function))
    to[function] = from.at(function);
}

} // namespace

Outlines outlineAndRound(Module &module, UnitProfile &profile, double totalCost) {
  Outlines outlines;
  SetVector<const Function *> reached;
  for (auto &[name, counters] : profile.counts) {
    Function &function = *module.getFunction(name);
    roundCounters(CounterLayout(function), counters);
    outlines[name].shape = shapeOf(function);
    reached.insert(&function);
  }
  for (auto &[name, triples] : profile.values)
    for (size_t count = 2; count < triples.size(); count += 3)
      triples[count] = roundedCount(triples[count]);
  for (const FunctionProfile &function : profile.functions)
    outlines[function.name].time =
        roundedCount(static_cast<uint64_t>(wholeTime * function.cost / totalCost));

  Identities identities(module);
  for (size_t next = 0; next < reached.size(); ++next) {
    const Function &function = *reached[next];
    outlines[function.getName().str()].identity = identities.of(function.getName());
    for (const Instruction &instruction : instructions(function))
      if (const Function *callee = directCallee(instruction);
          callee && !callee->isDeclaration() && callee->hasName())
        reached.insert(callee);
  }
  return outlines;
}

void keepWhatHolds(BoundRecipe &fresh, const BoundRecipe &stored) {
  // Without `hotCount` the counts only tell the lengths of loops.
  const uint64_t nearlyHot = std::max<uint64_t>(fresh.hotCount / 4, 1000);
  bool allHolds = fresh.digest == stored.digest;
  for (auto &[function, outline] : fresh.outlines) {
    const auto before = stored.outlines.find(function);
    const bool moved = hasMoved(fresh, stored, function, nearlyHot);
    allHolds &= !moved;
    if (before == stored.outlines.end() || before->second.identity != outline.identity || moved)
      continue;
    outline = before->second;
    copyEntry(fresh.counts, stored.counts, function);
    copyEntry(fresh.values, stored.values, function);
  }
  // Rare functions run in one profile and not in the next.
  if (allHolds && !stored.outlines.empty())
    std::tie(fresh.outlines, fresh.counts, fresh.values) =
        std::tie(stored.outlines, stored.counts, stored.values);
}

} // namespace ct
