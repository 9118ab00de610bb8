#include "passes/profile/tally.h"

#include "passes/ir/calls.h"

#include <llvm/IR/IntrinsicInst.h>

namespace ct {
namespace {

using llvm::Instruction;
namespace Intrinsic = llvm::Intrinsic;

constexpr std::pair<Tally::Item, const char *> counterNames[] = {
    {Tally::Operations, "TOT_INS"},
    {Tally::Loads, "LD_INS"},
    {Tally::Stores, "SR_INS"},
    {Tally::Branches, "BR_INS"},
    {Tally::ConditionalBranches, "BR_CN"},
    {Tally::UnconditionalBranches, "BR_UCN"},
    {Tally::TakenBranches, "BR_TKN"},
    {Tally::UntakenBranches, "BR_NTK"},
    {Tally::UnusualBranches, "BR_UNUSUAL"},
    {Tally::MultiwayBranches, "BR_MULTIWAY"},
    {Tally::FloatOperations, "FP_INS"},
    {Tally::FloatDivisions, "FDV_INS"},
    {Tally::SingleOperations, "SP_OPS"},
    {Tally::DoubleOperations, "DP_OPS"},
    {Tally::VectorOperations, "VEC_INS"},
    {Tally::SingleVectors, "VEC_SP"},
    {Tally::DoubleVectors, "VEC_DP"},
    {Tally::Calls, "CALL_INS"},
    {Tally::IndirectCalls, "CALL_INDIRECT"},
    {Tally::Multiplications, "INT_MUL"},
    {Tally::Divisions, "INT_DIV"},
    {Tally::BitOperations, "INT_BITS"},
    {Tally::ByteAccesses, "MEM_BYTE"},
    {Tally::DependentLoads, "LD_DEPENDENT"},
    {Tally::LoopIterations, "LOOP_ITERATIONS"},
    {Tally::LoopEntries, "LOOP_ENTRIES"},
    {Tally::AtDepth2, "LOOP_DEPTH2_INS"},
    {Tally::AtDepth3, "LOOP_DEPTH3_INS"},
    {Tally::InStraightLoops, "LOOP_STRAIGHT_INS"}};
static_assert(std::size(counterNames) == Tally::ItemCount - 1, "each counter needs a name");

/// Rough cycles on a current desktop CPU. Whatever is not named costs 1.
namespace latency {
constexpr double arithmetic = 2; // integer multiplication and floating point
constexpr double divisionByConstant = 4;
constexpr double division = 15; // and square root
constexpr double call = 5;
constexpr double externalCall = 20;
constexpr double mathsCall = 40;
constexpr double bytesCopiedPerCycle = 16;
} // namespace latency

bool vanishes(const Instruction &instruction) {
  if (const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction))
    return intrinsic->isAssumeLikeIntrinsic() ||
           llvm::is_contained(
               {Intrinsic::expect, Intrinsic::expect_with_probability, Intrinsic::is_constant},
               intrinsic->getIntrinsicID());
  if (const llvm::Value *address = llvm::getPointerOperand(&instruction))
    return isStackSlot(llvm::isa<llvm::GetElementPtrInst>(instruction) ? &instruction : address);
  return llvm::isa<llvm::AllocaInst, llvm::PHINode>(instruction);
}

bool comesFromLoad(const llvm::Value *value, int steps) {
  const auto *instruction = llvm::dyn_cast<Instruction>(value);
  if (!instruction)
    return false;
  if (llvm::isa<llvm::LoadInst>(instruction))
    return !vanishes(*instruction);
  // The phi after a big switch has too many operands to search for every load.
  return steps > 0 && instruction->getNumOperands() <= 4 &&
         llvm::isa<llvm::GetElementPtrInst, llvm::CastInst, llvm::BinaryOperator, llvm::PHINode>(
             instruction) &&
         llvm::any_of(instruction->operands(), [&](const llvm::Value *operand) {
           return comesFromLoad(operand, steps - 1);
         });
}

/// Describes one run of an instruction. Each method returns the latency.
class Classifier {
public:
  Classifier(Tally &tally, const Instruction &instruction, double runs)
      : tally(tally), instruction(instruction), runs(runs) {}

  void add() {
    count(Tally::Operations);
    if (instruction.getType()->isVectorTy() ||
        (instruction.getNumOperands() > 0 && instruction.getOperand(0)->getType()->isVectorTy()))
      count(Tally::VectorOperations);
    count(Tally::Cost, classify());
  }

private:
  void count(Tally::Item item, double amount = 1) { tally[item] += amount * runs; }

