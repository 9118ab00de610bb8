#pragma once

#include "support/files.h"

namespace ct {

/// Whether this is a 64-bit ELF shared library. A position-independent program is not one.
bool isSharedObject(const Path &path);

} // namespace ct
