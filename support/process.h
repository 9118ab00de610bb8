#pragma once

#include "support/files.h"
#include "support/time.h"

#include <functional>
#include <map>
#include <sys/types.h>
#include <vector>

namespace ct {

using Arguments = std::vector<std::string>;
/// Changes to our own environment. An empty value removes the variable.
using Environment = std::map<std::string, std::string>;

struct Command {
  Arguments arguments; ///< The first is looked up in PATH.
  Path directory;      ///< Empty: ours.
  Environment environment;
  Path input, output, errors; ///< Files for the standard streams. Empty: ours.
};

/// The null-terminated list that exec takes.
std::vector<char *> pointersTo(const Arguments &strings);

/// Starts a child that dies with the calling thread. `inChild` runs just before exec and must be
/// async-signal-safe. If exec fails, the child says why on its stderr and exits with 127.
llvm::Expected<pid_t> spawn(const Command &command, const std::function<void()> &inChild = {});

struct Limits {
  Seconds seconds = 600s;
  uint64_t memoryBytes = uint64_t{8} << 30;
  bool ignoresInterrupts = false;
};

struct Completion {
  enum Kind { Exited, Signalled, TimedOut, Interrupted } kind = Exited;
  int code = 0;       ///< The exit status or the signal.
  std::string output; ///< Both streams, unless the command redirects them.

  bool succeeded() const { return kind == Exited && code == 0; }
  /// How it ended and its first error line, for a message.
  std::string describe() const;
};

/// Runs a compiler or a like tool in a process group of its own, which is killed at a limit or an
/// interrupt. Safe to call from several threads.
llvm::Expected<Completion> runTool(Command command, const Limits &limits = {});

/// A file in memory that child processes can open by path. It needs no writable folder.
class MemoryFile {
public:
  static llvm::Expected<MemoryFile> create(llvm::StringRef content = "");
  MemoryFile(MemoryFile &&other) noexcept;
  ~MemoryFile();

  Path path() const;

private:
  explicit MemoryFile(int descriptor) : descriptor(descriptor) {}
  int descriptor;
};

} // namespace ct
