#include "driver/wrapper/depfile.h"

#include "driver/cache/cache_files.h"
#include "driver/wrapper/foreground.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

/// Empty if there is none.
Path depfileOf(const CompilerCall &call) {
  Path file, named;
  for (const Argument &argument : call.arguments)
    if (argument.option == "-MD" || argument.option == "-MMD")
      file = call.outputFor(call.valuesOf(Role::Source).front()).replace_extension(".d");
    else if (argument.option == "-MF")
      named = argument.values.back();
    else if (argument.role == Role::SideOutput && argument.option == "-Wp," &&
             argument.values.size() == 2)
      file = named = argument.values.back();
  return file.empty() || named.empty() ? file : named;
}

std::string quotedForMake(const std::string &name) {
  std::string text;
  for (const char c : name) {
    text += c == '$' ? "$" : c == ' ' || c == '#' ? "\\" : "";
    text += c;
  }
  return text;
}

/// A listed file that is absent would be rebuilt for ever. Only GNU make can wait for one to
/// appear. CMake reads only the first rule, and the Linux kernel's own reader goes with `-Wp,`.
std::string ruleAwaiting(const Path &file, llvm::StringRef targets, const CompilerCall &call) {
  const bool isPlainName = llvm::all_of(file.native(), [](char c) {
    return llvm::isAlnum(c) || llvm::StringRef("_./+-").contains(c);
  });
  const std::string caller = callingProgram();
  if (!isPlainName || call.has("-Wp,") || (caller != "make" && caller != "gmake"))
    return "";
  // With a tab, for the Makefiles that split a depfile at its spaces.
  return (targets + ": $(wildcard\t" + file.native() + ")\n").str();
}

} // namespace

llvm::Error addCacheToDepfile(const CompilerCall &call, const Lookup &lookup,
                              const Path &workingDirectory) {
  const Path depfile = depfileOf(call);
  std::error_code ignored;
  if (!call.untunable.empty() ||
      !std::filesystem::is_regular_file(std::filesystem::symlink_status(depfile, ignored)))
    return llvm::Error::success();
  const Path source = call.valuesOf(Role::Source).front();
  const Path checkout = findAbove(resolve(workingDirectory, source), ".git").parent_path();
  if (!lookup.cache && checkout.empty())
    return llvm::Error::success();
  const Cache cache = lookup.cache.value_or(Cache(checkout / cacheName));

  CT_TRY(text, readFile(depfile));
  size_t endOfRule = text.find('\n');
  while (endOfRule != std::string::npos && endOfRule > 0 && text[endOfRule - 1] == '\\')
    endOfRule = text.find('\n', endOfRule + 1);
  if (endOfRule == std::string::npos)
    return llvm::Error::success();
  const size_t size = text.size();
  std::vector<Path> files = {cache.unitFile(source), cache.profileFile(source)};
  if (!lookup.donors.empty())
    files.push_back(cache.directory() / sourceListName);
  for (const Path &file : files) {
    const Path name = source.is_relative() ? file.lexically_relative(workingDirectory) : file;
    // A file from the future would be newer than the object for ever.
    if (modificationTime(file) > modificationTime(depfile) ||
        name.native().find_first_of("\n\t\\:;%=|*?[") != std::string::npos)
      continue;
    // With a rule of its own, its removal does not stop make.
    if (isFile(file))
      text.insert(endOfRule, " \\\n  " + quotedForMake(name)).append(quotedForMake(name) + ":\n");
    else if (file == files.front())
      text += ruleAwaiting(name, llvm::StringRef(text).split(": ").first, call);
  }
  return text.size() == size ? llvm::Error::success() : writeFile(depfile, text);
}

} // namespace ct
