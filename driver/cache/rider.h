// The object of a merged unit is an ordinary one, with a *rider* after its end: all that the link
// needs to merge it, so that the link needs neither sources nor records.
//
//   object | bitcode | JSON | the two lengths, 64 bits each | "clang-tune-rider1"
//
// Linkers and `ar` pass over it. A tool that rewrites the object, such as `objcopy` or `ld -r`,
// leaves it out, so it is never out of date.
#pragma once

#include "driver/cache/tuning.h"
#include "driver/project/link_inputs.h"

namespace ct {

struct Rider {
  Membership membership;
  Arguments flags; ///< See CompilerCall::backEndFlags.
  std::string bitcode;
};

llvm::Error addRider(const Path &object, const Rider &rider);

/// Nothing if the object has none, or one from another build of clang or clang-tune.
std::optional<Rider> riderOf(llvm::StringRef object);

/// Looks only at the ends of the object or of the archive's members, since every link asks.
bool holdsRider(const LinkInput &input);

} // namespace ct
