#include "passes/recipe/cpu_levels.h"

#include <llvm/ADT/STLExtras.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace ct {
namespace {

using enum CpuFeature::Register;

constexpr CpuFeature features[] = {
    {"sse3", 1, Ecx, 0},           {"ssse3", 1, Ecx, 9},
    {"fma", 1, Ecx, 12},           {"sse4.1", 1, Ecx, 19},
    {"sse4.2", 1, Ecx, 20},        {"movbe", 1, Ecx, 22},
    {"popcnt", 1, Ecx, 23},        {"avx", 1, Ecx, 28},
    {"f16c", 1, Ecx, 29},          {"bmi", 7, Ebx, 3},
    {"avx2", 7, Ebx, 5},           {"bmi2", 7, Ebx, 8},
    {"lzcnt", 0x80000001, Ecx, 5}, {"avx512f", 7, Ebx, 16},
    {"avx512dq", 7, Ebx, 17},      {"avx512cd", 7, Ebx, 28},
    {"avx512bw", 7, Ebx, 30},      {"avx512vl", 7, Ebx, 31},
};
constexpr size_t avx512Features = 5;

constexpr CpuLevel levels[] = {
    {"avx2", {features, std::size(features) - avx512Features}, 0x06, "256"},
    {"avx512", features, 0xe6, "512"},
};

} // namespace

const CpuLevel *findCpuLevel(llvm::StringRef name) {
  for (const CpuLevel &level : levels)
    if (level.name == name)
      return &level;
  return nullptr;
}

bool thisCpuHas([[maybe_unused]] const CpuLevel &level) {
#ifdef __x86_64__
  auto reported = [](const CpuFeature &feature) {
    unsigned answers[4] = {};
    __get_cpuid_count(feature.leaf, 0, &answers[Eax], &answers[Ebx], &answers[Ecx], &answers[Edx]);
    return (answers[feature.answer] >> feature.bit & 1) != 0;
  };
  if (!reported(osxsave) || !llvm::all_of(level.features, reported))
    return false;
  uint32_t saved = 0;
  asm volatile("xgetbv" : "=a"(saved) : "c"(0) : "edx");
  return (saved & level.savedState) == level.savedState;
#else
  return false;
#endif
}

} // namespace ct
