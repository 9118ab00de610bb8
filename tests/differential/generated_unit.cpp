#include "tests/differential/generated_unit.h"

#include "passes/recipe/catalogue.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Object/ObjectFile.h>

namespace ct::test {
namespace {

const Path samples = TEST_SOURCE_DIR "/tests/differential/samples";

std::string mustRun(const Arguments &command) {
  const Completion completion = must(runTool({command}));
  REQUIRE_MESSAGE(completion.succeeded(), completion.output);
  return completion.output;
}

const Path &harness() {
  static const Folder folder;
  static const Path object = [] {
    mustRun(
        {TEST_CLANG, "-std=gnu23", "-O3", "-c", samples / "harness.c", "-o", folder / "harness.o"});
    return folder / "harness.o";
  }();
  return object;
}

std::string prefixOf(int kernel) {
  return formatText("k{}_", kernel);
}

} // namespace

GeneratedUnit::GeneratedUnit(Dice &dice) : flags{"-w", "-ffunction-sections"} {
  using enum Numbers;
  const Numbers numbers = dice.oneOf<Numbers>({Integers, Integers, Floats, Floats, RiskyFloats});
  source = generateKernels(dice, numbers, kernelCount);
  if (dice.chance(35) && runsOnThisCpu(*findEntry(entries::clone), "avx2"))
    flags.emplace_back("-march=haswell");
  if (dice.chance(numbers == RiskyFloats ? 40 : 15))
    flags.emplace_back(dice.chance(50) ? "-flto" : "-flto=thin");
  if (numbers == RiskyFloats && dice.chance(20))
    flags.emplace_back(dice.chance(50) ? "-ffp-contract=fast" : "-funsafe-math-optimizations");
  folder.write("other.o", Sample(samples / "other_unit.c", flags).plain());
  sample.emplace(folder.write("kernels.c", source), flags);

  // Counts steer the choices, and no counts may make them wrong.
  code = sample->bound({});
  for (auto &[function, counters] : code.counts)
    for (uint64_t &counter : counters)
      counter = dice.below(size_t{2} << dice.below(16));
  const Request pinned{{{.digest = code.digest, .pinsArithmetic = true}}};
  const std::string plain = sample->plain();
  code.pinsArithmetic = numbers != Integers && sample->compile(pinned, {"-c"}).succeeded() &&
                        sample->folder.read("output") == plain;
  if ((numbers == Integers || code.pinsArithmetic) && !llvm::join(flags, " ").contains("-flto")) {
    const Path bitcode = folder / "kernels.bc";
    sample->build({.boundRecipes = {code},
                   .preLinkPaths = {{code.digest, bitcode}},
                   .stage = Request::PreLinkOnly});
    preLinked.emplace(bitcode, flags);
  }
}

std::vector<std::string> GeneratedUnit::build(const Recipe &recipe, bool isMerged) {
  BoundRecipe bound = code;
  bound.recipe = recipe;
  INFO(ct::describe(recipe), "\n", describe());
  if (recipe.empty())
    folder.write("unit.o", sample->plain());
  else if (isMerged)
    folder.write("unit.o", preLinked->build(
                               {.boundRecipes = {{.recipe = recipe}}, .stage = Request::PostLink}));
  else
    folder.write("unit.o", sample->build(Request{{bound}}));
  // A partial link runs the link-time optimiser, if there is bitcode.
  mustRun({Path(TEST_CLANG).replace_filename("ld.lld"), "-r", "--lto-O3", folder / "unit.o",
           folder / "other.o", "-o", folder / "both.o"});

  std::vector<std::string> machineCode(kernelCount);
  const auto object =
      must(llvm::object::ObjectFile::createObjectFile((folder / "both.o").string()));
  for (const llvm::object::SectionRef &section : object.getBinary()->sections())
    for (int kernel = 0; section.isText() && kernel < kernelCount; ++kernel)
      if (must(section.getName()).contains(prefixOf(kernel)))
        machineCode[kernel] = hashText(machineCode[kernel] + must(section.getContents()).str() +
                                       std::to_string(section.getAlignment().value()));
  return machineCode;
}

std::vector<std::string> GeneratedUnit::run(const std::vector<int> &kernels) const {
  if (kernels.empty())
    return {};
  mustRun(
      {TEST_CLANG, "-fuse-ld=lld", harness(), folder / "both.o", "-lm", "-o", folder / "program"});
  Arguments command = {folder / "program"};
  for (const int kernel : kernels)
    command.push_back(std::to_string(kernel));
  const std::string output = mustRun(command);
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::SplitString(output, lines, "\n");
  return {lines.begin(), lines.end()};
}

Recipe GeneratedUnit::inKernel(int kernel, const std::string &choice) const {
  Recipe recipe = sample->everywhere(choice);
  std::erase_if(recipe, [&](const Choice &site) {
    return !site.function.starts_with(prefixOf(kernel)) || site.function.ends_with("entry");
  });
  return recipe;
}

std::string GeneratedUnit::describe() const {
  return llvm::join(flags, " ") + "\n" + source;
}

} // namespace ct::test
