#pragma once

#include <array>
#include <map>
#include <string>

namespace llvm {
class Instruction;
class Value;
} // namespace llvm

namespace ct {

/// What some code did: its estimated cost, and the software counters.
struct Tally {
  enum Item {
    Cost,
    Operations,
    Loads,
    Stores,
    Branches,
    ConditionalBranches,
    UnconditionalBranches,
    TakenBranches,
    UntakenBranches,
    UnusualBranches,
    MultiwayBranches,
    FloatOperations,
    FloatDivisions,
    SingleOperations,
    DoubleOperations,
    VectorOperations,
    SingleVectors,
    DoubleVectors,
    Calls,
    IndirectCalls,
    Multiplications,
    Divisions,
    BitOperations,
    ByteAccesses,
    DependentLoads,
    LoopIterations,
    LoopEntries,
    AtDepth2,
    AtDepth3,
    InStraightLoops,
    ItemCount
  };

  double &operator[](Item item) { return values[item]; }
  double operator[](Item item) const { return values[item]; }

  void add(const Tally &other, double times = 1);

  /// Everything but the cost, by the counters' public names.
  std::map<std::string, double> counters() const;

  std::array<double, ItemCount> values = {};
};

/// Optimisation turns a fixed part of a local into a register; an indexed array stays in memory.
bool isStackSlot(const llvm::Value *address);

/// Adds an instruction that ran `runs` times, as far as the instruction alone tells: nothing of a
/// callee's body, of the way that a branch went, or of the loops around it.
void addInstruction(Tally &tally, const llvm::Instruction &instruction, double runs);

} // namespace ct
