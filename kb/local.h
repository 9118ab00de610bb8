#pragma once

#include "kb/base.h"

namespace ct {

/// The user's own base: their confirmed tunings, and what they have merged into it.
llvm::Expected<Path> localBasePath();

/// The bundled base and the local one, as `tune` consults them.
llvm::Expected<KnowledgeBase> readAllBases();

/// Adds programs to the base in a file, which is made if need be. Returns the result.
llvm::Expected<KnowledgeBase> mergeIntoFile(const Path &path, const KnowledgeBase &added);

} // namespace ct
