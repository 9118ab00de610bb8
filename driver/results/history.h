#pragma once

#include "driver/profile/program.h"
#include "driver/search/strategies/strategies.h"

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
    Candidate candidate;
    std::string outcome; ///< `ran`, or the name of a refusal.
    double speedup = 0;  ///< As the search saw it.
  };

  /// A hash of the hot code with its flags, and of `setting`: see `settingOf`.
  static std::string contextOf(const ProfiledProgram &program, const std::string &setting);

  /// Adds what earlier searches in this context found.
  llvm::Error recall(const std::string &context, SearchInputs &inputs);
  /// Saves the trials that are new or have changed.
  llvm::Error remember(const std::string &context, const CandidateSet &tried);

  llvm::Error save(const std::string &context, const std::vector<Trial> &trials);
  /// Fastest first.
  llvm::Expected<std::vector<Trial>> trials(const std::string &context);

  /// Notes that a search of this image, as it is now, ended, whatever it found.
  llvm::Error markFinished(const Path &image, const std::vector<Workload> &workloads);
  llvm::Expected<bool> isFinished(const Path &image, const std::vector<Workload> &workloads);

private:
  using Row = std::vector<std::string>;
  llvm::Expected<std::vector<Row>> query(const char *sql, const Row &parameters = {});

  Path file;
  std::shared_ptr<sqlite3> database;
  std::map<Candidate, double> remembered;
};

/// Identifies the workloads, the compiler and this machine's CPU.
std::string settingOf(const std::vector<Workload> &workloads);

} // namespace ct
