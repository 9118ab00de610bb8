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
  numbers = dice.oneOf<Numbers>({Integers, Integers, Floats, Floats, RiskyFloats});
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
  code.pinsArithmetic = isPinnable();
  if ((numbers == Integers || code.pinsArithmetic) && !llvm::join(flags, " ").contains("-flto")) {
    const Path bitcode = folder / "kernels.bc";
    sample->build({.boundRecipes = {code},
                   .preLinkPaths = {{code.digest, bitcode}},
                   .stage = Request::PreLinkOnly});
    preLinked.emplace(bitcode, flags);
  }
}

GeneratedUnit::GeneratedUnit(const GeneratedUnit &original, Dice &dice)
    : original(&original), numbers(original.numbers),
      source(editKernels(original.source, dice, numbers, kernelCount)), flags(original.flags) {
  if (dice.chance(30))
    flags.emplace_back("-O2");
  folder.write("other.o", original.folder.read("other.o"));
  sample.emplace(folder.write("kernels.c", source), flags);
  code = sample->bound({});
  code.pinsArithmetic = isPinnable();
}

bool GeneratedUnit::isPinnable() const {
  const Request pinned{{{.digest = code.digest, .pinsArithmetic = true}}};
  const std::string plain = sample->plain();
  return numbers != Numbers::Integers && sample->compile(pinned, {"-c"}).succeeded() &&
         sample->folder.read("output") == plain;
}

std::string GeneratedUnit::objectOf(const Recipe &recipe, bool isMerged) const {
  BoundRecipe bound = isMerged ? BoundRecipe() : code;
  bound.recipe = recipe;
  const Request request{.boundRecipes = {bound},
                        .stage = isMerged ? Request::PostLink : Request::Whole};
  return (isMerged ? preLinked : sample)->build(request);
}

std::string GeneratedUnit::carriedObjectOf(const Recipe &recipe, bool isMerged) const {
  EarlierTuning tuning{original->code, recipe};
  tuning.bound.recipe = recipe;
  Request request = original->sample->carriedTo(*sample, tuning);
  request.replyPath = folder.write("reply", "");
  Carry &carry = request.carries.begin()->second;
  carry.pinning = code.pinsArithmetic ? Carry::Safe : Carry::Unsafe;
  carry.preLinkPath = isMerged ? folder / "kernels.bc" : "";
  std::string object = sample->build(request);
  const Reply reply = must(llvm::json::parse<Reply>(folder.read("reply")));
  REQUIRE(reply.carried == 0);
  if (!reply.merged)
    return object;
  return Sample(carry.preLinkPath, flags)
      .build({.boundRecipes = {{.recipe = *reply.merged}}, .stage = Request::PostLink});
}

std::vector<std::string> GeneratedUnit::build(const Recipe &recipe, bool isMerged) {
  INFO(ct::describe(recipe), "\n", describe());
  folder.write("unit.o", recipe.empty() ? sample->plain()
                         : original     ? carriedObjectOf(recipe, isMerged)
                                        : objectOf(recipe, isMerged));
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
