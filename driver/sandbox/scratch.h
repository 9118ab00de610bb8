#pragma once

#include "support/files.h"

namespace ct {

/// The private folder of one tuning, locked while its owner lives.
class Scratch {
public:
  static llvm::Expected<Scratch> create(const Path &parent = temporaryFolder());
  Scratch(Scratch &&other) noexcept;
  ~Scratch();

  const Path &path() const { return folder.path(); }

private:
  Scratch(TemporaryDirectory folder, int lock) : folder(std::move(folder)), lock(lock) {}
  TemporaryDirectory folder;
  int lock;
};

/// Removes this user's scratch folders whose owners were killed, after putting back the files that
/// their last runs changed. The error tells of those that could not be.
llvm::Error recoverAfterKill(const Path &parent = temporaryFolder());

} // namespace ct
