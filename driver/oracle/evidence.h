#pragma once

#include "driver/oracle/text_mask.h"

namespace ct {

/// Whether what is left of a text after masking could expose a wrong result, or is only labels
/// such as `run 1: <masked> s`. It takes a number or checksum that is no label and no part of a
/// date, or 256 bytes of distinct lines in which nothing is masked.
bool holdsResults(llvm::StringRef reference, const TextMask &mask);

} // namespace ct
