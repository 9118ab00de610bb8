#include "driver/profile/discovery.h"

#include <llvm/ADT/STLExtras.h>

#include <fnmatch.h>
#include <set>

namespace ct {
namespace {

bool matches(const std::string &pattern, const Path &source, const Path &directory) {
  const std::string glob =
      llvm::StringRef(Path(pattern).lexically_normal().native()).rtrim('/').str();
  const auto fits = [&](const std::string &name) {
    return fnmatch(glob.c_str(), name.c_str(), FNM_LEADING_DIR) == 0;
  };
  if (glob == ".")
    return isWithin(source, directory);
  if (glob.starts_with("/"))
    return fits(source);
  // The folders above the project must not count: `--exclude test` in /home/test/project.
  const std::string relative = source.lexically_relative(directory);
  for (llvm::StringRef tail = relative; !tail.empty(); tail = tail.split('/').second)
    if (fits(tail.str()))
      return true;
  return false;
}

/// Whether `holder`, which has the code that `record` made, lies in a copy of that record's tree.
bool isInCopiedTree(const Path &holder, const Record &record, const Path &source) {
  const Path folder = holder.parent_path();
  const Path twin = resolve(folder, source.lexically_relative(record.output.parent_path()));
  return twin != source && isFile(folder / record.output.filename()) &&
         llvm::expectedToOptional(readFile(twin)) == llvm::expectedToOptional(readFile(source));
}

/// Records are found by content, so those of a moved or copied build lead to its old place.
llvm::Error checkPlace(const Project &project) {
  for (const Image &image : project.images)
    for (const LinkInput &input : image.inputs)
      for (const auto &[position, index] : input.units) {
        const Unit &unit = project.units[index];
        if (!isFile(unit.source))
          return fail("{} was built from {}, which is gone; clean, build again, then tune",
                      image.file.string(), unit.source.string());
        if (isInCopiedTree(image.file, image.record, unit.source) ||
            (unit.built && isInCopiedTree(input.file, unit.record, unit.source)))
          return fail("{} holds code that was copied from the build in {}; clean, build again "
                      "here, then tune",
                      image.file.string(), unit.record.directory.string());
      }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Project> findProject(const std::vector<LoadedFile> &loaded, const Path &program,
                                    const RecordStore &records) {
  Project project;
  std::set<Path> seen;
  // Libtool puts a script in the program's place.
  const Path hidden = program.parent_path() / ".libs";
  const std::set<Path> names = {program, hidden / program.filename(),
                                hidden / ("lt-" + program.filename().string())};
  for (const LoadedFile &file : loaded)
    if ((program.empty() || names.contains(file.file) || names.contains(file.program)) &&
        seen.insert(file.file).second)
      CT_CHECK(project.addImage(file.file, records).takeError());
  if (seen.empty() && !program.empty())
    return fail("the workload never ran {} as machine code; give --program a program or library "
                "that it runs",
                program.string());
  if (project.images.empty())
    return fail("{} built by clang-tune; clean, build again with CC=clang-tune and "
                "CXX=clang-tune++, then tune",
                program.empty() ? "nothing that the workload ran was"
                                : program.string() + " was not");
  CT_CHECK(checkPlace(project));
  return project;
}

bool SourceFilter::admits(const Path &source) const {
  const auto fits = [&](const std::string &pattern) { return matches(pattern, source, directory); };
  return (only.empty() || llvm::any_of(only, fits)) && llvm::none_of(exclude, fits);
}

llvm::Expected<std::vector<UnitId>> tunableUnits(const Project &project,
                                                 const SourceFilter &filter) {
  const std::string image = project.images.front().file;
  if (project.units.empty())
    return fail("{} was linked by clang-tune from objects that it did not compile; clean, then "
                "build again with CC=clang-tune and CXX=clang-tune++",
                image);
  std::vector<UnitId> units;
  const Unit *refused = nullptr;
  for (const auto &[index, unit] : project.units.entries())
    if (filter.admits(unit.source)) {
      if (unit.call.untunable.empty())
        units.push_back(index);
      else
        refused = &unit;
    }
  if (!units.empty())
    return units;
  if (refused)
    return fail("no unit of {} can be tuned ({}: {}); make a plain -O2 or -O3 build", image,
                refused->source.filename().string(), refused->call.untunable);
  return fail("--only and --exclude leave no source of {}; one of its sources is {}", image,
              project.units.front().source.lexically_relative(filter.directory).string());
}

} // namespace ct
