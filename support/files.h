#pragma once

#include "support/error.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace ct {

using Path = std::filesystem::path;

/// Refuses a file above `limit` bytes without reading it.
llvm::Expected<std::string> readFile(const Path &path, uint64_t limit = uint64_t{1} << 30);

/// Readers see the old content or the new, whole. Creates missing folders. Until it is whole, the
/// file has one more extension, which starts with `unfinishedMark`.
inline constexpr const char *unfinishedMark = ".unfinished-";
llvm::Error writeFile(const Path &path, llvm::StringRef content);

/// Gives `to` the content and mode of `from`, as atomically as `writeFile`.
llvm::Error replaceFile(const Path &from, const Path &to);

/// A file that is not there is no error.
llvm::Error removeFile(const Path &file);

/// 32 hex digits of a fast, non-cryptographic hash.
std::string hashText(llvm::StringRef text);

/// `path` as seen from `directory`, with links, `.` and `..` resolved as far as it exists.
Path resolve(const Path &directory, const Path &path);

bool isWithin(const Path &path, const Path &directory);

/// These answer false where std::filesystem would throw.
bool isFile(const Path &path);
bool isDirectory(const Path &path);

/// The entries of a folder, sorted; none if it cannot be read.
std::vector<Path> listDirectory(const Path &directory);

/// The nearest `name` in `directory` or above it; empty if there is none.
Path findAbove(const Path &directory, const Path &name);

/// Whether a file belongs to this user or to root, and so may steer a build.
bool isTrusted(const Path &path);

/// Nanoseconds since the epoch; 0 for a missing file.
int64_t modificationTime(const Path &path);
llvm::Error setModificationTime(const Path &path, int64_t nanoseconds);

/// Makes the folder if it is missing, for this user alone. Fails if it is someone else's.
llvm::Error makePrivateFolder(const Path &folder);

/// TMPDIR, or its usual stand-ins.
Path temporaryFolder();

/// A folder that only this user can enter, removed with this object.
class TemporaryDirectory {
public:
  /// With no parent, under TMPDIR.
  static llvm::Expected<TemporaryDirectory> create(const Path &parent = {});
  TemporaryDirectory(TemporaryDirectory &&other) noexcept;
  ~TemporaryDirectory();

  const Path &path() const { return root; }

private:
  explicit TemporaryDirectory(Path path) : root(std::move(path)) {}
  Path root;
};

} // namespace ct
