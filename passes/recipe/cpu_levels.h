#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>

namespace ct {

/// An x86 extension and the bit of `cpuid` that reports it.
struct CpuFeature {
  enum Register { Eax, Ebx, Ecx, Edx };

  const char *name; ///< As LLVM spells it.
  uint32_t leaf;
  Register answer;
  unsigned bit;
};

/// What a value of the `clone` entry lets the compiler use, and so what a CPU is asked for.
struct CpuLevel {
  llvm::StringRef name;
  llvm::ArrayRef<CpuFeature> features; ///< With all that LLVM takes them to imply.
  uint32_t savedState; ///< The bits of XCR0 by which the system promises to save the registers.
  llvm::StringRef vectorBits;
};

/// Without it, `xgetbv` faults.
inline constexpr CpuFeature osxsave = {"osxsave", 1, CpuFeature::Ecx, 27};

/// Null if there is none of that name.
const CpuLevel *findCpuLevel(llvm::StringRef name);

bool thisCpuHas(const CpuLevel &level);

} // namespace ct
