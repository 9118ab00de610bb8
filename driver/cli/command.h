#pragma once

#include "driver/support/process.h"

#include <boost/program_options.hpp>
#include <llvm/Support/JSON.h>

namespace ct {

namespace po = boost::program_options;

/// A command's result, for programs and for people.
struct Answer {
  llvm::json::Object json;
  std::string text;
};

struct Invocation {
  const po::options_description &options;
  po::variables_map values;
  Arguments workload; ///< What follows `--`.
  Arguments words;    ///< All of it, as typed.
  Path directory;
};

/// Wrong usage is reported as Boost does it, by throwing po::error.
struct CliCommand {
  const char *name;
  const char *operand; ///< The option that a bare word sets, if any.
  const char *usage;
  const char *summary;
  void (*describe)(po::options_description &options);
  llvm::Expected<Answer> (*run)(Invocation &invocation);
  int maxOperands = 1; ///< -1 for any number.
};

extern const CliCommand tuneCommand, statusCommand, cleanCommand, trainCommand, kbCommand;

/// Rows as left-aligned columns.
std::string formatTable(const std::vector<Arguments> &rows);

/// A path as the user would type it here.
std::string displayName(const Path &path, const Path &workingDirectory);

} // namespace ct
