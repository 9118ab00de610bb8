#include "driver/merge/merged_link.h"

#include "driver/cache/rider.h"
#include "driver/merge/module_compile.h"
#include "driver/replay/archive.h"
#include "driver/replay/compile.h"
#include "driver/replay/surface.h"
#include "support/installation.h"
#include "support/parallel.h"

#include <ranges>

namespace ct {
namespace {

/// A link whose units are known by their places in it, and not by records.
struct LinkWithRiders {
  Image image;
  std::map<UnitId, Path> objects;
  std::map<UnitId, Rider> riders; ///< Those for an image of this name.
};

llvm::Expected<LinkWithRiders> findRiders(const Image &image,
                                          const std::map<UnitId, Path> &objects) {
  LinkWithRiders link{image};
  size_t units = 0;
  for (LinkInput &input : link.image.inputs) {
    const std::map<size_t, UnitId> recorded = std::exchange(input.units, {});
    const auto add = [&](size_t position, llvm::StringRef content) {
      const UnitId unit = input.units[position] = UnitId{units++};
      std::string replacement;
      if (recorded.contains(position) && objects.contains(recorded.at(position))) {
        link.objects[unit] = objects.at(recorded.at(position));
        content = replacement = llvm::expectedToOptional(readFile(link.objects[unit])).value_or("");
      }
      if (std::optional<Rider> rider = riderOf(content);
          rider && rider->membership.image == image.record.output.filename())
        link.riders[unit] = std::move(*rider);
    };
    if (input.isArchive)
      CT_CHECK(forEachMember(
          input.file, [&](const ArchiveMember &member) { add(member.position, member.content); }));
    else
      add(0, holdsRider(input) ? llvm::expectedToOptional(readFile(input.file)).value_or("") : "");
  }
  return link;
}

/// Keeps the riders of the winner with the most members in the link; first, one that has them all.
void keepOneWinner(LinkWithRiders &link, const TakenMembers &taken) {
  for (const auto &[input, positions] : llvm::zip_equal(link.image.inputs, taken))
    for (const auto &[position, unit] : input.units)
      if (input.isArchive && !llvm::is_contained(positions, position))
        link.riders.erase(unit);
  std::map<std::string, int64_t> present;
  for (const Rider &rider : std::views::values(link.riders))
    ++present[rider.membership.link];
  std::tuple<bool, int64_t, std::string> best;
  for (const Rider &rider : std::views::values(link.riders)) {
    const int64_t count = present[rider.membership.link];
    best = std::max(best, {count >= rider.membership.members, count, rider.membership.link});
  }
  std::erase_if(link.riders, [&](const auto &entry) {
    return entry.second.membership.link != std::get<std::string>(best);
  });
}

/// Returns the modules' objects.
llvm::Expected<std::vector<Path>> compileModules(const LinkWithRiders &link, const ThinLink &thin) {
  std::map<UnitId, Recipe> recipes;
  for (const auto &[unit, rider] : link.riders)
    recipes[unit] = rider.membership.recipe;
  std::vector<Path> objects(thin.modules.size());
  auto largestFirst = std::views::iota(0uz, objects.size()) | std::ranges::to<std::vector>();
  std::ranges::sort(largestFirst, std::greater(),
                    [&](size_t index) { return thin.modules[index].instructions; });
  CT_CHECK(runJobs(objects.size(), [&](size_t job) {
    const LinkedModule &module = thin.modules[largestFirst[job]];
    const Path &object = objects[largestFirst[job]] = Path(module.bitcode).replace_extension(".o");
    return ModuleCompile{link.image.record, link.riders.at(module.unit).flags, module.bitcode,
                         recipeFor(module, link.image, recipes)}
        .runUnlessKept(object);
  }));
  pruneKeptObjects();
  return objects;
}

/// Gives `record` the outcome.
llvm::Error merge(const Path &file, const Image &image, const std::map<UnitId, Path> &objects,
                  bool writesMap, Record &record) {
  CT_TRY(link, findRiders(image, objects));
  record.merging = Outcome::Plain;
  if (link.riders.empty())
    return llvm::Error::success();
  record.merging = Outcome::RecipeFailed;
  CT_TRY(scratch, TemporaryDirectory::create());
  CT_TRY(taken, membersTakenBy(link.image, link.objects, scratch.path(), {}));
  keepOneWinner(link, taken);
  if (link.riders.empty()) {
    record.merging = Outcome::CodeChanged;
    return llvm::Error::success();
  }

  std::map<UnitId, Path> bitcode;
  for (const auto &[unit, rider] : link.riders)
    CT_CHECK(writeFile(bitcode[unit] = scratch.path() / (numberOf(unit) + ".o"), rider.bitcode));
  CT_TRY(thin,
         ThinLink::run(link.image, bitcode, link.objects, taken, scratch.path() / "thin", {}));
  CT_TRY(compiled, compileModules(link, thin));
  LinkChanges changes{.objects = link.objects, .writesMap = writesMap};
  CT_CHECK(thin.addTo(changes, compiled, scratch.path(), {}));
  llvm::Expected<Path> linked = relink(link.image, changes, scratch.path() / "image", {});
  if (llvm::Error error = linked ? requireSameSurface(file, *linked) : linked.takeError()) {
    // The map has to be that of the image which stays.
    return llvm::joinErrors(std::move(error),
                            relink(link.image, {.objects = link.objects, .writesMap = writesMap},
                                   scratch.path() / "plain", {})
                                .takeError());
  }
  CT_CHECK(replaceFile(*linked, file));
  const Membership &membership = link.riders.begin()->second.membership;
  record.merging = std::ssize(link.riders) < membership.members ? Outcome::Carried : Outcome::Tuned;
  record.mergedLink = membership.link;
  return llvm::Error::success();
}

/// The objects of the sources that the link compiled by itself are gone.
llvm::Expected<std::map<UnitId, Path>> compileSources(Image &image, const Path &folder) {
  std::vector<Unit> units;
  std::map<UnitId, Path> objects;
  for (LinkInput &input : image.inputs)
    if (const Argument &argument = image.call.arguments[input.argument];
        argument.role == Role::Source) {
      const UnitId unit = input.units[0] = UnitId{units.size()};
      units.push_back(
          {.record = image.record, .call = image.call, .argument = argument, .source = input.file});
      objects[unit] = folder / (numberOf(unit) + ".o");
    }
  CT_CHECK(runJobs(units.size(), [&](size_t job) {
    return compileAsTheBuildWould(units[job], objects.at(UnitId{job}), {}).takeError();
  }));
  return objects;
}

} // namespace

llvm::Error mergeInto(const Path &file, const Image &image, const std::map<UnitId, Path> &objects) {
  Record unused;
  return merge(file, image, objects, /*writesMap=*/false, unused);
}

llvm::Error mergeAfterLink(const CompilerCall &call) {
  if (call.has("-r"))
    return llvm::Error::success();
  Image image{.record = Record::startedHere(call), .call = call};
  image.file = image.record.output = resolve(image.record.directory, call.outputFor({}));
  image.inputs = inputsOf(image.record, call);
  const std::optional<Path> state = llvm::expectedToOptional(stateDirectory());
  const std::optional<Record> recorded =
      state.and_then([&](const Path &folder) { return RecordStore(folder).findFile(image.file); });

  CT_TRY(scratch, TemporaryDirectory::create());
  CT_TRY(objects, compileSources(image, scratch.path()));
  Record record = recorded.value_or(Record());
  record.mergeProblem =
      llvm::toString(merge(image.file, image, objects, /*writesMap=*/true, record));
  return recorded ? RecordStore(*state).add(record) : llvm::Error::success();
}

} // namespace ct
