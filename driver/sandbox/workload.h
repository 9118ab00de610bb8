#pragma once

#include "support/process.h"

namespace ct {

/// What the user asked us to run and compare. Paths are absolute.
struct Workload {
  Arguments command;
  Path directory;
  Path input;                      ///< Empty: /dev/null.
  std::string prepare;             ///< A shell command, untimed, before each run.
  std::string check;               ///< A shell command that must succeed with a winner in place.
  std::string metric;              ///< A regular expression whose first group is a time.
  std::vector<std::string> ignore; ///< Regular expressions for text not to compare.
  std::vector<Path> outputs;       ///< Files to compare beside those that we see written.
  std::string name;                ///< Of its section in the config.
  double weight = 1;               ///< Among several.
};

/// The user's program or library -> the private file that runs in its place.
using Substitutions = std::map<Path, Path>;

/// A program that the workload executed, or a shared library that such a program loaded.
struct LoadedFile {
  Path file;
  Path program; ///< The executable of the process; equal to `file` for a program.
};

/// For each file that ran, how often a thread was found at each offset in it.
using Samples = std::map<Path, std::map<uint64_t, int>>;

} // namespace ct
