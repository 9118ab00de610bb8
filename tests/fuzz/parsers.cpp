// One libFuzzer program for all our parsers. FUZZ names the one to feed.

#include "driver/cache/cache.h"
#include "driver/cache/profile_file.h"
#include "driver/cache/rider.h"
#include "driver/cli/settings.h"
#include "driver/oracle/text_mask.h"
#include "driver/project/fingerprint.h"
#include "driver/project/record.h"
#include "driver/replay/compile.h"
#include "kb/consult.h"
#include "support/installation.h"
#include "support/json.h"

#include <llvm/ADT/StringExtras.h>

namespace {
using namespace ct;
using llvm::StringRef;

const Path &folder() {
  static const TemporaryDirectory directory = llvm::cantFail(TemporaryDirectory::create());
  return directory.path();
}

void config(StringRef text) {
  po::options_description options;
  options.add_options()("run", po::value<std::string>())("budget", po::value<std::string>())(
      "ignore", po::value<Arguments>())("stdin", po::value<std::string>());
  parseDuration(text);
  try {
    parseConfig(text, "clang-tune.conf", options);
  } catch (const po::error &error) {
    if (!StringRef(error.what()).starts_with("clang-tune.conf"))
      std::abort();
  }
}

/// What reads must write, and read again the same.
void cache(StringRef text) {
  const Cache cache(folder());
  for (const char *name : {"units/a.c.json", "sources.txt", "links/a.json", "pending.json"})
    llvm::cantFail(writeFile(folder() / name, text));
  riderOf(text);
  cache.sourceList().stateOf("a.c");
  std::vector<Tuning> one(1);
  llvm::consumeError(addProfiles(one, "[\"unit\",\"\",\"\"]\n" + text.str(), "a.c.jsonl"));
  for (const Tuning &tuning :
       llvm::expectedToOptional(cache.tuningsLike("a.c")).value_or(std::vector<Tuning>()))
    if (llvm::cantFail(llvm::json::parse<Tuning>(toJsonText(tuning))).bound.recipe !=
        tuning.bound.recipe)
      std::abort();
}

void base(StringRef text) {
  llvm::cantFail(writeFile(folder() / "base.json", text));
  if (const auto base = llvm::expectedToOptional(readBase(folder() / "base.json")))
    consult(*base, base->empty() ? Features() : base->front().features, 1);
}

void record(StringRef text) {
  llvm::cantFail(writeFile(folder() / "records/ab/abc", text));
  if (const std::optional<Record> record = RecordStore(folder()).find("abc", "/"))
    record->command(record->arguments);
}

/// A response file would be read from this machine.
void call(StringRef text) {
  Arguments words;
  for (const StringRef word : llvm::split(text, ' '))
    words.push_back(word.ltrim('@').str());
  CompilerCall::parse(words, false).variant();
}

void depfile(StringRef text) {
  parseDepfile(text);
}

void image(StringRef text) {
  fingerprintOf(text);
}

/// A mask that has learnt a text must let it through.
void output(StringRef text) {
  const auto [first, second] = text.split('\0');
  TextMask mask;
  if (!mask.learn(first, second, TextMask::Anything) && mask.firstDifference(first, second))
    std::abort();
}

const std::map<std::string, void (*)(StringRef)> parsers = {
    {"config", config}, {"cache", cache},     {"base", base},   {"record", record},
    {"call", call},     {"depfile", depfile}, {"image", image}, {"output", output}};

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  static const auto parser = parsers.at(environmentValue("FUZZ"));
  parser({data, size});
  return 0;
}
