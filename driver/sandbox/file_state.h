// Looking at a file, and giving it back an earlier state.

#pragma once

#include "support/files.h"

#include <sys/stat.h>

namespace ct {

/// Device and inode: the same under every name of a file.
using FileIdentity = std::pair<dev_t, ino_t>;
inline FileIdentity identityOf(const struct stat &status) {
  return {status.st_dev, status.st_ino};
}

/// For a system call's result.
std::error_code errorOf(int result);

/// A path through a symbolic link counts as absent. Otherwise a run that put a link in place of
/// its own folder would have us delete the files of the link's target.
struct stat lookAt(const Path &path);
/// What we cannot see must not be recorded as absent, or we would delete it once it shows.
bool isHidden(const Path &path);

bool sameTime(const timespec &a, const timespec &b);
bool looksUnmodified(const struct stat &a, const struct stat &b);
bool sameContent(const Path &first, const Path &second);

std::error_code restoreAttributes(const Path &path, const struct stat &wanted);
/// Keeps the inode, so that other names and open descriptors see the old content too.
std::error_code overwrite(const Path &path, const Path &source);

} // namespace ct
