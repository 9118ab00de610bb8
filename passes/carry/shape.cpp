#include "passes/carry/shape.h"

#include "passes/ir/layout.h"
#include "passes/profile/values.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/LongestCommonSequence.h>

namespace ct {

using namespace llvm;

namespace {

constexpr size_t hashLetters = 2;

bool showsInShape(const Instruction &instruction) {
  return !isa<LoadInst, GetElementPtrInst, CastInst, AllocaInst, PHINode, IntrinsicInst>(
      instruction);
}

/// Only the end counts, since that is what decides, and it stays when a new branch splits a block.
std::string lettersOf(const BasicBlock &block) {
  constexpr StringRef alphabet = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
  std::string text;
  size_t left = 6;
  for (const Instruction &instruction : make_filter_range(reverse(block), showsInShape)) {
    text += instruction.getOpcodeName();
    if (const auto *comparison = dyn_cast<CmpInst>(&instruction))
      text +=
          CmpInst::getPredicateName(ICmpInst::isIntPredicate(comparison->getPredicate())
                                        ? ICmpInst::getUnsignedPredicate(comparison->getPredicate())
                                        : comparison->getPredicate());
    if (const auto *call = dyn_cast<CallBase>(&instruction); call && call->getCalledFunction())
      text += call->getCalledFunction()->getName();
    if (--left == 0)
      break;
  }
  const uint64_t hash = xxh3_64bits(text);
  return {alphabet[hash % alphabet.size()], alphabet[hash / alphabet.size() % alphabet.size()]};
}

using NumberedBlocks = std::vector<std::pair<size_t, StringRef>>;

NumberedBlocks numbered(const Shape &shape) {
  NumberedBlocks blocks;
  for (const auto &[index, block] : enumerate(shape.blocks))
    blocks.emplace_back(index, block);
  return blocks;
}

/// Where as many blocks came as went, each was edited in place.
void pairGaps(const Shape &before, const Shape &now, BlockPairs &pairs) {
  size_t oldStart = 0, start = 0;
  for (size_t end = 0; end <= pairs.size(); ++end) {
    if (end < pairs.size() && !pairs[end])
      continue;
    const size_t oldEnd = end < pairs.size() ? pairs[end].value_or(0) : before.blocks.size();
    for (size_t step = 0; oldEnd - oldStart == end - start && start + step < end; ++step)
      if (before.blocks[oldStart + step].drop_back(hashLetters) ==
          now.blocks[start + step].drop_back(hashLetters))
        pairs[start + step] = oldStart + step;
    oldStart = oldEnd + 1;
    start = end + 1;
  }
}

} // namespace

std::string shapeOf(Function &function) {
  const LoopInfo loops{DominatorTree(function)};
  DenseMap<const BasicBlock *, std::string> marks;
  for (const Instruction *decision : CounterLayout(function).decisions)
    marks[decision->getParent()] += '?';
  for (const CallBase *site : valueSites(function))
    marks[site->getParent()] += '!';
  std::string text;
  for (const BasicBlock &block : function)
    text += (loops.isLoopHeader(&block) ? "@" : "") + marks.lookup(&block) + lettersOf(block);
  return text;
}

Shape::Shape(StringRef text) {
  while (text.ltrim("@?!").size() >= hashLetters) {
    blocks.push_back(text.take_front(text.find_first_not_of("@?!") + hashLetters));
    text = text.drop_front(blocks.back().size());
  }
  sortedBlocks = blocks;
  std::ranges::sort(sortedBlocks);
}

double Shape::likeness(const Shape &other) const {
  std::vector<StringRef> common;
  std::ranges::set_intersection(sortedBlocks, other.sortedBlocks, std::back_inserter(common));
  return static_cast<double>(common.size()) / std::max({blocks.size(), other.blocks.size(), 1uz});
}

std::vector<size_t> Shape::offsetsOf(char mark) const {
  std::vector<size_t> offsets = {0};
  for (const StringRef block : blocks)
    offsets.push_back(offsets.back() + block.drop_back(hashLetters).count(mark));
  return offsets;
}

BlockPairs pairBlocks(const Shape &before, const Shape &now) {
  // The diff keeps four bytes for each block, twice, for each difference.
  constexpr double mostBlocksTimesDifferences = 3e7;
  const double blocks = before.blocks.size() + now.blocks.size();
  BlockPairs pairs(now.blocks.size());
  if (blocks * blocks * (1 - before.likeness(now)) < mostBlocksTimesDifferences)
    longestCommonSequence<size_t, StringRef, NumberedBlocks>(
        numbered(before), numbered(now), std::equal_to<StringRef>(),
        [&](size_t old, size_t block) { pairs[block] = old; });
  pairGaps(before, now, pairs);
  return pairs;
}

std::optional<size_t> followMark(char mark, size_t number, const Shape &before, const Shape &now,
                                 const BlockPairs &pairs) {
  const std::vector<size_t> offsets = before.offsetsOf(mark);
  const size_t old = std::ranges::upper_bound(offsets, number) - offsets.begin() - 1;
  const auto block = std::ranges::find(pairs, std::optional(old));
  if (block == pairs.end())
    return std::nullopt;
  return now.offsetsOf(mark)[block - pairs.begin()] + number - offsets[old];
}

} // namespace ct
