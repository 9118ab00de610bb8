#include "passes/transforms/lanes/lane_builder.h"

#include "passes/transforms/lanes/calls.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>

namespace ct {

using namespace llvm;

Slot::Slot(IRBuilder<> &builder, Type *type) : builder(&builder) {
  BasicBlock &entry = builder.GetInsertBlock()->getParent()->getEntryBlock();
  place = IRBuilder<>(&entry, entry.begin()).CreateAlloca(type);
}

void LaneBuilder::Slots::forget() const {
  content.forget();
  if (stride.place)
    stride.forget();
}

LaneBuilder::Slots LaneBuilder::slotsOf(const Value *value, bool incoming) {
  const auto [entry, isNew] = slots.try_emplace({value, incoming});
  if (const Spread spread = divergence.of(value); isNew) {
    entry->second.content =
        Slot(builder, spread.isLinear() ? value->getType() : vectorType(value->getType()));
    if (spread.kind == Spread::Strided)
      entry->second.stride = Slot(builder, strideType(value));
  }
  return entry->second;
}

void LaneBuilder::define(const Value *value, Value *content, Value *stride) {
  slotsOf(value).content.set(content);
  if (stride)
    slotsOf(value).stride.set(stride);
}

Type *LaneBuilder::strideType(const Value *linear) const {
  return linear->getType()->isPointerTy() ? builder.getInt64Ty() : linear->getType();
}

BasicBlock *LaneBuilder::newBlock(const Twine &name) {
  return BasicBlock::Create(builder.getContext(), name, giveUp->getParent(), giveUp);
}

Value *LaneBuilder::advanced(Value *first, Value *amount) {
  return first->getType()->isPointerTy() ? builder.CreatePtrAdd(first, amount)
                                         : builder.CreateAdd(first, amount);
}

Value *LaneBuilder::firstOf(Value *linear) {
  return loop.isLoopInvariant(linear) ? linear : slotsOf(linear).content.get();
}

Value *LaneBuilder::strideOf(Value *linear) {
  const auto [kind, stride] = divergence.of(linear);
  return kind == Spread::Fixed ? ConstantInt::getSigned(strideType(linear), stride)
                               : slotsOf(linear).stride.get();
}

Value *LaneBuilder::laneOf(Value *value, unsigned lane) {
  const Spread spread = divergence.of(value);
  // What is fixed in an inner loop then leaves the vector only once.
  if (auto *address = dyn_cast<GetElementPtrInst>(value); address && !spread.isLinear())
    return inLane(*address, lane);
  if (!spread.isLinear())
    return builder.CreateExtractElement(vectorOf(value), lane);
  Value *first = firstOf(value);
  if (spread.isUniform())
    return first;
  Value *steps = builder.CreateZExtOrTrunc(builder.getInt64(lane), strideType(value));
  return advanced(first, builder.CreateMul(strideOf(value), steps));
}

Value *LaneBuilder::vectorOf(Value *value) {
  const Spread spread = divergence.of(value);
  if (!spread.isLinear())
    return slotsOf(value).content.get();
  Value *first = firstOf(value);
  if (spread.isUniform())
    return builder.CreateVectorSplat(width, first);
  Value *stride = builder.CreateVectorSplat(width, strideOf(value));
  Value *offsets = builder.CreateMul(stride, builder.CreateStepVector(stride->getType()));
  return advanced(first->getType()->isPointerTy() ? first : builder.CreateVectorSplat(width, first),
                  offsets);
}

void LaneBuilder::handOver(PHINode &phi, Value *incoming, Value *mask) {
  const Slots waiting = slotsOf(&phi, /*incoming=*/true);
  if (divergence.of(&phi).isLinear()) {
    waiting.content.set(firstOf(incoming));
    if (waiting.stride.place)
      waiting.stride.set(strideOf(incoming));
    return;
  }
  Value *vector = vectorOf(incoming);
  waiting.content.set(mask ? builder.CreateSelect(mask, vector, waiting.content.get()) : vector);
}

void LaneBuilder::receive(const PHINode &phi) {
  const Slots waiting = slotsOf(&phi, /*incoming=*/true), own = slotsOf(&phi);
  own.content.set(waiting.content.get());
  if (own.stride.place)
    own.stride.set(waiting.stride.get());
}

void LaneBuilder::giveUpIf(Value *condition, Value *mask) {
  if (condition->getType()->isVectorTy())
    condition = builder.CreateOrReduce(
        builder.CreateFreeze(mask ? builder.CreateLogicalAnd(mask, condition) : condition));
  else
    condition = builder.CreateFreeze(condition);
  BasicBlock *next = newBlock();
  builder.CreateCondBr(condition, giveUp, next,
                       MDBuilder(builder.getContext()).createUnlikelyBranchWeights());
  builder.SetInsertPoint(next);
}

void LaneBuilder::branch(Value *condition, function_ref<void()> then,
                         function_ref<void()> otherwise) {
  BasicBlock *yes = newBlock(), *no = newBlock(), *after = newBlock();
  builder.CreateCondBr(condition, yes, no);
  for (const auto &[block, write] : {std::pair(yes, then), std::pair(no, otherwise)}) {
    builder.SetInsertPoint(block);
    write();
    builder.CreateBr(after);
  }
  builder.SetInsertPoint(after);
}

/// It may run for an idle lane, or before the tests that lead to it, so it promises nothing.
Instruction *LaneBuilder::copyOf(Instruction &instruction,
                                 function_ref<Value *(Value *)> operandFor) {
  Instruction *copy = instruction.clone();
  for (Use &operand : copy->operands())
    operand.set(operandFor(operand));
  copy->dropPoisonGeneratingAnnotations();
  copy->dropUBImplyingAttrsAndMetadata();
  return builder.Insert(copy);
}

Value *LaneBuilder::computeStride(Instruction &instruction) {
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
    SmallMapVector<Value *, APInt, 4> scales;
    APInt offset(64, 0);
    address->collectOffset(address->getDataLayout(), 64, scales, offset);
    Value *stride = strideOf(address->getPointerOperand());
    for (const auto &[index, scale] : scales)
      if (!divergence.of(index).isUniform())
        stride =
            builder.CreateAdd(stride, builder.CreateMul(strideOf(index), builder.getInt(scale)));
    return stride;
  }
  if (isa<CastInst>(instruction))
    return builder.CreateSExtOrTrunc(strideOf(instruction.getOperand(0)), instruction.getType());
  if (instruction.getOpcode() == Instruction::Or) {
    Value *left = strideOf(instruction.getOperand(0));
    return builder.CreateAdd(left, strideOf(instruction.getOperand(1)));
  }
  const bool scales = instruction.getOpcode() == Instruction::Mul || instruction.isShift();
  return copyOf(instruction, [&](Value *operand) {
    return scales && divergence.of(operand).isUniform() ? firstOf(operand) : strideOf(operand);
  });
}

