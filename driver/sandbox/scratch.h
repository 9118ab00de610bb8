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

/// Removes this user's scratch folders whose owners were killed. One that holds backups from
/// release 0.2, whose runs changed the user's files in place, is kept, and the error says what is
/// in it.
llvm::Error removeAbandonedScratch(const Path &parent = temporaryFolder());

} // namespace ct
