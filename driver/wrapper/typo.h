#pragma once

#include "support/process.h"

namespace ct {

/// The command that the first word was probably meant to be. Empty if it could be anything that
/// clang takes, so that only a call that must fail gets a word from us.
std::string mistypedCommand(const Arguments &words);

} // namespace ct