/// Unless the linear operand wraps, what holds at both ends holds between them.
Value *LaneBuilder::wrapsIn(Instruction &test) {
  const auto *comparison = dyn_cast<ICmpInst>(&test);
  Value *linear = test.getOperand(divergence.of(test.getOperand(0)).isUniform());
  Value *from = firstOf(linear), *to = laneOf(linear, width - 1);
  const bool isSigned =
      comparison ? comparison->isSigned() : cast<MinMaxIntrinsic>(test).isSigned();
  const CmpInst::Predicate below = isSigned ? CmpInst::ICMP_SLT : CmpInst::ICMP_ULT;
  return divergence.of(linear).stride > 0 ? builder.CreateICmp(below, to, from)
                                          : builder.CreateICmp(below, from, to);
}

void LaneBuilder::requireNoBorder(Instruction &test) {
  if (auto *choice = dyn_cast<SelectInst>(&test)) {
    Value *takesUniform = builder.getInt1(divergence.of(choice->getTrueValue()).isUniform());
    giveUpIf(builder.CreateICmpEQ(firstOf(choice->getCondition()), takesUniform));
    return;
  }
  giveUpIf(wrapsIn(test));
  Value *last = inLane(test, width - 1);
  if (isa<ICmpInst>(test)) {
    giveUpIf(builder.CreateICmpNE(firstOf(&test), last));
    return;
  }
  Value *linear = test.getOperand(divergence.of(test.getOperand(0)).isUniform());
  Value *first = firstOf(&test);
  giveUpIf(builder.CreateICmpNE(first, firstOf(linear)));
  giveUpIf(builder.CreateICmpNE(last, laneOf(linear, width - 1)));
}

