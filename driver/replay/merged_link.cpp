#include "driver/replay/merged_link.h"

#include "driver/cache/cache.h"
#include "driver/replay/compile.h"
#include "driver/replay/merge.h"
#include "driver/replay/merged_objects.h"
#include "passes/ir/digest.h"
#include "passes/ir/frontend.h"
#include "support/parallel.h"

#include <llvm/IR/Module.h>

namespace ct {
namespace {

/// The units that may be members, by their names. Only the digest can tell for sure.
std::vector<UnitId> suspectsOf(const Project &project, const Image &image,
                               const LinkTuning &tuning) {
  std::vector<UnitId> suspects;
  for (const UnitId index : image.units())
    if (const Unit &unit = project.units[index];
        unit.outcome == Outcome::Tuned && unit.call.flagsDigest() == tuning.flags &&
        std::ranges::contains(tuning.members, unit.source.filename().string(),
                              &LinkTuning::Member::name))
      suspects.push_back(index);
  return suspects;
}

/// The bitcode of the suspects whose sources still give the members' code.
llvm::Expected<std::map<UnitId, Path>> parseMembers(const Project &project, const Image &image,
                                                    const LinkTuning &tuning, const Path &scratch) {
  const std::vector<UnitId> suspects = suspectsOf(project, image, tuning);
  if (suspects.size() < tuning.members.size())
    return std::map<UnitId, Path>();
  std::vector<Path> files(suspects.size());
  CT_CHECK(runJobs(suspects.size(), [&](size_t job) -> llvm::Error {
    const Path file = scratch / (std::to_string(job) + ".bc");
    CT_CHECK(emitBitcode(project.units[suspects[job]], file, {}).takeError());
    llvm::LLVMContext context;
    CT_TRY(module, readBitcode(file, context));
    if (std::ranges::contains(tuning.members, codeDigest(*module), &LinkTuning::Member::digest))
      files[job] = file;
    return llvm::Error::success();
  }));
  std::map<UnitId, Path> bitcode;
  for (const auto &[unit, file] : llvm::zip(suspects, files))
    if (!file.empty())
      bitcode[unit] = file;
  return bitcode;
}

llvm::Expected<Outcome> mergeAndLink(const Project &project, const Image &image,
                                     const LinkTuning &tuning,
                                     const std::map<UnitId, Path> &objects, const Path &file) {
  CT_TRY(scratch, TemporaryDirectory::create());
  CT_TRY(bitcode, parseMembers(project, image, tuning, scratch.path()));
  if (bitcode.empty() || bitcode.size() != tuning.members.size())
    return Outcome::CodeChanged;

  LinkChanges changes{.objects = objects, .merged = scratch.path() / "merged.o"};
  for (const auto &[index, unit] : project.units.entries())
    if (!unit.built && !bitcode.contains(index) && !objects.contains(index)) {
      changes.objects[index] = scratch.path() / (numberOf(index) + ".o");
      CT_CHECK(compileAsTheBuildWould(unit, changes.objects[index], {}));
    }
  const Path merged = scratch.path() / "merged.bc";
  CT_TRY(code, mergeUnits(image, bitcode, changes.objects, file, merged));
  if (code.digest != tuning.bound.digest)
    return Outcome::CodeChanged;

  CT_TRY(applied, MergedCompile(project.units[bitcode.begin()->first], merged, tuning.bound)
                      .run(changes.merged));
  if (!applied)
    return Outcome::CodeChanged;
  for (const UnitId unit : llvm::make_first_range(bitcode))
    changes.objects[unit] = "";
  CT_TRY(linked, relink(image, changes, scratch.path() / "image", {}));
  CT_CHECK(replaceFile(linked, file));
  return Outcome::Tuned;
}

} // namespace

Outcome applyLinkTuning(const Project &project, const Image &image,
                        const std::map<UnitId, Path> &objects, const Path &file) {
  for (const UnitId index : image.units()) {
    const Unit &unit = project.units[index];
    if (unit.outcome != Outcome::Tuned)
      continue;
    const std::optional<Cache> cache = Cache::find(unit.source, unit.record.directory);
    const auto tuning = cache ? llvm::expectedToOptional(cache->linkTuning(image.record.output))
                                    .value_or(std::nullopt)
                              : std::nullopt;
    if (!tuning)
      continue;
    if (tuning->compiler != compilerIdentity())
      return Outcome::CompilerChanged;
    return llvm::expectedToOptional(mergeAndLink(project, image, *tuning, objects, file))
        .value_or(Outcome::RecipeFailed);
  }
  return Outcome::Plain;
}

llvm::Error applyLinkTuning(const Path &image, const RecordStore &records) {
  Project project;
  CT_TRY(isOurs, project.addImage(image, records));
  if (!isOurs)
    return llvm::Error::success();
  Record record = project.images.front().record;
  record.merging = applyLinkTuning(project, project.images.front(), {}, image);
  return records.add(record);
}

} // namespace ct
