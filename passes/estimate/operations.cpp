#include "passes/estimate/operations.h"

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IntrinsicInst.h>

namespace ct {
namespace {

using namespace llvm;

/// The paper's Table 1, for LLVM's instructions. Null for those that are no operation.
const char *labelOf(const Instruction &instruction) {
  const bool isFloat = (isa<StoreInst>(instruction) ? instruction.getOperand(0) : &instruction)
                           ->getType()
                           ->isFPOrFPVectorTy();
  switch (instruction.getOpcode()) {
  case Instruction::Load:
    return isFloat ? "LODF" : "LODI";
  case Instruction::Store:
    return isFloat ? "STRF" : "STRI";
  case Instruction::GetElementPtr:
    return "AREF";
  case Instruction::ICmp:
    return "CMPI";
  case Instruction::FCmp:
    return "CMPF";
  case Instruction::Add:
  case Instruction::Sub:
    return "ARII";
  case Instruction::FAdd:
  case Instruction::FSub:
  case Instruction::FNeg:
    return "ARIF";
  case Instruction::Mul:
    return "MULI";
  case Instruction::FMul:
    return "MULF";
  case Instruction::FDiv:
  case Instruction::FRem:
    return "DIVF";
  case Instruction::Select:
    return "SEL";
  case Instruction::PHI:
    return "CPY";
  case Instruction::ShuffleVector:
  case Instruction::InsertElement:
  case Instruction::ExtractElement:
    return "SHUF";
  case Instruction::Br:
    return cast<BranchInst>(instruction).isConditional() ? "CJMP" : "UJMP";
  case Instruction::Switch:
  case Instruction::IndirectBr:
    return "MBR";
  case Instruction::Ret:
    return "RET";
  default:
    break;
  }
  if (const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction))
    return intrinsic->isAssumeLikeIntrinsic()  ? nullptr
           : intrinsic->mayReadOrWriteMemory() ? "MEM"
           : isFloat                           ? "MULF"
                                               : "ROT";
  return isa<CallBase>(instruction)       ? "CAL"
         : instruction.isCast()           ? "CVT"
         : instruction.isShift()          ? "SFT"
         : instruction.isBitwiseLogicOp() ? "LOG"
         : instruction.isIntDivRem()      ? "DIVI"
                                          : nullptr;
}

bool computesAddress(const Instruction &instruction, int steps) {
  return isa<GetElementPtrInst>(instruction) ||
         (steps > 0 && instruction.hasOneUser() && !instruction.mayReadFromMemory() &&
          computesAddress(*instruction.user_back(), steps - 1));
}

std::string nameOf(const Instruction &instruction) {
  const bool steers = instruction.isTerminator() ||
                      (instruction.hasOneUser() && instruction.user_back()->isTerminator());
  return std::string(steers                            ? "control."
                     : computesAddress(instruction, 3) ? "address."
                                                       : "computation.") +
         labelOf(instruction);
}

} // namespace

void addOperations(const BasicBlock &block, double runs, CodeFeatures &features) {
  // An ideal machine does each operation in the cycle after its last operand.
  struct Finish {
    int cycle = 0;
    const Instruction *after = nullptr;
  };
  DenseMap<const Value *, Finish> finishes;
  const Instruction *last = nullptr;
  SmallPtrSet<const Value *, 16> addresses;
  for (const Instruction &instruction : block) {
    if (!labelOf(instruction))
      continue;
    const std::string name = nameOf(instruction);
    features["size." + name] += 1;
    features["executed." + name] += runs;
    if (const Value *address = getLoadStorePointerOperand(&instruction);
        address && addresses.insert(address).second)
      features["distinct." + name] += runs;

    Finish finish{1};
    for (const Value *operand : instruction.operands())
      if (const int cycle = finishes.lookup(operand).cycle + 1;
          cycle > finish.cycle && !isa<PHINode>(instruction))
        finish = {cycle, cast<Instruction>(operand)};
    finishes[&instruction] = finish;
    if (finish.cycle > finishes.lookup(last).cycle)
      last = &instruction;
  }
  for (; last; last = finishes.at(last).after)
    features["cycles." + nameOf(*last)] += runs;
}

} // namespace ct
