#pragma once

#include "support/process.h"
#include "support/terminal.h"

#include <boost/program_options.hpp>
#include <llvm/Support/JSON.h>

namespace ct {

namespace po = boost::program_options;

enum ExitStatus { Success = 0, Failure = 1, Usage = 2, Interrupted = 130 };

/// A command's result, for programs and for people.
struct Answer {
  llvm::json::Object json;
  std::string text;
  ExitStatus status = Success;
  std::string error;

  /// For a command that has a result, and a failure to report with it.
  void fail(std::string message) {
    status = Failure;
    error = std::move(message);
  }
};

struct Invocation {
  const po::options_description &options;
  po::variables_map values;
  Arguments workload; ///< What follows `--`.
  Arguments words;    ///< All of it, as typed.
  Path directory;
  /// The `[name]` sections of the config, each with all the values that hold for its workload.
  std::vector<std::pair<std::string, po::variables_map>> sections;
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

extern const CliCommand tuneCommand, statusCommand, explainCommand, reportCommand, refreshCommand,
    cleanCommand, doctorCommand, trainCommand, kbCommand;
inline constexpr const CliCommand *commands[] = {&tuneCommand,   &statusCommand,  &explainCommand,
                                                 &reportCommand, &refreshCommand, &cleanCommand,
                                                 &doctorCommand, &trainCommand,   &kbCommand};

/// Its own, and those of all commands.
po::options_description optionsOf(const CliCommand &command);
Arguments namesOf(const po::options_description &options);

/// Rows as left-aligned columns.
std::string formatTable(const std::vector<Arguments> &rows);

/// A path as the user would type it here.
std::string displayName(const Path &path, const Path &workingDirectory);

} // namespace ct
