#pragma once

#include "driver/sandbox/private_files.h"

namespace ct {

/// One command's stand-ins for the descriptors above 2 that we were started with, and would pass
/// on. Each starts where the original stands, and none reaches the user's file.
class InheritedDescriptors {
public:
  /// Call it while no other thread has a file open.
  static std::vector<int> numbers();
  /// Copies go to `folder`.
  static llvm::Expected<InheritedDescriptors> open(const std::vector<int> &numbers,
                                                   const Path &folder);
  InheritedDescriptors(InheritedDescriptors &&) = default;
  ~InheritedDescriptors();

  /// Fails if the command read from a pipe, which only one run could.
  llvm::Error requireNoPipeWasRead() const;
  std::vector<FileChange> changes() const;

  /// The command's number for each -> ours.
  std::map<int, int> standIns;

private:
  InheritedDescriptors() = default;
  llvm::Error addFile(int number, int flags, const Path &folder);
  void addPipe(int number);

  std::vector<int> pipes;
  std::vector<std::pair<FileChange, struct stat>> copies;
};

} // namespace ct
