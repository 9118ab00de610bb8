#include "driver/wrapper/compile.h"

#include "driver/cache/tuned_compile.h"
#include "driver/wrapper/depfile.h"
#include "driver/wrapper/foreground.h"
#include "support/installation.h"
#include "support/terminal.h"

namespace ct {
namespace {

/// Clang's messages are held back until the tuned call has succeeded, since after a failure the
/// plain call gives them again. Returns the wait status.
int runTuned(const CompilerCall &call, const Command &plain,
             std::vector<SourceToCompile> &sources) {
  int status = 0;
  std::string messages;
  const auto run = [&](Command command) -> llvm::Error {
    CT_TRY(errors, MemoryFile::create());
    command.errors = errors.path();
    if (wantsColour(llvm::errs()))
      command.arguments.insert(command.arguments.begin() + 1, "-fcolor-diagnostics");
    status = runInForeground(command);
    return status == 0 ? readFile(errors.path()).moveInto(messages) : fail("clang failed");
  };
  if (llvm::errorToBool(
          compileTuned(call, plain, sources, call.mode == CompilerCall::Compile, run)))
    return status == 0 ? 1 : status;
  llvm::errs() << messages;
  return 0;
}

int runClang(const CompilerCall &call, const Arguments &words,
             std::vector<SourceToCompile> &sources) {
  Command plain{.arguments = {clangPath(call.cxx)}};
  llvm::append_range(plain.arguments, words);
  if (llvm::any_of(sources,
                   [](const SourceToCompile &source) { return source.lookup.offersAny(); })) {
    const int status = runTuned(call, plain, sources);
    if (status == 0 || askedToStop())
      return status;
    for (SourceToCompile &source : sources)
      if (source.lookup.carriesOwn)
        source.recorded.outcome = Outcome::RecipeFailed;
  }
  return runInForeground(plain);
}

Path firstOutputOf(const CompilerCall &call) {
  const Arguments sources = call.valuesOf(Role::Source);
  return call.outputFor(sources.empty() ? "" : sources.front());
}

llvm::Error store(const CompilerCall &call, const Record &record) {
  CT_TRY(state, stateDirectory());
  const RecordStore records(state);
  const auto add = [&](std::vector<RecordedSource> sources, const Path &output) {
    Record made = record;
    made.sources = std::move(sources);
    made.output = resolve(record.directory, output);
    return records.add(made);
  };
  if (call.mode == CompilerCall::Link)
    return add(record.sources, call.outputFor({}));
  for (const RecordedSource &source : record.sources)
    CT_CHECK(add({source}, call.outputFor(source.name)));
  return llvm::Error::success();
}

} // namespace

int compileAndRecord(const CompilerCall &call, const Arguments &words, Record &record) {
  const int64_t timeBefore = modificationTime(firstOutputOf(call));
  std::vector<SourceToCompile> sources;
  for (const std::string &name : call.valuesOf(Role::Source))
    sources.push_back({name, call.outputFor(name),
                       lookUp(call, resolve(record.directory, name), record.directory)});
  const Instant start = currentTime();
  const int status = runClang(call, words, sources);
  record.seconds = currentTime() - start;
  for (const SourceToCompile &source : sources) {
    record.sources.push_back(source.recorded);
    if (source.isMember)
      record.merging = Outcome::CodeChanged; // Until the merging has succeeded.
  }
  // A call can succeed and write nothing, as with `--version` or `-Wl,--help`. The file that is
  // there must then keep its own record.
  const Path output = firstOutputOf(call);
  if (modificationTime(output) == timeBefore)
    return status;
  if (status == 0)
    llvm::consumeError(store(call, record));
  if (status == 0 && sources.size() == 1)
    llvm::consumeError(addCacheToDepfile(call, sources.front().lookup, record.directory));
  // Clang may be stopped just after it wrote the file, which must not pass for one that we
  // recorded.
  if (status != 0 && askedToStop() && isFile(output))
    llvm::consumeError(setModificationTime(output, 0));
  return status;
}

} // namespace ct
