#include "driver/cli/dispatch.h"

#include "driver/cli/command.h"
#include "driver/project/command_names.h"
#include "support/format.h"
#include "support/interrupt.h"

#include <boost/regex.hpp>

#include <sstream>

namespace ct {
namespace {

const CliCommand *findCommand(llvm::StringRef name) {
  const auto *found = llvm::find_if(commands, [&](auto *command) { return name == command->name; });
  return found == std::end(commands) ? nullptr : *found;
}

/// Colours the states in a table, and speedups.
std::string highlighted(const std::string &text) {
  static const boost::regex wanted(R"((?<=  )(?:(tuned|ok)|(stale|problem))(?=  )|(\d+\.\d\dx))");
  return boost::regex_replace(text, wanted, "\033[(?1(32):(?2(33):1))m$&\033[0m",
                              boost::format_all);
}

Answer helpOn(const CliCommand *command) {
  std::ostringstream text;
  if (command) {
    text << "Usage: clang-tune " << command->name << " " << command->usage << "\n\n"
         << command->summary << "\n\n"
         << optionsOf(*command);
  } else {
    std::vector<Arguments> rows;
    for (const CliCommand *each : commands)
      rows.push_back({std::string("  ") + each->name, each->summary});
    text << "clang-tune " CLANG_TUNE_VERSION
            ": a drop-in clang that tunes your program for a workload.\n\n"
            "  make CC=clang-tune CXX=clang-tune++\n"
            "  clang-tune tune -- ./app input\n"
            "  make CC=clang-tune CXX=clang-tune++\n\n"
            "Commands (`clang-tune help COMMAND` gives the options):\n"
         << formatTable(rows) << "\nAny other arguments go to clang.\n";
  }
  return {llvm::json::Object{{"help", text.str()}}, text.str()};
}

llvm::Expected<Answer> parseAndRun(const CliCommand &command, const Arguments &words) {
  const auto separator = llvm::find(words, "--");
  const po::options_description options = optionsOf(command);
  Invocation invocation{
      .options = options, .words = words, .directory = std::filesystem::current_path()};
  if (separator != words.end() && &command != &tuneCommand)
    throw po::error(std::string("`") + command.name + "` takes no workload");
  if (separator != words.end())
    invocation.workload.assign(separator + 1, words.end());
  po::positional_options_description operands;
  if (command.operand)
    operands.add(command.operand, command.maxOperands);
  try {
    po::store(
        po::command_line_parser(Arguments(words.begin() + 1, separator))
            .options(options)
            .positional(operands)
            .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
            .run(),
        invocation.values);
  } catch (const po::unknown_option &error) {
    const std::string typed = error.get_option_name();
    throw po::error(formatText(
        "there is no option '{}'; the nearest is '--{}'", typed,
        nearestName(llvm::StringRef(typed).ltrim('-').split('=').first, namesOf(options))));
  } catch (const po::too_many_positional_options_error &) {
    throw po::error(std::string("too many arguments for `") + command.name + " " + command.usage +
                    "`");
  }
  if (invocation.values.contains("help"))
    return helpOn(&command);
  if (invocation.values.contains("quiet"))
    beQuiet();
  return command.run(invocation);
}

} // namespace

int dispatch(const Arguments &words) {
  const bool wantsJson =
      llvm::is_contained(llvm::make_range(words.begin(), llvm::find(words, "--")), "--json");
  const auto print = [&](Answer answer) {
    if (!answer.error.empty())
      answer.json["error"] = llvm::json::fixUTF8(answer.error);
    if (wantsJson)
      llvm::outs() << llvm::json::Value(std::move(answer.json)) << "\n";
    else
      llvm::outs() << (wantsColour(llvm::outs()) ? highlighted(printable(answer.text))
                                                 : printable(answer.text));
    llvm::outs().flush();
    if (!answer.error.empty())
      llvm::errs() << "clang-tune: "
                   << (answer.status == Interrupted ? ""
                       : wantsColour(llvm::errs())  ? "\033[1;31merror:\033[0m "
                                                    : "error: ")
                   << printable(answer.error) << "\n";
    return answer.status;
  };
  const auto complain = [&](ExitStatus status, const std::string &message) {
    return print({.status = status, .error = message});
  };

  const CliCommand *command = words.empty() ? nullptr : findCommand(words.front());
  if (!command) {
    const auto topic = llvm::find_if(
        words, [](llvm::StringRef word) { return word != "help" && !word.starts_with("-"); });
    if (topic != words.end() && !findCommand(*topic))
      return complain(Usage, "there is no command '" + *topic + "'; the nearest is '" +
                                 nearestName(*topic, Arguments(std::begin(commandNames),
                                                               std::end(commandNames))) +
                                 "' (see `clang-tune help`)");
    return print(helpOn(topic == words.end() ? nullptr : findCommand(*topic)));
  }
  try {
    llvm::Expected<Answer> answer = parseAndRun(*command, words);
    if (answer)
      return print(std::move(*answer));
    const std::string message = llvm::toString(answer.takeError());
    return interrupted() ? complain(Interrupted, "interrupted; the next run resumes")
                         : complain(Failure, message);
  } catch (const po::error &error) {
    return complain(Usage,
                    formatText("{} (see `clang-tune help {}`)", error.what(), command->name));
  } catch (const std::filesystem::filesystem_error &error) {
    return complain(Failure, error.what());
  }
}

} // namespace ct
