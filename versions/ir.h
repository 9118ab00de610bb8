#pragma once

#include <llvm/Config/llvm-config.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/InstructionCost.h>

namespace ct {

#if LLVM_VERSION_MAJOR >= 22

#define CT_ATAN2_INTRINSIC llvm::Intrinsic::atan2

/// The cost must be valid.
inline int64_t valueOf(const llvm::InstructionCost &cost) {
  return cost.getValue();
}

/// Gives a global a value of another type. Returns it, or what now stands in its place.
inline llvm::GlobalVariable &withInitializer(llvm::GlobalVariable &global, llvm::Constant *value) {
  global.replaceInitializer(value);
  return global;
}

#else

#define CT_ATAN2_INTRINSIC llvm::Intrinsic::num_intrinsics

inline int64_t valueOf(const llvm::InstructionCost &cost) {
  return *cost.getValue();
}

inline llvm::GlobalVariable &withInitializer(llvm::GlobalVariable &global, llvm::Constant *value) {
  auto *fresh = new llvm::GlobalVariable(*global.getParent(), value->getType(), global.isConstant(),
                                         global.getLinkage(), value, "", &global);
  fresh->copyAttributesFrom(&global);
  fresh->takeName(&global);
  global.replaceAllUsesWith(fresh);
  global.eraseFromParent();
  return *fresh;
}

#endif

} // namespace ct
