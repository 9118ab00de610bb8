#pragma once

#include "driver/search/plan.h"
#include "driver/support/files.h"

#include <memory>

struct sqlite3;

namespace ct {

/// What earlier searches found, so that the next can go on from there.
///
/// An SQLite database in the state folder with `user_version` 1. Each round of a search is one
/// transaction. Only the newest 20,000 trials and 1,000 finished images are kept.
class History {
public:
  static Path fileIn(const Path &stateDirectory) { return stateDirectory / "history.sqlite"; }
  static llvm::Expected<History> open(const Path &stateDirectory);

  struct Trial {
    Plan plan;
    std::string outcome; ///< `ran`, or the name of a refusal.
    double speedup = 0;  ///< As the search saw it.
  };

  /// A context is a hash of the code, flags, compiler, CPU and workload.
  llvm::Error save(const std::string &context, const std::vector<Trial> &trials);
  /// Fastest first.
  llvm::Expected<std::vector<Trial>> trials(const std::string &context);

  /// Notes that a search of this image and workload ended, whatever it found.
  llvm::Error markFinished(const std::string &key);
  llvm::Expected<bool> isFinished(const std::string &key);

private:
  using Row = std::vector<std::string>;
  llvm::Expected<std::vector<Row>> query(const char *sql, const Row &parameters = {});

  Path file;
  std::shared_ptr<sqlite3> database;
};

} // namespace ct
