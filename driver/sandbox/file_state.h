#pragma once

#include "support/files.h"
#include "support/time.h"

#include <sys/stat.h>

namespace ct {

/// Device and inode: the same under every name of a file.
using FileIdentity = std::pair<dev_t, ino_t>;
inline FileIdentity identityOf(const struct stat &status) {
  return {status.st_dev, status.st_ino};
}

/// Of a link, not its target. The mode is 0 if there is nothing to see, and errno then says why.
struct stat lookAt(const Path &path);
/// Empty for anything but a symbolic link.
std::string targetOf(const Path &link);

bool looksUnmodified(const struct stat &a, const struct stat &b);

/// Makes `to`, which must be new, like `from` in kind, mode and times. A file gets the first
/// `bytes` of the content, with its holes; a folder stays empty. An interrupt or the deadline ends
/// it.
llvm::Error copyEntry(const Path &from, const Path &to, off_t bytes, Deadline deadline = never);

} // namespace ct
