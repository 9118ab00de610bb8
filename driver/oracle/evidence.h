#pragma once

#include "driver/oracle/text_mask.h"
#include "support/process.h"

namespace ct {

// A banner, a table's header, a setting or a word of the command is never evidence.

/// Whether the text says anything else.
bool saysAnything(llvm::StringRef text, const Arguments &command);

/// Whether what is left of a text after masking could expose a wrong result, or is only labels
/// such as `run 1: <masked> s`. It takes a number or checksum that is no label and no part of a
/// date, or 256 bytes of distinct lines in which nothing is masked.
bool holdsResults(llvm::StringRef reference, const TextMask &mask, const Arguments &command);

} // namespace ct
