#pragma once

#include "passes/recipe/cpu_levels.h"

namespace llvm {
class Function;
class Instruction;
} // namespace llvm

namespace ct {

/// Makes `original` begin by handing the call to `clone`, if the CPU has the level and the test
/// from `addShapeTest` holds. Either may be null. The CPU's answer is kept in a byte that the first
/// call fills, so that no constructor, ifunc or library is needed. With `pretendOldCpu` the byte
/// starts out as "no".
void addDispatch(llvm::Function &original, llvm::Function &clone, const CpuLevel *level,
                 llvm::Instruction *shapeTest, bool pretendOldCpu);

} // namespace ct
