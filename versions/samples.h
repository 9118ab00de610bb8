#pragma once

#include <llvm/Config/llvm-config.h>

#include <set>
#include <string>

namespace ct::test {

/// Choices that this release accepts, but that change none of the tests' samples.
inline std::set<std::string> choicesWithoutWitness() {
  if (LLVM_VERSION_MAJOR >= 22)
    return {};
  return {"polly.outer-parallel=on", "polly.reschedule=off", "pass.sccp=early"};
}

} // namespace ct::test
