#include "driver/profile/sampling.h"

#include "driver/replay/archive.h"

#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/Parallel.h>

#include <numeric>

namespace ct {
namespace {
namespace object = llvm::object;

constexpr size_t mostUnits = 48;
constexpr int enoughSamples = 2000;

/// A static function's name comes after that of its source file.
using Heat = std::map<std::string, int>;

/// Calls `visit` with the name, the offset in the file and the size of each function that an object
/// or image defines. Returns false if it has no symbols to go by.
bool forEachFunction(llvm::StringRef content,
                     llvm::function_ref<void(const std::string &, uint64_t, uint64_t)> visit) {
  const auto file = llvm::expectedToOptional(
      object::ObjectFile::createELFObjectFile(llvm::MemoryBufferRef(content, "")));
  if (!file || (*file)->symbols().empty())
    return false;
  std::string source;
  for (const object::ELFSymbolRef symbol : (*file)->symbols()) {
    const std::string name = llvm::expectedToOptional(symbol.getName()).value_or("").str();
    const auto section = llvm::expectedToOptional(symbol.getSection());
    if (symbol.getELFType() == llvm::ELF::STT_FILE)
      source = name;
    if (symbol.getELFType() != llvm::ELF::STT_FUNC || !section ||
        *section == (*file)->section_end())
      continue;
    const object::ELFSectionRef holder = **section;
    visit((symbol.getBinding() == llvm::ELF::STB_LOCAL ? source : "") + "/" + name,
          llvm::expectedToOptional(symbol.getValue()).value_or(0) - holder.getAddress() +
              holder.getOffset(),
          symbol.getSize());
  }
  return true;
}

std::unique_ptr<llvm::MemoryBuffer> mapped(const Path &file) {
  auto buffer = llvm::MemoryBuffer::getFile(file.string(), false, false);
  return buffer ? std::move(*buffer) : llvm::MemoryBuffer::getMemBuffer("");
}

Heat heatOf(const Image &image, const std::map<uint64_t, int> &offsets) {
  Heat heat;
  // The image may be a stripped copy of what the link made.
  for (const Path &file : {image.file, image.record.output})
    if (forEachFunction(mapped(file)->getBuffer(),
                        [&](const std::string &name, uint64_t start, uint64_t size) {
                          for (auto at = offsets.lower_bound(start);
                               at != offsets.end() && at->first < start + size; ++at)
                            heat[name] += at->second;
                        }))
      break;
  return heat;
}

/// An inline function counts for the first unit that has it, whose copy the linker keeps. A hidden
/// one is static in the image, under some other file's name.
llvm::Error addHeatOfUnits(const Image &image, const Heat &heat, std::map<UnitId, int> &units) {
  Heat global;
  for (const auto &[name, count] : heat)
    global[name.substr(name.rfind('/'))] += count;
  const auto add = [&](UnitId unit, llvm::StringRef content) {
    forEachFunction(content, [&](const std::string &name, uint64_t, uint64_t) {
      if (const auto first = global.extract(name))
        units[unit] += first.mapped();
      else if (!name.starts_with('/') && heat.contains(name))
        units[unit] += heat.at(name);
    });
  };
  for (const LinkInput &input : image.inputs)
    if (input.isArchive)
      CT_CHECK(forEachMember(input.file, [&](const ArchiveMember &member) {
        if (input.units.contains(member.position))
          add(input.units.at(member.position), member.content);
      }));
    else if (!input.units.empty())
      add(input.units.begin()->second, mapped(input.file)->getBuffer());
  return llvm::Error::success();
}

bool isCheapToProfile(const Project &project, const Budget &budget) {
  Seconds seconds{};
  for (const Unit &unit : project.units)
    seconds += unit.record.seconds / unit.record.sources.size();
  return project.units.size() <= mostUnits ||
         seconds / llvm::parallel::getThreadCount() < budget * shares::profilingAllUnits;
}

llvm::Expected<Samples> sampleFor(const Project &project, Runner &runner, const Budget &budget) {
  Samples samples;
  const Deadline deadline = currentTime() + budget * shares::sampling;
  for (int count = 0; count < enoughSamples && currentTime() < deadline;) {
    CT_CHECK(runner.sample(samples, budget * shares::sampledRun));
    count = 0;
    for (const Image &image : project.images)
      for (const auto &[offset, hits] : samples[image.file])
        count += hits;
  }
  return samples;
}

} // namespace

llvm::Expected<std::vector<UnitId>> unitsWorthProfiling(const Project &project, Runner &runner,
                                                        const Budget &budget) {
  std::vector<UnitId> units(std::from_range, project.units.ids());
  if (isCheapToProfile(project, budget))
    return units;
  CT_TRY(samples, sampleFor(project, runner, budget));
  std::map<UnitId, int> heat;
  for (const Image &image : project.images)
    CT_CHECK(addHeatOfUnits(image, heatOf(image, samples[image.file]), heat));
  // Stripped images and the objects of a link-time optimiser tell nothing.
  if (heat.empty())
    return units;
  std::ranges::stable_sort(units, std::greater(),
                           [&](UnitId unit) { return heat.contains(unit) ? heat.at(unit) : 0; });
  // A unit that has no object must be compiled anyway.
  const auto cold =
      std::remove_if(units.begin() + static_cast<ptrdiff_t>(std::min(heat.size(), mostUnits)),
                     units.end(), [&](UnitId unit) { return project.units[unit].built; });
  units.erase(cold, units.end());
  return units;
}

} // namespace ct
