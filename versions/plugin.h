#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Transforms/Utils/LoopPeel.h>

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include <map>

namespace ct {

/// What GEPOperator::collectOffset fills.
using OffsetTerms = std::conditional_t<LLVM_VERSION_MAJOR >= 22,
                                       llvm::SmallMapVector<llvm::Value *, llvm::APInt, 4>,
                                       llvm::MapVector<llvm::Value *, llvm::APInt>>;

inline void peelFirst(llvm::Loop *loop, unsigned count, llvm::LoopInfo *loops,
                      llvm::ScalarEvolution *evolution, llvm::DominatorTree &dominators,
                      llvm::AssumptionCache *assumptions) {
  llvm::ValueToValueMapTy map;
#if LLVM_VERSION_MAJOR >= 22
  llvm::peelLoop(loop, count, false, loops, evolution, dominators, assumptions, true, map);
#else
  llvm::peelLoop(loop, count, loops, evolution, dominators, assumptions, true, map);
#endif
}

/// The catalogue has the options of the newest release.
inline std::map<std::string, std::string>
asThisReleaseSpells(std::map<std::string, std::string> options) {
#if LLVM_VERSION_MAJOR < 22
  // Loops are then swapped only where LLVM expects a gain.
  options.erase("loop-interchange-profitabilities");
  if (const auto direction = options.extract("misched-prera-direction"))
    options.insert(direction.mapped() == "topdown" ? std::pair("misched-topdown", "true")
                                                   : std::pair("misched-bottomup", "false"));
#endif
  return options;
}

} // namespace ct
