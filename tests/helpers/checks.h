#pragma once

#include "support/files.h"

#include <doctest/doctest.h>

namespace ct::test {

/// Fails the test with the error's message.
inline void must(llvm::Error error) {
  if (error)
    FAIL(llvm::toString(std::move(error)));
}

template <typename T>
T must(llvm::Expected<T> value) {
  must(value.takeError());
  return std::move(*value);
}

/// The message of an error that the test expects; empty on success.
template <typename T>
std::string messageOf(llvm::Expected<T> value) {
  return llvm::toString(value.takeError());
}

/// A temporary folder for a test's files.
struct Folder {
  TemporaryDirectory directory = must(TemporaryDirectory::create());

  Path operator/(const Path &name) const { return directory.path() / name; }
  Path write(const Path &name, llvm::StringRef text) const {
    must(writeFile(*this / name, text));
    return *this / name;
  }
  std::string read(const Path &name) const { return must(readFile(*this / name)); }
};

} // namespace ct::test
