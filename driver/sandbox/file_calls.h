#pragma once

#include "driver/sandbox/private_files.h"
#include "driver/sandbox/tracee.h"

namespace ct {

/// One stopped system call, carried out in a run's private files.
class FileCall {
public:
  FileCall(Tracee &tracee, const SystemCall &call, PrivateFiles &files)
      : tracee(tracee), call(call), files(files) {}

  int openFlags() const;
  /// What its path means. Nothing if it has none that makes sense, and then it has been answered.
  std::optional<Place> place() { return placeOf(call.path, finalLink()); }
  /// Makes the kernel see this in place of its path.
  void redirect(const Place &from, const PrivateFiles::Target &to) {
    redirect(call.path, from, to);
  }
  /// Gives a readlink its result.
  void answerWith(llvm::StringRef target);

  void remove(const Place &place);
  void rename(const Place &from);
  void link(const Place &from);
  void list(const Place &folder);
  void getFolder();
  /// For bind and connect. Returns whether another run could want the same address.
  bool useSocket();

  /// Set if the call could not be redirected, and so must not proceed.
  bool isStuck = false;

private:
  unsigned flags() const {
    return call.flags < 0 ? 0 : static_cast<unsigned>(tracee.argument(call.flags));
  }
  NameTree::FinalLink finalLink() const;
  std::optional<Place> placeOf(PathArgument where, NameTree::FinalLink finalLink);
  void redirect(PathArgument where, const Place &from, const PrivateFiles::Target &to);

  Tracee &tracee;
  const SystemCall &call;
  PrivateFiles &files;
  bool namesFolder = false, isByDescriptor = false;
};

} // namespace ct