  double classify() {
    switch (instruction.getOpcode()) {
    case Instruction::Load:
      if (comesFromLoad(llvm::getPointerOperand(&instruction), 4))
        count(Tally::DependentLoads);
      return access(Tally::Loads);
    case Instruction::Store:
      return access(Tally::Stores);
    case Instruction::Br:
    case Instruction::Switch:
    case Instruction::IndirectBr:
      return branch();
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FMul:
      return floatingPoint(1, latency::arithmetic);
    case Instruction::FDiv:
      count(Tally::FloatDivisions);
      return floatingPoint(1, latency::division);
    case Instruction::FRem:
      return latency::mathsCall;
    case Instruction::Mul:
      count(Tally::Multiplications);
      return latency::arithmetic;
    case Instruction::Call:
    case Instruction::Invoke:
      return call(llvm::cast<llvm::CallBase>(instruction));
    case Instruction::GetElementPtr:
      return llvm::cast<llvm::GetElementPtrInst>(instruction).hasAllConstantIndices() ? 0 : 1;
    case Instruction::Ret:
    case Instruction::BitCast:
    case Instruction::PtrToInt:
    case Instruction::IntToPtr:
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
      return 0;
    default:
      return other();
    }
  }

  double other() {
    if (instruction.isShift() || instruction.isBitwiseLogicOp())
      count(Tally::BitOperations);
    if (!instruction.isIntDivRem())
      return 1;
    count(Tally::Divisions);
    return llvm::isa<llvm::Constant>(instruction.getOperand(1)) ? latency::divisionByConstant
                                                                : latency::division;
  }

  double access(Tally::Item kind) {
    count(kind);
    if (instruction.getAccessType()->isIntegerTy(8))
      count(Tally::ByteAccesses);
    return 1;
  }

  double branch() {
    count(Tally::Branches);
    const auto *plain = llvm::dyn_cast<llvm::BranchInst>(&instruction);
    if (!plain) {
      count(Tally::MultiwayBranches);
      return latency::call;
    }
    count(plain->isConditional() ? Tally::ConditionalBranches : Tally::UnconditionalBranches);
    return plain->isConditional() ? 1 : 0;
  }

  double floatingPoint(double operationsPerLane, double cycles) {
    count(Tally::FloatOperations);
    const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
    const bool isSingle = instruction.getType()->getScalarSizeInBits() <= 32;
    count(isSingle ? Tally::SingleOperations : Tally::DoubleOperations,
          operationsPerLane * (vector ? vector->getNumElements() : 1));
    if (vector)
      count(isSingle ? Tally::SingleVectors : Tally::DoubleVectors);
    return cycles;
  }

  double call(const llvm::CallBase &call) {
    if (const auto *builtIn = llvm::dyn_cast<llvm::IntrinsicInst>(&call))
      return intrinsic(*builtIn);
    if (call.isInlineAsm())
      return 1;
    count(Tally::Calls);
    const llvm::Function *callee = directCallee(call);
    if (call.isIndirectCall())
      count(Tally::IndirectCalls);
    if (!callee || !callee->isDeclaration())
      return latency::call;
    // Most of the external functions that return floating point are libm's.
    return call.getType()->isFloatingPointTy() ? latency::mathsCall : latency::externalCall;
  }

  double intrinsic(const llvm::IntrinsicInst &call) {
    if (const auto *copy = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
      const auto *bytes = llvm::dyn_cast<llvm::ConstantInt>(copy->getLength());
      return bytes ? 1 + bytes->getLimitedValue() / latency::bytesCopiedPerCycle
                   : latency::externalCall;
    }
    switch (call.getIntrinsicID()) {
    case Intrinsic::fma:
    case Intrinsic::fmuladd:
      return floatingPoint(2, 2 * latency::arithmetic);
    case Intrinsic::sqrt:
      return floatingPoint(1, latency::division);
    case Intrinsic::sin:
    case Intrinsic::cos:
    case Intrinsic::tan:
    case Intrinsic::tanh:
    case Intrinsic::atan:
    case Intrinsic::atan2:
    case Intrinsic::exp:
    case Intrinsic::exp2:
    case Intrinsic::log:
    case Intrinsic::log2:
    case Intrinsic::log10:
    case Intrinsic::pow:
      return latency::mathsCall;
    case Intrinsic::fshl:
    case Intrinsic::fshr:
    case Intrinsic::bswap:
    case Intrinsic::ctpop:
    case Intrinsic::ctlz:
    case Intrinsic::cttz:
      count(Tally::BitOperations);
      return 1;
    default:
      return 1;
    }
  }

  Tally &tally;
  const Instruction &instruction;
  double runs;
};

} // namespace

void Tally::add(const Tally &other, double times) {
  for (size_t item = 0; item < values.size(); ++item)
    values[item] += other.values[item] * times;
}

std::map<std::string, double> Tally::counters() const {
  std::map<std::string, double> named;
  for (const auto &[item, name] : counterNames)
    named[name] = values[item];
  named["FP_OPS"] = values[SingleOperations] + values[DoubleOperations];
  return named;
}

bool isStackSlot(const llvm::Value *address) {
  return llvm::isa<llvm::AllocaInst>(address->stripInBoundsConstantOffsets());
}

void addInstruction(Tally &tally, const Instruction &instruction, double runs) {
  if (!vanishes(instruction))
    Classifier(tally, instruction, runs).add();
}

} // namespace ct
