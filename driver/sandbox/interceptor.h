#pragma once

#include "driver/sandbox/file_calls.h"
#include "driver/sandbox/workload.h"

namespace ct {

/// Decides what happens at each stop of one traced command: our builds are put in place of the
/// user's, loads are noted, and each change to a file goes to a private one.
class Interceptor {
public:
  enum Purpose {
    Run,        ///< Stops as seldom as it can, and gives up at the first change to a file.
    RunWriter,  ///< Stops at every use of a path, so that the command sees its own changes.
    NoteInputs, ///< Likewise, and keeps a list of the files that are read.
    Discover,   ///< Likewise, for programs and libraries.
    Sample,
  };
  /// `streams` are the files that collect the command's stdout and stderr.
  Interceptor(const Substitutions &builds, Purpose purpose, PrivateFiles &files,
              std::vector<Path> streams);

  bool stopsAtReads() const;
  /// Whether the command would now miss a change of its own. It has to start again as a writer.
  bool hasGivenUp() const { return !stopsAtReads() && !files.names.isUnchanged(); }
  /// After an error the call must not proceed.
  llvm::Error beforeCall(Tracee &tracee);
  void afterExec(Tracee &tracee);

  bool wantsSamples() const { return purpose == Sample; }
  Samples samples;

  /// Whether it uses a port, a lock or the like that a second run could want.
  bool usesSharedThings = false;
  std::map<Path, struct stat> inputs; ///< As they were when first opened.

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
  void beforeExec(Tracee &tracee, FileCall &call, const Place &place);
  llvm::Error beforeOpen(Tracee &tracee, FileCall &call, const Place &place);
  llvm::Error beforeRead(const Tracee &tracee, FileCall &call, const Place &place);
  void beforeReadLink(FileCall &call, const Place &place);
  llvm::Error carryOut(Tracee &tracee, const SystemCall &entry, FileCall &call);
  void noteInput(const Place &place);
  void note(const Path &file, const Path &program);

  std::vector<Substitute> substitutes;
  Purpose purpose;
  PrivateFiles &files;
  std::vector<Path> streams;
  /// The path that the kernel was given for a private script -> the one that the command gave.
  std::map<std::string, std::string> scriptNames;
  std::vector<LoadedFile> found;
};

} // namespace ct
