#include "tests/passes/plugin/sample.h"

#include "passes/carry/outlines.h"
#include "passes/ir/digest.h"
#include "passes/ir/layout.h"
#include "passes/recipe/catalogue.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

namespace ct::test {

Sample::Sample(const Path &name, Arguments flags)
    : source(Path(TEST_SOURCE_DIR) / "tests/passes/plugin/samples" / name),
      flags(std::move(flags)) {
  std::string bitcode = plain({"-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes"});
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  std::unique_ptr<llvm::Module> module = llvm::parseIR({bitcode, "sample"}, problem, context);
  REQUIRE(module);

  code.digest = codeDigest(*module);
  for (llvm::Function &function : *module) {
    if (function.isDeclaration())
      continue;
    std::string symbol = function.getName().str();
    code.counts[symbol].assign(CounterLayout(function).size(), 1000);
    loopCounts[symbol] = llvm::LoopInfo(llvm::DominatorTree(function)).getLoopsInPreorder().size();
  }
  UnitProfile profile{.counts = code.counts};
  code.outlines = outlineAndRound(*module, profile, 1);
}

Recipe Sample::everywhere(llvm::StringRef choices) const {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(choices, words);
  Recipe recipe;
  for (llvm::StringRef word : words) {
    auto [name, value] = word.split('=');
    const Entry *entry = findEntry(name);
    REQUIRE_MESSAGE(entry, name.str());
    if (entry->scope == Scope::Unit) {
      choose(recipe, {name.str(), value.str()});
      continue;
    }
    for (const auto &[function, loops] : loopCounts) {
      if (entry->scope == Scope::Function)
        choose(recipe, {name.str(), value.str(), function});
      for (int loop = 0; entry->scope == Scope::Loop && loop < loops; ++loop)
        choose(recipe, {name.str(), value.str(), function, loop});
    }
  }
  return recipe;
}

BoundRecipe Sample::bound(Recipe recipe) const {
  return {code.digest, std::move(recipe), code.counts};
}

Request Sample::carriedTo(const Sample &edited, EarlierTuning tuning) const {
  tuning.bound.outlines = code.outlines;
  return {.carries = {{edited.source, {{std::move(tuning)}, /*hasOwn=*/true}}}};
}

Completion Sample::compile(const Request &request, const Arguments &more) const {
  Command command = clang(more);
  command.arguments.emplace_back("-fpass-plugin=" TEST_PLUGIN);
  command.environment[requestVariable] =
      folder.write("request.json", llvm::formatv("{0}", toJSON(request)).str());
  return must(runTool(command));
}

std::string Sample::build(const Request &request, const Arguments &more) const {
  return outputOf(compile(request, more));
}

std::string Sample::plain(const Arguments &more) const {
  return outputOf(must(runTool(clang(more))));
}

std::string Sample::run(Arguments launcher) const {
  launcher.push_back(folder / "output");
  Completion completion = must(runTool({launcher}));
  REQUIRE_MESSAGE(completion.succeeded(), completion.describe());
  return completion.output;
}

Command Sample::clang(const Arguments &more) const {
  Command command{{TEST_CLANG, "-O3", source, "-o", folder / "output"}};
  if (source.extension() == ".cpp")
    command.arguments.insert(command.arguments.begin() + 1, "--driver-mode=g++");
  llvm::append_range(command.arguments, flags);
  llvm::append_range(command.arguments, more);
  return command;
}

std::string Sample::outputOf(const Completion &completion) const {
  REQUIRE(completion.output == ""); // NOLINT(readability-container-size-empty): shows the text
  REQUIRE(completion.succeeded());
  return folder.read("output");
}

std::string definitionOf(llvm::StringRef function, llvm::StringRef text) {
  for (llvm::StringRef part : llvm::split(text, "\ndefine "))
    if (part.split('\n').first.contains(("@" + function + "(").str()))
      return part.split("\n}\n").first.str();
  return "";
}

} // namespace ct::test
