// Ccache hashes our binary, the flags and the preprocessed source. A recipe is in none of them, and
// neither is clang, so it would serve an object from before a tuning or an upgrade for ever.
//
// So when ccache has us preprocess, we add a line marker whose path holds a hash of both. No such
// file can exist, which also turns off ccache's direct mode, where it would not call us at all.
#pragma once

#include "support/process.h"

namespace ct {

/// Whether ccache is asking for the text that it will hash. It hands a user's own -E on by exec.
bool isCcachePreprocessing(const Arguments &words);

/// Returns clang's wait status.
int preprocessForCcache(const Arguments &words, bool cxx);

} // namespace ct
