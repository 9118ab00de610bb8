#pragma once

#include "driver/cache/source_list.h"
#include "driver/cache/tuning.h"

#include <optional>

namespace ct {

inline constexpr const char *cacheName = ".clang-tune";

/// A `.clang-tune` folder. docs/cache.md gives the format.
///
/// Tunings are filed by the file name of their source, in `units/NAME.json` and
/// `profiles/NAME.jsonl`, and told apart by the digest of their code. So they are found from any
/// checkout and build folder.
class Cache {
public:
  explicit Cache(Path directory) : folder(std::move(directory)) {}

  /// CLANG_TUNE_DIR, else the nearest cache above the file, else above the working directory.
  /// One that another user owns is passed over, and named in `ignored`.
  static std::optional<Cache> find(const Path &file, const Path &workingDirectory,
                                   Path *ignored = nullptr);

  /// Where the first `tune` makes the cache of `source`, one of `hotSources`.
  static Cache placeFor(const Path &source, const std::vector<Path> &hotSources);

  const Path &directory() const { return folder; }
  /// Whether tunings can be written here and would then be found.
  bool isUsable() const;
  /// A file's name in the cache, and back.
  std::string nameOf(const Path &file) const;
  Path pathOf(const std::string &name) const;

  /// The tunings of all sources with this one's file name, newest first.
  llvm::Expected<std::vector<Tuning>> tuningsLike(const Path &source) const;
  /// When those last changed.
  int64_t changedAt(const Path &source) const;

  /// The file names of the sources that have tunings.
  std::vector<Path> sourceNames() const;

  SourceList sourceList() const;

  /// Removes every tuning, readable or not, and returns the number of files.
  llvm::Expected<size_t> clear() const;

  Path unitFile(const Path &source) const;
  Path profileFile(const Path &source) const;

private:
  Path folder;
};

/// Changes to a cache that take effect together, since a winner's recipes were verified only
/// together. They are first written to `pending.json`, which readers prefer to the files that it
/// names. If we are killed after that, the next edit finishes the work.
class CacheEdit {
public:
  explicit CacheEdit(Cache cache) : cache(std::move(cache)) {}

  /// Replaces the tuning of that source and variant. With none, removes it.
  llvm::Error put(const Path &source, const std::string &variant,
                  const std::optional<Tuning> &tuning);
  /// Puts the source into the SourceList, as it is now.
  void list(const Path &source) { listed.push_back(source); }

  llvm::Error commit() const;

private:
  std::string sourceListText() const;

  Cache cache;
  std::map<Path, std::vector<Tuning>> units; ///< By the sources' file name.
  std::vector<Path> listed;
};

} // namespace ct
