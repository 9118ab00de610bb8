#pragma once

#include "driver/project/record.h"

namespace ct {

/// Does a compile or link as clang would, with the cached recipes that apply, and records it.
/// Nothing of ours can make it fail. Returns clang's wait status.
int compileAndRecord(const CompilerCall &call, const Arguments &words, Record &record);

} // namespace ct
