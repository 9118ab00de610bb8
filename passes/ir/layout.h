#pragma once

#include "passes/recipe/recipe.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>

#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Instruction;
class Loop;
class Module;
class Value;
} // namespace llvm

namespace ct {

/// A function's counters: one for each block, in order, so that the first counts calls; then one
/// for each two-way decision, which counts how often its condition held.
struct CounterLayout {
  explicit CounterLayout(llvm::Function &function);

  size_t size() const { return blocks.size() + decisions.size(); }

  /// For each counter, the one whose value it has: itself, or a block's that must run as often.
  /// The program updates only the first kind, which halves the updates in a plain loop.
  std::vector<size_t> sources() const;

  llvm::Function *function;
  std::vector<llvm::BasicBlock *> blocks;
  std::vector<llvm::Instruction *> decisions;
};

/// A unit's counts file is the counters of these functions, one after another, as native 64-bit
/// integers, with zero for those that have another source. The running program adds to it in
/// place, so it is whole however the program ends.
std::vector<CounterLayout> unitLayout(llvm::Module &module);

size_t counterCount(llvm::ArrayRef<CounterLayout> layouts);

/// The condition of a conditional branch or a scalar select; null for anything else.
llvm::Value *conditionOf(llvm::Instruction &instruction);

/// How often each block and edge of a function ran. The counters need not agree with each other:
/// threads lose updates, and a block can be left by an exception.
class Flow {
public:
  /// There must be `layout.size()` counters.
  Flow(const CounterLayout &layout, llvm::ArrayRef<uint64_t> counters);

  double runs(const llvm::BasicBlock *block) const { return blockRuns.lookup(block); }

  /// For a terminator, how often it went to each successor; for a counted select, how often it
  /// chose each value. Empty for anything else.
  llvm::ArrayRef<double> ways(const llvm::Instruction *instruction) const;

  double edge(const llvm::BasicBlock *from, const llvm::BasicBlock *to) const;

  /// How often a loop was entered from outside; at least 1.
  double entries(const llvm::Loop &loop) const;

private:
  void inferOtherWays(const CounterLayout &layout);

  llvm::DenseMap<const llvm::BasicBlock *, double> blockRuns;
  llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<double, 2>> wayRuns;
};

/// Of the functions that ran.
using Flows = llvm::DenseMap<const llvm::Function *, Flow>;

/// For a module fresh from the front end. Fails if the counts do not fit the code.
llvm::Expected<Flows> flowsOf(llvm::Module &module, const Counts &counts);

} // namespace ct
