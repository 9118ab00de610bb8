#pragma once

#include "driver/sandbox/file_guard.h"
#include "driver/sandbox/tracee.h"
#include "driver/sandbox/workload.h"

namespace ct {

/// Decides what happens at each stop of one traced command: private files are put in place of the
/// user's, loads are noted, and the guard hears of each change to a file before it is made.
class Interceptor {
public:
  enum Purpose { Run, Discover, Sample };
  /// `streams` are the files that collect the command's stdout and stderr.
  Interceptor(const Substitutions &files, Purpose purpose, FileGuard &guard,
              std::vector<Path> streams);

  bool needsReadOnlyOpens() const;
  /// An argument for the kernel to see in place of the caller's.
  using Rewrite = std::optional<Tracee::Argument>;
  /// After an error the call must not proceed.
  llvm::Expected<Rewrite> beforeCall(Tracee &tracee);
  void afterExec(Tracee &tracee);

  /// Called every few milliseconds, from another thread.
  void whileRunning() const { guard.noteAlive(); }
  bool wantsSamples() const { return purpose == Sample; }
  Samples samples;

  /// Time that the command spent waiting for backups.
  Seconds secondsHeldUp() const { return guard.secondsCopying() - copyingAtStart; }
  const std::vector<LoadedFile> &discovered() const { return found; }
  /// The user's files whose substitutes did not take their place.
  std::vector<Path> notLoaded() const;

private:
  struct Substitute {
    Path original, replacement;
    std::optional<FileIdentity> originalIdentity, replacementIdentity;
    bool isLibrary = false;
    bool loaded = false;
    bool bypassed = false; ///< The original was opened after all.
  };
  Substitute *find(const Path &path, std::optional<FileIdentity> Substitute::*side);
  Rewrite beforeExec(Tracee &tracee, PathArgument where);
  Rewrite beforeRead(Tracee &tracee, PathArgument where);
  llvm::Expected<Rewrite> beforeOpen(Tracee &tracee, const SystemCall &call);
  void beforeReadLink(Tracee &tracee, PathArgument where);
  llvm::Error beforeChange(const Tracee &tracee, const SystemCall &call);
  void note(const Path &file, const Path &program);

  std::vector<Substitute> substitutes;
  Purpose purpose;
  FileGuard &guard;
  std::vector<Path> streams;
  Seconds copyingAtStart;
  std::vector<LoadedFile> found;
};

} // namespace ct
