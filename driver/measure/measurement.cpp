#include "driver/measure/measurement.h"

namespace ct {

llvm::StringRef nameOf(Refusal::Kind kind) {
  switch (kind) {
  case Refusal::BuildFailed:
    return "build-failed";
  case Refusal::Crashed:
    return "crashed";
  case Refusal::TooSlow:
    return "too-slow";
  case Refusal::OutOfMemory:
    return "out-of-memory";
  case Refusal::WrongOutput:
    return "wrong-output";
  case Refusal::CheckFailed:
    return "check-failed";
  case Refusal::NotLoaded:
    return "not-loaded";
  case Refusal::SlowsAWorkload:
    return "slows-a-workload";
  }
  llvm_unreachable("every kind has a name");
}

} // namespace ct
