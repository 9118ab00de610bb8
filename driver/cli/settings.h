#pragma once

#include "driver/cli/command.h"

namespace ct {

/// `90`, `60s`, `500ms`, `2m` or `1.5h`. Nothing if it is not a positive time.
std::optional<Seconds> parseDuration(llvm::StringRef text);

/// The value of a time option; throws po::error if it is not one.
Seconds durationOption(const po::variables_map &values, const char *name);

/// The value of an option that is a whole number of at least `least`; throws po::error otherwise.
uint64_t countOption(const po::variables_map &values, const char *name, uint64_t least);

/// Likewise for a percentage, as a share of 1.
double percentOption(const po::variables_map &values, const char *name);

/// The value of an option that is one of these names, in any letter case; throws po::error
/// otherwise.
std::string nameOption(const po::variables_map &values, const char *name, const Arguments &names);

struct Config {
  po::parsed_options settings; ///< Those before the first section.
  std::vector<std::pair<std::string, po::parsed_options>> workloads;
};

/// Reads the text of a `clang-tune.conf`, whose paths are relative to the folder of `file`.
/// Throws po::error, naming the line.
Config parseConfig(llvm::StringRef text, const Path &file, const po::options_description &options);

/// Fills what the command line left open from CLANG_TUNE_*, then from the nearest
/// `clang-tune.conf`, whose sections count unless a workload was given. Returns the folder in which
/// the option `run` is to be run.
llvm::Expected<Path> addEnvironmentAndConfig(Invocation &invocation);

} // namespace ct
