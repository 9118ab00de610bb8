#include "passes/transforms/lanes/divergence.h"

#include <llvm/Analysis/LoopIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include <numeric>

namespace ct {

using namespace llvm;

namespace {

constexpr Spread varyingSpread{Spread::Varying}, stridedSpread{Spread::Strided};

Spread joined(Spread one, Spread other) {
  if (one.kind == Spread::Unset || other.kind == Spread::Unset || one == other)
    return one.kind == Spread::Unset ? other : one;
  return {std::max({one.kind, other.kind, Spread::Strided})};
}

Spread scaled(Spread spread, uint64_t factor) {
  spread.stride = static_cast<int64_t>(spread.stride * factor);
  return spread;
}

Spread summed(Spread one, Spread other) {
  if (one.kind != Spread::Fixed || other.kind != Spread::Fixed)
    return {std::max(one.kind, other.kind)};
  return {Spread::Fixed, static_cast<int64_t>(static_cast<uint64_t>(one.stride) + other.stride)};
}

/// Triangular loops would never be away from their border.
bool decidesLoopExit(const Value &condition, const LoopInfo &loops) {
  return any_of(condition.users(), [&](const User *user) {
    const BasicBlock *block = cast<Instruction>(user)->getParent();
    if (isa<BranchInst>(user))
      return loops.getLoopFor(block) && loops.getLoopFor(block)->isLoopExiting(block);
    return user->getType()->isIntegerTy(1) && !isa<PHINode>(user) && decidesLoopExit(*user, loops);
  });
}

} // namespace

/// The result has room to spare, so a wrap shows in the difference of the first and last lanes.
bool isLinearUnlessItWraps(const Instruction &instruction) {
  using namespace PatternMatch;
  constexpr unsigned spareBits = 8;
  const unsigned bits = instruction.getType()->getScalarSizeInBits();
  if (isa<SExtInst, ZExtInst>(instruction)) {
    const unsigned from = instruction.getOperand(0)->getType()->getScalarSizeInBits();
    return from >= spareBits && from + spareBits <= bits;
  }
  return bits == 64 && (match(&instruction, m_And(m_Value(), m_SpecificInt(UINT32_MAX))) ||
                        match(&instruction, m_Shr(m_Value(), m_SpecificInt(32))));
}

Divergence::Divergence(Loop &loop, LoopInfo &loops, const Inductions &inductions,
                       bool awayFromBorders)
    : loop(loop), loops(loops), awayFromBorders(awayFromBorders) {
  LoopBlocksRPO order(&loop);
  order.perform(&loops);
  blocks.assign(order.begin(), order.end());
  for (const auto &[number, block] : enumerate(blocks)) {
    numbers[block] = number;
    for (const Instruction &instruction : *block)
      spreads[&instruction] = {Spread::Unset};
  }
  for (const PHINode &phi : loop.getHeader()->phis())
    spreads[&phi] = inductions.contains(&phi) ? inductions.lookup(&phi) : varyingSpread;
  findPostDominators();
  while (updateSpreads())
    continue;
  findPartialBlocks();
}

Spread Divergence::of(const Value *value) const {
  return spreads.lookup(value);
}

void Divergence::findPostDominators() {
  postDominators.assign(blocks.size(), BitVector(blocks.size(), true));
  for (bool changed = true; std::exchange(changed, false);)
    for (const BasicBlock *block : reverse(blocks)) {
      BitVector all(blocks.size(), block != loop.getLoopLatch());
      if (block != loop.getLoopLatch())
        for (const BasicBlock *successor : successors(block))
          all &= postDominators[numbers.at(successor)];
      all.set(numbers.at(block));
      changed |= std::exchange(postDominators[numbers.at(block)], all) != all;
    }
}

bool Divergence::leadsTo(const BasicBlock *earlier, const BasicBlock *later) const {
  return postDominators[numbers.at(earlier)].test(numbers.at(later));
}

BasicBlock *Divergence::postDominatorOf(const BasicBlock *block) const {
  const BitVector &all = postDominators[numbers.at(block)];
  for (const unsigned number : all.set_bits())
    if (postDominators[number].count() + 1 == all.count())
      return blocks[number];
  return loop.getLoopLatch();
}

std::vector<BasicBlock *> Divergence::between(const BasicBlock *from, const BasicBlock *to) const {
  DenseSet<const BasicBlock *> reached;
  for (std::vector<const BasicBlock *> work = {from}; !work.empty();) {
    const BasicBlock *block = work.back();
    work.pop_back();
    for (const BasicBlock *successor : successors(block))
      if (successor != to && reached.insert(successor).second)
        work.push_back(successor);
  }
  std::vector<BasicBlock *> found = blocks;
  std::erase_if(found, [&](const BasicBlock *block) { return !reached.contains(block); });
  return found;
}

bool Divergence::branchVaries(const BasicBlock *block) const {
  const auto &branch = *cast<BranchInst>(block->getTerminator());
  return block != loop.getLoopLatch() && branch.isConditional() &&
         of(branch.getCondition()).kind == Spread::Varying;
}

bool Divergence::raise(const Value *value, Spread spread) {
  if (const unsigned bits = value->getType()->getScalarSizeInBits();
      value->getType()->isIntegerTy())
    spread = bits == 1 && !spread.isUniform() && spread.kind != Spread::Unset
                 ? varyingSpread
                 : Spread{spread.kind, SignExtend64(spread.stride, bits)};
  Spread &known = spreads[value];
  const Spread before = std::exchange(known, joined(known, spread));
  return known != before;
}

/// Lanes that parted bring different values to where they meet, and leave a loop at different
/// times. Those in a loop are always in the same iteration of it.
bool Divergence::varyPhisAfter(const BasicBlock *block) {
  std::vector<BasicBlock *> reached = between(block, postDominatorOf(block));
  reached.push_back(postDominatorOf(block));
  bool changed = false;
  for (const BasicBlock *later : reached)
    if (const BasicBlock *only = later->getSinglePredecessor();
        !loops.isLoopHeader(later) && (!only || loops.getLoopFor(only)->contains(block)))
      for (const PHINode &phi : later->phis())
        changed |= raise(&phi, varyingSpread);
  return changed;
}

bool Divergence::updateSpreads() {
  bool changed = false;
  for (const BasicBlock *block : blocks) {
    for (const Instruction &instruction : *block)
      if (block != loop.getHeader() || !isa<PHINode>(instruction))
        changed |= raise(&instruction, spreadOf(instruction));
    if (branchVaries(block))
      changed |= varyPhisAfter(block);
  }
  return changed;
}

bool Divergence::comparesCounter(const Instruction &test) const {
  constexpr int64_t mostStride = 256;
  const Spread left = of(test.getOperand(0)), right = of(test.getOperand(1));
  const Spread both = summed(left, right);
  return test.getOperand(0)->getType()->getScalarSizeInBits() >= 32 &&
         left.isUniform() != right.isUniform() && both.kind == Spread::Fixed &&
         both.stride >= -mostStride && both.stride <= mostStride;
}

bool Divergence::testsBorder(const Instruction &instruction) const {
  const auto *comparison = dyn_cast<ICmpInst>(&instruction);
  if (const auto *choice = dyn_cast<SelectInst>(&instruction)) {
    const auto *condition = dyn_cast<ICmpInst>(choice->getCondition());
    const Spread one = of(choice->getTrueValue()), other = of(choice->getFalseValue());
    return condition && testsBorder(*condition) && one.isUniform() != other.isUniform() &&
           summed(one, other).kind == Spread::Fixed;
  }
  return awayFromBorders &&
         (isa<MinMaxIntrinsic>(instruction) ||
          (comparison && comparison->isRelational() && !decidesLoopExit(instruction, loops))) &&
         comparesCounter(instruction);
}

Spread Divergence::spreadOfAddress(const GetElementPtrInst &address) const {
  SmallMapVector<Value *, APInt, 4> scales;
  APInt offset(64, 0);
  if (any_of(address.indices(),
             [&](const Value *index) {
               return !of(index).isUniform() && !index->getType()->isIntegerTy(64);
             }) ||
      !address.collectOffset(address.getDataLayout(), 64, scales, offset))
    return varyingSpread;
  Spread spread = of(address.getPointerOperand());
  for (const auto &[index, scale] : scales)
    spread = summed(spread, scaled(of(index), scale.getZExtValue()));
  return spread;
}

Spread Divergence::spreadOf(const Instruction &instruction) const {
  const auto operands =
      map_range(instruction.operand_values(), [&](const Value *operand) { return of(operand); });
  if (isa<PHINode>(instruction))
    return std::accumulate(operands.begin(), operands.end(), Spread{Spread::Unset}, joined);
  if (all_of(operands, std::mem_fn(&Spread::isUniform)))
    return {};
  if (!all_of(operands, std::mem_fn(&Spread::isLinear)))
    return varyingSpread;
  const Spread left = of(instruction.getOperand(0));
  const Value *second = instruction.getOperand(instruction.getNumOperands() > 1);
  const Spread right = of(second);
  const auto *constant = dyn_cast<ConstantInt>(second);
  if (testsBorder(instruction) && isa<SelectInst>(instruction))
    return summed(right, of(instruction.getOperand(2)));
  if (testsBorder(instruction))
    return isa<ICmpInst>(instruction) ? Spread() : summed(left, right);
  if (isLinearUnlessItWraps(instruction)) {
    if (isa<CastInst>(instruction))
      return left;
    // These two take one half of the 64 bits.
    const int64_t stride = instruction.isShift() ? left.stride >> 32 : left.stride;
    const bool fits = left.kind == Spread::Fixed && isInt<32>(stride) &&
                      (!instruction.isShift() || Lo_32(left.stride) == 0);
    return fits ? Spread{Spread::Fixed, stride} : varyingSpread;
  }
  switch (instruction.getOpcode()) {
  case Instruction::Or:
    return cast<PossiblyDisjointInst>(instruction).isDisjoint() ? summed(left, right)
                                                                : varyingSpread;
  case Instruction::Add:
    return summed(left, right);
  case Instruction::Sub:
    return summed(left, scaled(right, -1));
  case Instruction::Mul:
    return constant                                ? scaled(left, constant->getSExtValue())
           : left.isUniform() || right.isUniform() ? stridedSpread
                                                   : varyingSpread;
  case Instruction::Shl:
    return constant && constant->getValue().ult(constant->getBitWidth())
               ? scaled(left, uint64_t{1} << constant->getZExtValue())
               : varyingSpread;
  case Instruction::Trunc:
    return left;
  case Instruction::GetElementPtr:
    return spreadOfAddress(cast<GetElementPtrInst>(instruction));
  default:
    return varyingSpread;
  }
}

bool Divergence::splits(const BasicBlock *block) const {
  return branchVaries(block) ||
         any_of(successors(block), [&](const BasicBlock *next) { return isPartial(next); });
}

BasicBlock *Divergence::meetingAfter(const BasicBlock *block) const {
  BasicBlock *meeting = postDominatorOf(block);
  while (isPartial(meeting))
    meeting = postDominatorOf(meeting);
  return meeting;
}

void Divergence::findPartialBlocks() {
  for (size_t before = SIZE_MAX; std::exchange(before, partial.size()) != partial.size();)
    for (const BasicBlock *block : blocks) {
      if (splits(block))
        partial.insert_range(between(block, meetingAfter(block)));
      if (isPartial(block) && loops.isLoopHeader(block))
        partial.insert_range(loops.getLoopFor(block)->blocks());
    }
}

} // namespace ct