Value *LaneBuilder::surelyInAllLanes(Value *condition, bool wanted) {
  if (divergence.of(condition).isUniform())
    return builder.CreateICmpEQ(firstOf(condition), builder.getInt1(wanted));
  auto *test = dyn_cast<ICmpInst>(condition);
  if (!test || !divergence.comparesCounter(*test) ||
      (test->isEquality() && (test->getPredicate() == CmpInst::ICMP_EQ) == wanted)) {
    Value *holds = vectorOf(condition);
    return builder.CreateAndReduce(builder.CreateFreeze(wanted ? holds : builder.CreateNot(holds)));
  }
  if (test->isRelational()) {
    Value *sure = builder.CreateNot(wrapsIn(*test));
    for (const unsigned lane : {0U, width - 1})
      sure = builder.CreateAnd(sure,
                               builder.CreateICmpEQ(inLane(*test, lane), builder.getInt1(wanted)));
    return builder.CreateFreeze(sure);
  }
  const bool isSecond = divergence.of(test->getOperand(0)).isUniform();
  const int64_t stride = divergence.of(test->getOperand(isSecond)).stride;
  Value *from = firstOf(test->getOperand(isSecond)), *to = firstOf(test->getOperand(!isSecond));
  Value *distance = stride > 0 ? builder.CreateSub(to, from) : builder.CreateSub(from, to);
  return builder.CreateFreeze(builder.CreateICmpUGT(
      distance, ConstantInt::get(distance->getType(), (width - 1) * std::abs(stride))));
}

Value *LaneBuilder::inLane(Instruction &instruction, unsigned lane) {
  // The same for the lanes that run it, and linear for idle ones below zero.
  if (isa<ZExtInst>(instruction) && instruction.hasNonNeg())
    return builder.CreateSExt(laneOf(instruction.getOperand(0), lane), instruction.getType());
  return copyOf(instruction, [&](Value *operand) { return laneOf(operand, lane); });
}

void LaneBuilder::computeLinear(Instruction &instruction) {
  const bool isPlain = all_of(instruction.operand_values(), [&](const Value *operand) {
    return divergence.of(operand).isUniform();
  });
  Value *first = nullptr;
  if (!isPlain && instruction.getOpcode() == Instruction::Or) {
    Value *left = firstOf(instruction.getOperand(0));
    first = builder.CreateAdd(left, firstOf(instruction.getOperand(1)));
  } else {
    first = inLane(instruction, 0);
  }
  define(&instruction, first,
         divergence.of(&instruction).kind == Spread::Strided ? computeStride(instruction)
                                                             : nullptr);
  if (divergence.testsBorder(instruction)) {
    requireNoBorder(instruction);
  } else if (!isPlain && isLinearUnlessItWraps(instruction)) {
    Value *last = inLane(instruction, width - 1);
    giveUpIf(builder.CreateICmpNE(last, laneOf(&instruction, width - 1)));
  }
}

