#pragma once

#include "driver/project/call.h"

#include <optional>

namespace ct {

/// What became of a source in a compile, or of the merging of units in a link.
enum class Outcome {
  Plain, ///< There was no tuning to apply.
  Tuned,
  CodeChanged,
  FlagsChanged,
  CompilerChanged,
  RecipeFailed,
  Carried, ///< A tuning was applied, but not to all and only what it was verified on.
};

inline bool tookTuning(Outcome outcome) {
  return outcome == Outcome::Tuned || outcome == Outcome::Carried;
}

struct RecordedSource {
  std::string name; ///< As on the command line.
  Outcome outcome = Outcome::Plain;
  std::string offered;      ///< See Lookup::stamp.
  int64_t verifiedTime = 0; ///< These two are as in the plugin's Reply.
  Arguments edited;
};

/// One successful compile or link, with all that is needed to do it again.
struct Record {
  Path directory;
  Arguments arguments;
  bool cxx = false;
  Environment environment; ///< Only the variables that clang and the linker read.
  Path output;
  std::vector<RecordedSource> sources;
  Outcome merging = Outcome::Plain;
  std::string mergedLink;   ///< The Membership::link of the units that a link merged.
  std::string mergeProblem; ///< Why the merging failed.
  Seconds seconds{};
  int64_t time = 0; ///< When it was stored, as a modification time.

  /// Of a call in our own folder and environment, with no results yet.
  static Record startedHere(const CompilerCall &call);

  CompilerCall call() const { return CompilerCall::parse(arguments, cxx); }
  /// The recorded compiler, folder and environment with other arguments.
  Command command(const Arguments &replacement) const;
};

/// Records, found by the content of what they made, since builds move objects and put them in
/// archives.
///
/// Each is the file `records/XX/FINGERPRINT-PATHHASH`, a list of NUL-terminated `key=value` fields
/// (arguments need not be UTF-8) that starts with `format=1`, written whole or not at all. Each of
/// the 256 folders is cut back to its newest 512 KB.
class RecordStore {
public:
  explicit RecordStore(const Path &stateDirectory) : root(stateDirectory / "records") {}

  llvm::Error add(const Record &record) const;

  /// Two checkouts can make equal objects: the record whose output lies closest to `near` wins.
  std::optional<Record> find(const std::string &fingerprint, const Path &near) const;
  std::optional<Record> findFile(const Path &file) const;
  /// For an object that has been deleted since.
  std::optional<Record> findByOutput(const Path &output) const;

  /// The newest record of each output that was made in the folder or from sources in it.
  std::vector<Record> under(const Path &folder) const;

private:
  Path root;
};

} // namespace ct
