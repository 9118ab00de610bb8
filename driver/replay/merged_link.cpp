#include "driver/replay/merged_link.h"

#include "driver/cache/link_notes.h"
#include "driver/replay/compile.h"
#include "driver/replay/merge.h"
#include "driver/support/parallel.h"
#include "passes/ir/digest.h"
#include "passes/ir/frontend.h"

#include <llvm/IR/Module.h>

namespace ct {
namespace {

/// The units that may be members, by their names. Only the digest can tell for sure.
std::vector<size_t> suspectsOf(const Project &project, const LinkTuning &tuning) {
  std::vector<size_t> suspects;
  for (const auto &[index, unit] : llvm::enumerate(project.units))
    if (unit.outcome == Outcome::Tuned && unit.call.flagsDigest() == tuning.flags &&
        std::ranges::count(tuning.members, unit.source.filename().string(),
                           &LinkTuning::Member::name))
      suspects.push_back(index);
  return suspects;
}

/// The bitcode of the suspects whose sources still give the members' code.
llvm::Expected<std::map<size_t, Path>> parseMembers(const Project &project,
                                                    const LinkTuning &tuning, const Path &scratch) {
  const std::vector<size_t> suspects = suspectsOf(project, tuning);
  if (suspects.size() < tuning.members.size())
    return std::map<size_t, Path>();
  std::vector<Path> files(suspects.size());
  CT_CHECK(runJobs(suspects.size(), [&](size_t job) -> llvm::Error {
    const Path file = scratch / (std::to_string(job) + ".bc");
    CT_CHECK(emitBitcode(project.units[suspects[job]], file, {}).takeError());
    llvm::LLVMContext context;
    CT_TRY(module, readBitcode(file, context));
    if (std::ranges::count(tuning.members, codeDigest(*module), &LinkTuning::Member::digest))
      files[job] = file;
    return llvm::Error::success();
  }));
  std::map<size_t, Path> bitcode;
  for (const auto &[unit, file] : llvm::zip(suspects, files))
    if (!file.empty())
      bitcode[unit] = file;
  return bitcode;
}

llvm::Expected<Outcome> mergeAndLink(const Project &project, const LinkTuning &tuning) {
  const Image &image = project.images.front();
  CT_TRY(scratch, TemporaryDirectory::create());
  CT_TRY(bitcode, parseMembers(project, tuning, scratch.path()));
  if (bitcode.empty() || bitcode.size() != tuning.members.size())
    return Outcome::CodeChanged;

  LinkChanges changes{.merged = scratch.path() / "merged.o"};
  for (const auto &[index, unit] : llvm::enumerate(project.units))
    if (!unit.built && !bitcode.contains(index)) {
      changes.objects[index] = scratch.path() / (std::to_string(index) + ".o");
      CT_CHECK(compileAsTheBuildWould(unit, changes.objects[index], {}));
    }
  const Path merged = scratch.path() / "merged.bc";
  CT_TRY(code, mergeUnits(image, bitcode, changes.objects, image.file, merged));
  if (code.digest != tuning.offer.digest)
    return Outcome::CodeChanged;

  CT_TRY(applied, compileWithOffers(
                      bitcodeCommand(project.units[bitcode.begin()->first], merged, changes.merged),
                      merged, {{tuning.offer}}, {}));
  if (!applied)
    return Outcome::CodeChanged;
  for (const auto &[unit, file] : bitcode)
    changes.objects[unit] = "";
  CT_TRY(linked, relink(image, changes, scratch.path() / "image", {}));
  CT_CHECK(replaceFile(linked, image.file));
  return Outcome::Tuned;
}

} // namespace

llvm::Error applyLinkTuning(const Path &image, const RecordStore &records) {
  Project project;
  CT_TRY(isOurs, project.addImage(image, records));
  if (!isOurs)
    return llvm::Error::success();
  for (const Cache &cache : cachesWithLinkTuning(image)) {
    // Another project may have an image of the same name.
    if (llvm::none_of(project.units, [&](const Unit &unit) {
          const std::optional<Cache> own = Cache::find(unit.source, unit.record.directory);
          return own && own->directory() == cache.directory();
        }))
      continue;
    CT_TRY(tuning, cache.linkTuning(image));
    if (!tuning)
      continue;
    Record record = project.images.front().record;
    record.merging = tuning->compiler != compilerIdentity()
                         ? Outcome::CompilerChanged
                         : llvm::expectedToOptional(mergeAndLink(project, *tuning))
                               .value_or(Outcome::RecipeFailed);
    return records.add(record);
  }
  return llvm::Error::success();
}

} // namespace ct
