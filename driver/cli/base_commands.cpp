#include "driver/cli/settings.h"
#include "driver/cli/timing_lock.h"
#include "driver/support/installation.h"
#include "kb/train/train.h"

#include <llvm/ADT/StringExtras.h>

namespace ct {
namespace {

Answer listing(const KnowledgeBase &base) {
  std::vector<Arguments> rows = {{"program", "tried", "sequences", "best", "recipe"}};
  for (const TrainedProgram &program : base) {
    rows.push_back({program.name, std::to_string(program.evaluations),
                    std::to_string(program.sequences.size())});
    if (!program.sequences.empty())
      llvm::append_values(rows.back(),
                          llvm::formatv("{0:f2}x", program.sequences.front().speedup).str(),
                          describe(program.sequences.front().recipe));
  }
  return {llvm::json::Object{{"programs", base}}, formatTable(rows)};
}

void describeTraining(po::options_description &options) {
  auto add = options.add_options();
  add("corpus", po::value<std::string>()->value_name("DIR"),
      "a folder of one-file C or C++ programs that run with no arguments");
  add("output,o", po::value<std::string>()->value_name("FILE")->default_value("base.json"),
      "the base to make or add to; programs that it has are skipped");
  add("budget", po::value<std::string>()->value_name("TIME")->default_value("60s"),
      "wall time for each program");
  add("seed", po::value<std::string>()->value_name("N")->default_value("1"), "seed of the search");
}

llvm::Expected<Answer> runTraining(Invocation &invocation) {
  const po::variables_map &values = invocation.values;
  if (!values.contains("corpus"))
    throw po::error("name the folder of programs to train on");
  const TrainOptions options{resolve(invocation.directory, values["corpus"].as<std::string>()),
                             resolve(invocation.directory, values["output"].as<std::string>()),
                             durationOption(values, "budget"), countOption(values, "seed", 0),
                             "clang-tune " + llvm::join(invocation.words, " ")};
  CT_CHECK(takeTimingLock());
  CT_TRY(base, train(options));
  return listing(base);
}

llvm::Expected<Answer> showBase(Invocation &invocation) {
  CT_TRY(base, readBase(invocation.values.contains("file")
                            ? Path(invocation.values["file"].as<std::string>())
                            : bundledBasePath()));
  return listing(base);
}

} // namespace

const CliCommand trainCommand = {
    "train",          "corpus",
    "[options] DIR",  "Measure a folder of programs into a knowledge base.",
    describeTraining, runTraining};

const CliCommand kbCommand = {"kb",
                              "file",
                              "[options] [FILE]",
                              "List a knowledge base's programs and their best recipes.",
                              [](po::options_description &options) {
                                options.add_options()(
                                    "file", po::value<std::string>()->value_name("FILE"),
                                    "the base to list in place of the bundled one");
                              },
                              showBase};

} // namespace ct
