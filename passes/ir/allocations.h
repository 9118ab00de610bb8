#pragma once

#include <llvm/IR/IRBuilder.h>

#include <vector>

namespace ct {

inline constexpr uint64_t hugePageBytes = 2 << 20;

/// A call that asks the C or C++ library for memory, and may ask for half a huge page or more.
struct Allocation {
  llvm::CallBase *call;
  unsigned sizeArgument;
  bool isCounted = false; ///< The size is the product of that argument and the next.
  bool mayGrow = false;   ///< The block can be freed without its size, so a larger one will do.
  bool isResize = false;  ///< The first argument is the old block.
  bool isStored = false;  ///< The first argument points to where the block's address is put.

  llvm::Value *emitSize(llvm::IRBuilder<> &builder) const;
};

std::vector<Allocation> allocationsIn(llvm::Function &function);

/// Whether a block of this size would fill at least half of each of its huge pages.
llvm::Value *emitIsLarge(llvm::IRBuilder<> &builder, llvm::Value *size);

/// The unit's zeroed arrays that hold a whole huge page wherever they start.
std::vector<llvm::GlobalVariable *> largeArraysIn(llvm::Module &module);

} // namespace ct
