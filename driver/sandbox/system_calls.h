#pragma once

#include <fcntl.h>
#include <linux/filter.h>
#include <vector>

namespace ct {

/// The positions of a path and of the descriptor that it starts from. -1: there is none.
struct PathArgument {
  int directory = -1;
  int name = -1;
};

/// An x86-64 system call at which a workload is stopped.
struct SystemCall {
  enum Kind {
    // These only matter once a run has changed something.
    Look,
    List,
    GetFolder,
    // These always do.
    Execute,
    ReadLink,
    Open, ///< The flags follow the path.
    Overwrite,
    Truncate,
    Alter,
    Create,
    Remove,
    RemoveFolder,
    Rename,
    Link,
    Bind,
    Connect,
    Lock,
    Share,     ///< Makes or finds something that all processes see, and that is no file.
    Forbidden, ///< Could change files in a way that we cannot follow.
  };
  static constexpr int noFlags = -1, neverFollows = -2;

  unsigned number;
  Kind kind;
  PathArgument path;
  /// The position of the `AT_` or `RENAME_` flags, or one of the two above.
  int flags = noFlags;
  PathArgument destination;
  /// For a call on a descriptor: the one that takes a path in its place.
  unsigned byPath = 0;
};

/// An open with none of these flags cannot change a file.
constexpr unsigned writingFlags = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;

/// Null for a call that is not in the table.
const SystemCall *findSystemCall(unsigned long long number);

/// A seccomp program that stops at the table's calls, and at every call of 32-bit code. The rest
/// run at full speed, except those that would get round us: they seem not to exist.
std::vector<sock_filter> stoppingFilter(bool stopsAtReads);

} // namespace ct
