// `profiles/NAME.jsonl` has the generated half of the tunings in `units/NAME.json`: all that an
// edit of the code changes. Each line is a JSON array that stands by itself, so that git can merge
// two versions by taking the lines of both. Of two lines on one thing, the last counts.
//
//   ["format",2]
//   ["unit",SOURCE,VARIANT]     the lines up to the next are on this tuning
//   ["code",{...}]              what was verified, with a seal over the functions' lines
//   ["file",NAME,HASH]          a dependency
//   ["function",NAME,{...}]     its outline, and its counts if it ran
//   ["explain",{...}]           for the unit by itself; "explain-merged" likewise
#pragma once

#include "driver/cache/tuning.h"
#include "support/files.h"

namespace ct {

std::string formatProfiles(const std::vector<Tuning> &tunings);

/// A tuning whose lines were changed or are missing gets no digest, and so can only carry over.
llvm::Error addProfiles(std::vector<Tuning> &tunings, llvm::StringRef text, const Path &file);

} // namespace ct
