#pragma once

#include "passes/transforms/lanes/divergence.h"

#include <llvm/IR/IRBuilder.h>

#include <map>

namespace ct {

/// A variable on the stack, which SROA later puts into registers.
class Slot {
public:
  Slot() = default;
  Slot(llvm::IRBuilder<> &builder, llvm::Type *type);

  llvm::Value *get() const { return builder->CreateLoad(place->getAllocatedType(), place); }
  void set(llvm::Value *value) const { builder->CreateStore(value, place); }
  void clear() const { set(llvm::Constant::getNullValue(place->getAllocatedType())); }
  /// So that no register has to hold the old value.
  void forget() const { set(llvm::PoisonValue::get(place->getAllocatedType())); }

  llvm::AllocaInst *place = nullptr;

private:
  llvm::IRBuilder<> *builder = nullptr;
};

/// Writes the code that computes a loop's values for all lanes. A linear value is kept as that of
/// the first lane, even if that lane is idle, and a stride.
class LaneBuilder {
public:
  LaneBuilder(llvm::IRBuilder<> &builder, const llvm::Loop &loop, const Divergence &divergence,
              unsigned width, llvm::BasicBlock *giveUp)
      : builder(builder), divergence(divergence), width(width), loop(loop), giveUp(giveUp) {}

  /// `mask` has the lanes that run it, of which there is at least one; null stands for all.
  /// It is no load, store, phi or branch.
  void compute(llvm::Instruction &instruction, llvm::Value *mask);

  llvm::Value *firstOf(llvm::Value *linear);
  llvm::Value *strideOf(llvm::Value *linear);
  llvm::Value *laneOf(llvm::Value *value, unsigned lane);
  llvm::Value *vectorOf(llvm::Value *value);
  /// The vector of a varying value, or else the first lane; and the stride if it is `Strided`.
  void define(const llvm::Value *value, llvm::Value *content, llvm::Value *stride = nullptr);
  void forget(const llvm::Value *value) { slotsOf(value).forget(); }

  /// A phi's value waits apart until its block begins, since another phi may read the old one.
  void handOver(llvm::PHINode &phi, llvm::Value *incoming, llvm::Value *mask);
  void receive(const llvm::PHINode &phi);
  void forgetIncoming(const llvm::PHINode &phi) { slotsOf(&phi, /*incoming=*/true).forget(); }

  /// A cheap test that holds only if the condition has this value in all lanes.
  llvm::Value *surelyInAllLanes(llvm::Value *condition, bool wanted);
  /// Leaves the strip if the condition holds, for any of the mask's lanes if it is a vector.
  void giveUpIf(llvm::Value *condition, llvm::Value *mask = nullptr);
  /// Runs what `then` writes if the condition holds, and else what `otherwise` does.
  void branch(
      llvm::Value *condition, llvm::function_ref<void()> then,
      llvm::function_ref<void()> otherwise = [] {});
  llvm::BasicBlock *newBlock(const llvm::Twine &name = "lanes");
  llvm::VectorType *vectorType(llvm::Type *element) const {
    return llvm::FixedVectorType::get(element, width);
  }
  /// The lanes of both masks.
  llvm::Value *withLanes(llvm::Value *lanes, llvm::Value *mask) {
    return mask ? builder.CreateOr(lanes, mask) : llvm::Constant::getAllOnesValue(lanes->getType());
  }
  /// `first` moved on by `amount`, an integer of its width.
  llvm::Value *advanced(llvm::Value *first, llvm::Value *amount);

  llvm::IRBuilder<> &builder;
  const Divergence &divergence;
  const unsigned width;

private:
  struct Slots {
    Slot content, stride;

    void forget() const;
  };
  Slots slotsOf(const llvm::Value *value, bool incoming = false);
  llvm::Type *strideType(const llvm::Value *linear) const;
  llvm::Instruction *copyOf(llvm::Instruction &instruction,
                            llvm::function_ref<llvm::Value *(llvm::Value *)> operandFor);
  llvm::Value *computeStride(llvm::Instruction &instruction);
  void computeLinear(llvm::Instruction &instruction);
  llvm::Value *inLane(llvm::Instruction &instruction, unsigned lane);
  llvm::Value *wrapsIn(llvm::Instruction &test);
  void requireNoBorder(llvm::Instruction &test);
  llvm::Value *callLaneByLane(llvm::CallInst &call, llvm::Value *mask);
  llvm::Value *computeVector(llvm::Instruction &instruction, llvm::Value *mask);

  const llvm::Loop &loop;
  llvm::BasicBlock *giveUp;
  std::map<std::pair<const llvm::Value *, bool>, Slots> slots;
};

} // namespace ct