Value *LaneBuilder::computeVector(Instruction &instruction, Value *mask) {
  Type *type = vectorType(instruction.getType());
  if (auto *call = dyn_cast<CallInst>(&instruction)) {
    const Intrinsic::ID id = call->getIntrinsicID();
    SmallVector<Value *> arguments;
    for (const auto &[index, argument] : enumerate(call->args()))
      arguments.push_back(isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr)
                              ? argument.get()
                              : vectorOf(argument));
    CallInst *wide =
        builder.CreateIntrinsic(id, {type}, arguments, isa<FPMathOperator>(call) ? call : nullptr);
    if (call->hasFnAttr(Attribute::NoBuiltin))
      wide->addFnAttr(Attribute::NoBuiltin);
    return wide;
  }
  Instruction *wide = instruction.clone();
  wide->mutateType(type);
  wide->dropUnknownNonDebugMetadata();
  for (Use &operand : wide->operands()) {
    const bool mayStayScalar =
        isa<GetElementPtrInst>(wide) || (isa<SelectInst>(wide) && operand.getOperandNo() == 0);
    operand.set(mayStayScalar && divergence.of(operand).isUniform() ? firstOf(operand)
                                                                    : vectorOf(operand));
  }
  if (mask && wide->isIntDivRem())
    wide->setOperand(1, builder.CreateSelect(mask, wide->getOperand(1), ConstantInt::get(type, 1)));
  return builder.Insert(wide);
}

Value *LaneBuilder::callLaneByLane(CallInst &call, Value *mask) {
  const auto elementOf = [&](const Slot &vector, Type *type, Value *lane) {
    return builder.CreateGEP(type, vector.place, lane);
  };
  // A vector of single bits has no addresses.
  const auto stored = [&](Type *type) { return type->isIntegerTy() ? builder.getInt64Ty() : type; };
  DenseMap<const Value *, Slot> arguments;
  for (Value *argument : call.args())
    if (!divergence.of(argument).isUniform()) {
      Type *type = vectorType(stored(argument->getType()));
      (arguments[argument] = Slot(builder, type))
          .set(builder.CreateZExtOrBitCast(vectorOf(argument), type));
    }
  const Slot results(builder, vectorType(stored(call.getType()))),
      left(builder, builder.getIntNTy(width));
  results.clear();
  left.set(builder.CreateBitCast(
      withLanes(Constant::getNullValue(vectorType(builder.getInt1Ty())), mask),
      builder.getIntNTy(width)));
  BasicBlock *next = newBlock(), *done = newBlock();
  builder.CreateBr(next);
  builder.SetInsertPoint(next);
  Value *lanes = left.get();
  Value *lane =
      builder.CreateZExt(builder.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, builder.getTrue()),
                         builder.getInt64Ty());
  Instruction *copy = copyOf(call, [&](Value *operand) {
    if (!arguments.contains(operand))
      return firstOf(operand);
    Type *type = stored(operand->getType());
    return builder.CreateTruncOrBitCast(
        builder.CreateLoad(type, elementOf(arguments.at(operand), type, lane)), operand->getType());
  });
  Value *result = builder.CreateZExtOrBitCast(copy, stored(call.getType()));
  builder.CreateStore(result, elementOf(results, result->getType(), lane));
  left.set(builder.CreateAnd(lanes, builder.CreateSub(lanes, builder.getIntN(width, 1))));
  builder.CreateCondBr(builder.CreateIsNull(left.get()), done, next);
  builder.SetInsertPoint(done);
  return builder.CreateTruncOrBitCast(results.get(), vectorType(call.getType()));
}

void LaneBuilder::compute(Instruction &instruction, Value *mask) {
  const bool isLinear = divergence.of(&instruction).isLinear();
  const auto contentOf = [&](Value *value) { return isLinear ? firstOf(value) : vectorOf(value); };
  const CallKind kind = kindOfCall(instruction);
  if (kind == CallKind::Root) {
    Value *number = contentOf(instruction.getOperand(0));
    giveUpIf(builder.CreateFCmpOLT(number, Constant::getNullValue(number->getType())), mask);
    define(&instruction, builder.CreateUnaryIntrinsic(Intrinsic::sqrt, number));
  } else if (isLinear) {
    computeLinear(instruction);
  } else if (kind == CallKind::Pure || kind == CallKind::SetsErrno) {
    define(&instruction, callLaneByLane(cast<CallInst>(instruction), mask));
  } else {
    define(&instruction, computeVector(instruction, mask));
  }
  if (kind == CallKind::SetsErrno) {
    Value *result = contentOf(&instruction);
    giveUpIf(builder.CreateFCmpUNO(result, result), mask);
  }
}

} // namespace ct
