#pragma once

#include "study/live.h"

namespace ct {

/// Builds the program with this many random recipes that give distinct code, and compares each
/// one's output with the baseline's on `other`, an input that it was not profiled on. Tells the
/// counts, and each wrong recipe reduced to the choices that make it so.
llvm::Expected<std::string> findMiscompiles(Live &live, const Workload &other, size_t count,
                                            uint64_t seed);

} // namespace ct
