// A function's *shape* is a few letters for each of its blocks, in the front end's order:
//
//   k3 @?Zq ?x1 ?!7b 0c     (the spaces are not stored)
//
// Two letters hash the block's last few operations, without their constants, types or addresses.
// Before them, `@` marks the head of a loop, `?` each decision and `!` each value site. So an edit
// changes the shape only where it changes the flow, and a diff of two shapes pairs their blocks.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <vector>

namespace llvm {
class Function;
}

namespace ct {

/// For a function fresh from the front end.
std::string shapeOf(llvm::Function &function);

/// A shape taken apart. It refers to the text.
struct Shape {
  explicit Shape(llvm::StringRef text);

  /// The share of the larger one's blocks that the other has too, in any order.
  double likeness(const Shape &other) const;
  /// For each block, how many of this mark come before it; and last, how many there are.
  std::vector<size_t> offsetsOf(char mark) const;

  std::vector<llvm::StringRef> blocks, sortedBlocks;
};

/// For each block of `now`, the block of `before` that it was. Paired blocks have the same marks.
using BlockPairs = std::vector<std::optional<size_t>>;
BlockPairs pairBlocks(const Shape &before, const Shape &now);

/// The number that a mark of `before` has now, if its block is still there.
std::optional<size_t> followMark(char mark, size_t number, const Shape &before, const Shape &now,
                                 const BlockPairs &pairs);

} // namespace ct
