#include "driver/wrapper/compile.h"

#include "driver/cache/lookup.h"
#include "driver/cache/tuned_compile.h"
#include "driver/wrapper/depfile.h"
#include "driver/wrapper/foreground.h"
#include "support/installation.h"
#include "support/terminal.h"

namespace ct {
namespace {

/// Clang's messages are held back until the tuned call has succeeded, since after a failure the
/// plain call gives them again. Returns the wait status.
llvm::Expected<int> runTuned(const CompilerCall &call, const Command &plain,
                             std::vector<Tuning> tunings, Record &record) {
  CT_TRY(plugin,
         TunedCompile::create(call, std::move(tunings), call.mode == CompilerCall::Compile));
  CT_TRY(messages, MemoryFile::create());
  Command command = plugin.extend(plain);
  command.errors = messages.path();
  if (wantsColour(llvm::errs()))
    command.arguments.insert(command.arguments.begin() + 1, "-fcolor-diagnostics");
  const int status = runInForeground(command);
  if (status != 0)
    return status;
  CT_TRY(text, readFile(messages.path()));
  llvm::errs() << text;
  for (RecordedSource &source : record.sources)
    if (const Tuning *tuning = plugin.finish(source.name, call.outputFor(source.name))) {
      source.outcome = Outcome::Tuned;
      if (tuning->merged)
        record.merging = Outcome::CodeChanged; // Until the merging has succeeded.
    }
  return status;
}

int runClang(const CompilerCall &call, const Arguments &words, const std::vector<Lookup> &lookups,
             Record &record) {
  Command plain{.arguments = {clangPath(call.cxx)}};
  llvm::append_range(plain.arguments, words);
  std::vector<Tuning> tunings;
  for (const auto &[name, lookup] : llvm::zip(call.valuesOf(Role::Source), lookups)) {
    record.sources.push_back({name, lookup.otherwise, lookup.stamp()});
    tunings.append_range(lookup.eligible);
  }
  if (!tunings.empty()) {
    const int status =
        llvm::expectedToOptional(runTuned(call, plain, std::move(tunings), record)).value_or(1);
    if (status == 0 || askedToStop())
      return status;
    for (RecordedSource &source : record.sources)
      if (source.outcome == Outcome::CodeChanged)
        source.outcome = Outcome::RecipeFailed;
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
  std::vector<Lookup> lookups;
  for (const std::string &name : call.valuesOf(Role::Source))
    lookups.push_back(lookUp(call, resolve(record.directory, name), record.directory));
  const Instant start = currentTime();
  const int status = runClang(call, words, lookups, record);
  record.seconds = currentTime() - start;
  // A call can succeed and write nothing, as with `--version` or `-Wl,--help`. The file that is
  // there must then keep its own record.
  const Path output = firstOutputOf(call);
  if (modificationTime(output) == timeBefore)
    return status;
  if (status == 0)
    llvm::consumeError(store(call, record));
  if (status == 0 && lookups.size() == 1)
    llvm::consumeError(addCacheToDepfile(call, lookups.front(), record.directory));
  // Clang may be stopped just after it wrote the file, which must not pass for one that we
  // recorded.
  if (status != 0 && askedToStop() && isFile(output))
    llvm::consumeError(setModificationTime(output, 0));
  return status;
}

} // namespace ct
