// How values and paths differ when neighbouring iterations of a loop run side by side, one in each
// *lane* of a vector.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

namespace ct {

/// How a value changes from each lane to the next. Integers and addresses wrap.
struct Spread {
  enum Kind {
    Unset,
    Fixed,   ///< By `stride`. With 0 it is *uniform*.
    Strided, ///< By an amount that is known only at run time.
    Varying,
  } kind = Fixed;
  int64_t stride = 0;

  bool isUniform() const { return kind == Fixed && stride == 0; }
  bool isLinear() const { return kind == Fixed || kind == Strided; }
  bool operator==(const Spread &) const = default;
};

/// The loop's counters, with their steps. A value that each iteration loads again for the next,
/// since a store might have changed it, has the step 0; a strip checks that.
using Inductions = llvm::MapVector<const llvm::PHINode *, Spread>;

/// An operation that keeps a linear value linear unless that wraps, such as a sign extension.
bool isLinearUnlessItWraps(const llvm::Instruction &instruction);

/// The loop is in simplified and LCSSA form, and only its latch leaves it.
class Divergence {
public:
  /// With `awayFromBorders`, a comparison of a linear with a uniform value is taken to give one
  /// answer in all lanes, and a choice between the two to be the linear one.
  Divergence(llvm::Loop &loop, llvm::LoopInfo &loops, const Inductions &inductions,
             bool awayFromBorders);

  Spread of(const llvm::Value *value) const;
  /// Whether one of its two operands is uniform, and the other an integer with a small, fixed
  /// stride.
  bool comparesCounter(const llvm::Instruction &test) const;
  /// Whether its spread rests on `awayFromBorders`.
  bool testsBorder(const llvm::Instruction &instruction) const;

  /// Whether some lanes may skip the block while others run it.
  bool isPartial(const llvm::BasicBlock *block) const { return partial.contains(block); }
  /// Whether lanes may part at its end, or go on to a partial block.
  bool splits(const llvm::BasicBlock *block) const;
  /// The first block after this one that all lanes run together.
  llvm::BasicBlock *meetingAfter(const llvm::BasicBlock *block) const;
  /// The blocks on the ways from one to the other, without the ends, in the order of `blocks`.
  std::vector<llvm::BasicBlock *> between(const llvm::BasicBlock *from,
                                          const llvm::BasicBlock *to) const;
  /// Whether an iteration that reaches `earlier` goes on to reach `later`.
  bool leadsTo(const llvm::BasicBlock *earlier, const llvm::BasicBlock *later) const;

  /// In reverse post-order.
  std::vector<llvm::BasicBlock *> blocks;

private:
  void findPostDominators();
  llvm::BasicBlock *postDominatorOf(const llvm::BasicBlock *block) const;
  bool branchVaries(const llvm::BasicBlock *block) const;
  bool updateSpreads();
  bool varyPhisAfter(const llvm::BasicBlock *block);
  bool raise(const llvm::Value *value, Spread spread);
  Spread spreadOf(const llvm::Instruction &instruction) const;
  Spread spreadOfAddress(const llvm::GetElementPtrInst &address) const;
  void findPartialBlocks();

  llvm::Loop &loop;
  llvm::LoopInfo &loops;
  bool awayFromBorders;
  llvm::DenseMap<const llvm::Value *, Spread> spreads;
  llvm::DenseMap<const llvm::BasicBlock *, size_t> numbers;
  std::vector<llvm::BitVector> postDominators; ///< Within one iteration, by those numbers.
  llvm::DenseSet<const llvm::BasicBlock *> partial;
};

} // namespace ct
