#pragma once

#include <fcntl.h>
#include <linux/filter.h>
#include <vector>

namespace ct {

/// The positions of a path and of the folder descriptor that it starts from. -1: there is none.
struct PathArgument {
  int directory = -1;
  int name = -1;
};

/// An x86-64 system call at which a workload is stopped.
struct SystemCall {
  enum Kind {
    Execute,
    ReadLink,
    Open,         ///< The flags follow the path.
    OpenIndirect, ///< A pointer to the flags follows the path.
    Overwrite,    ///< Follows a final symbolic link, unlike those below.
    Create,
    Remove,
    Rename,
    Link,
  };
  unsigned number;
  Kind kind;
  PathArgument path;
  PathArgument destination;
};

/// An open with none of these flags cannot change a file.
constexpr unsigned writingFlags = O_WRONLY | O_RDWR | O_CREAT | O_TRUNC;

/// Null for a call that is not in the table.
const SystemCall *findSystemCall(unsigned long long number);

/// A seccomp program that stops at the table's calls and lets all others run at full speed.
std::vector<sock_filter> stoppingFilter(bool stopAtReadOnlyOpens);

} // namespace ct
