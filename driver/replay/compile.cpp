#include "driver/replay/compile.h"

#include "driver/cache/plugin_call.h"
#include "driver/cache/tuned_compile.h"

namespace ct {
namespace {

Command commandFor(const Unit &unit, Arguments flags, const Arguments &input, const Path &output) {
  llvm::append_range(flags, input);
  llvm::append_values(flags, "-Qunused-arguments", "-c", "-o", output.string());
  return unit.record.command(flags);
}

std::string asResponseFile(llvm::ArrayRef<std::string> arguments) {
  std::string text;
  for (const std::string &argument : arguments) {
    text += '"';
    for (const char c : argument)
      text += c == '\\' || c == '"' ? std::string{'\\', c} : std::string{c};
    text += "\"\n";
  }
  return text;
}

} // namespace

Command compileCommand(const Unit &unit, const Path &output) {
  return commandFor(unit,
                    unit.call.wordsWithout({Role::Source, Role::Input, Role::Output,
                                            Role::CompileOnly, Role::Language, Role::SideOutput}),
                    {"-x", unit.argument.language, unit.argument.values.front()}, output);
}

Command frontEndCommand(const Unit &unit, const Path &output) {
  Command command = compileCommand(unit, output);
  llvm::append_values(command.arguments, "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-w");
  return command;
}

Command bitcodeCommand(const Unit &unit, const Path &bitcode, const Path &output) {
  return commandFor(unit, unit.call.wordsWith({Role::Code, Role::Presentation}),
                    {"-w", "-x", "ir", bitcode}, output);
}

llvm::Error runToSuccess(Command command, const Limits &limits) {
  // Records hold response files expanded, which can be more than the kernel lets a command have.
  constexpr size_t longestLine = 100'000;
  std::optional<MemoryFile> responseFile;
  if (const std::string text = asResponseFile(llvm::ArrayRef(command.arguments).drop_front());
      text.size() > longestLine) {
    CT_TRY(file, MemoryFile::create(text));
    responseFile.emplace(std::move(file));
    command.arguments = {command.arguments.front(), "@" + responseFile->path().string()};
  }
  CT_TRY(completion, runTool(std::move(command), limits));
  return completion.succeeded() ? llvm::Error::success() : fail("{}", completion.describe());
}

llvm::Expected<bool> compileWithRecipes(const Command &command, const std::string &source,
                                        Request request, const Limits &limits) {
  if (request.boundRecipes.empty()) {
    CT_CHECK(runToSuccess(command, limits));
    return false;
  }
  CT_TRY(plugin, PluginCall::create(std::move(request)));
  CT_CHECK(runToSuccess(plugin.extend(command), limits));
  return plugin.replyFor(source).bound >= 0;
}

llvm::Expected<bool> compileAsTheBuildWould(const Unit &unit, const Path &output,
                                            const Limits &limits) {
  const Command command = compileCommand(unit, output);
  SourceToCompile source{unit.argument.values.front(), output,
                         lookUp(unit.call, unit.source, unit.record.directory)};
  const auto run = [&](Command tuned) { return runToSuccess(std::move(tuned), limits); };
  if (source.lookup.offersAny() &&
      !llvm::errorToBool(compileTuned(unit.call, command, source, /*makesObjects=*/true, run)))
    return tookTuning(source.recorded.outcome);
  CT_CHECK(runToSuccess(command, limits));
  return false;
}

llvm::Expected<std::vector<Path>> emitBitcode(const Unit &unit, const Path &output,
                                              const Limits &limits) {
  CT_TRY(depfile, MemoryFile::create());
  Command command = frontEndCommand(unit, output);
  llvm::append_values(command.arguments, "-MMD", "-MT", "unit", "-MF", depfile.path().string());
  if (llvm::Error error = runToSuccess(command, limits))
    return fail("cannot compile {} as it was recorded: {}", unit.source.string(),
                llvm::toString(std::move(error)));
  CT_TRY(rule, readFile(depfile.path()));
  std::vector<Path> files = {unit.source};
  for (const std::string &name : parseDepfile(rule))
    if (Path file = resolve(unit.record.directory, name); file != unit.source)
      files.push_back(std::move(file));
  return files;
}

Arguments parseDepfile(llvm::StringRef text) {
  Arguments names(1);
  for (text = text.split(':').second; !text.empty();) {
    if (text.consume_front("\\\n") || text.consume_front(" ") || text.consume_front("\n")) {
      names.emplace_back();
      continue;
    }
    if (text.starts_with("\\ ") || text.starts_with("\\#") || text.starts_with("$$"))
      text = text.drop_front();
    names.back() += text.front();
    text = text.drop_front();
  }
  std::erase(names, "");
  return names;
}

} // namespace ct
