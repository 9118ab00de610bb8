// What it takes to run a *strip* of a loop's iterations side by side.
//
// A strip changes no memory until it is complete. Each place that an iteration stores to, a *cell*,
// is known when the strip begins, and is kept in registers. Before a load that might touch a cell,
// the strip checks that it does not. So at any moment it can give up, and leave its iterations to
// the original loop.
#pragma once

#include "passes/transforms/lanes/calls.h"
#include "passes/transforms/lanes/divergence.h"
#include "passes/transforms/pass_runner.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ScalarEvolution.h>

namespace ct {

struct Cell {
  std::vector<llvm::StoreInst *> stores;
  std::vector<size_t> mayOverlap; ///< Earlier cells.
  /// The fields of one struct are a group, which one check covers: the first one's bytes, and
  /// these.
  size_t leader = 0;
  int64_t groupBefore = 0, groupAfter = 0;

  llvm::Value *address() const { return stores.front()->getPointerOperand(); }
  llvm::Type *type() const { return stores.front()->getValueOperand()->getType(); }
};

/// The loop goes on while `counter predicate bound`.
struct LoopTest {
  llvm::Value *counter, *bound;
  llvm::CmpInst::Predicate predicate;
};

/// A condition that must have this value for an instruction to run.
using Guard = std::pair<llvm::Value *, bool>;

struct LaneLoop {
  LaneLoop(llvm::Loop &loop, llvm::LoopInfo &loops, llvm::ScalarEvolution &evolution)
      : loop(loop), loops(loops), evolution(evolution) {}

  llvm::Loop &loop;
  llvm::LoopInfo &loops;
  llvm::ScalarEvolution &evolution;
  Inductions inductions;
  llvm::MapVector<const llvm::PHINode *, const llvm::SCEV *>
      steps; ///< Those that are no constants.
  LoopTest test{};
  /// What depends on earlier iterations, such as a sum. It is done lane by lane, in this order,
  /// whichever way a lane went; a phi then picks by that way.
  llvm::SetVector<llvm::Instruction *> serial;

  std::vector<Cell> cells;
  llvm::DenseMap<const llvm::Instruction *, size_t> cellOf; ///< Of stores, and loads of a cell.
  llvm::DenseMap<const llvm::LoadInst *, std::vector<size_t>> mayTouch; ///< Cells, for other loads.
  llvm::DenseSet<const llvm::LoadInst *> mayReadErrno; ///< If a call in the loop sets it.
  /// The cells' addresses and the test are worked out when a strip begins. These are the guards of
  /// the steps to them that could fault.
  llvm::DenseMap<const llvm::Instruction *, std::vector<Guard>> guards;
};

/// The error says, in terms of the source, what keeps the loop from running in lanes.
llvm::Expected<LaneLoop> examineLoop(llvm::Loop &loop, PassRunner &runner);

/// Whether the serial work only picks among values, as a minimum does.
bool seldomChanges(const LaneLoop &lanes);

} // namespace ct
