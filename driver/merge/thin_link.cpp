#include "driver/merge/thin_link.h"

#include "driver/merge/resolution.h"
#include "driver/replay/compile.h"
#include "passes/ir/frontend.h"
#include "passes/ir/imports.h"
#include "passes/ir/parts.h"
#include "passes/transforms/marks.h"
#include "support/installation.h"
#include "support/parallel.h"

#include <llvm/IR/Module.h>
#include <llvm/LTO/LTOBackend.h>
#include <llvm/Support/TargetSelect.h>

#include <ranges>

namespace ct {
namespace {

/// Each member's bitcode file -> its place in the link.
using Places = std::map<std::string, uint32_t>;

llvm::Error importInto(llvm::Module &module, const Places &places) {
  const std::string &file = module.getModuleIdentifier();
  CT_TRY(index, llvm::getModuleSummaryIndexForFile(file + ".thinlto.bc"));
  // The hash goes into the names of promoted symbols, and a real one would change with the folder.
  for (auto &entry : index->modulePaths())
    entry.second = {0, 1 + places.at(entry.first().str())};
  llvm::DenseMap<llvm::StringRef, llvm::GVSummaryMapTy> byModule;
  index->collectDefinedGVSummariesPerModule(byModule);
  llvm::FunctionImporter::ImportIDTable ids;
  llvm::FunctionImporter::ImportMapTy imports(ids);
  if (!llvm::lto::initImportList(module, *index, imports))
    return fail("cannot read the imports of {}", file);

  llvm::lto::Config config;
  config.RelocModel = std::nullopt; // The module's own.
  config.PostImportModuleHook = [](unsigned, const llvm::Module &) { return false; };
  return llvm::lto::thinBackend(config, 0, nullptr, module, *index, imports, byModule[file],
                                nullptr,
                                /*CodeGenOnly=*/false);
}

llvm::Expected<std::vector<LinkedModule>> modulesOf(UnitId unit, const Path &file,
                                                    const Places &places,
                                                    const Resolution &resolution, bool staysApart) {
  llvm::LLVMContext context;
  context.enableDebugTypeODRUniquing();
  CT_TRY(module, readBitcode(file, context));
  std::vector<ModulePart> parts;
  if (staysApart) {
    parts.push_back({std::move(module)});
  } else {
    CT_CHECK(importInto(*module, places));
    dropUnsafeImports(*module, resolution.interposable);
    parts = splitIntoParts(std::move(module), ".unit" + std::to_string(places.at(file)));
  }
  std::vector<LinkedModule> modules;
  for (const auto &[part, isHot] : parts) {
    modules.push_back({unit, formatText("{}.{}.bc", file.native(), modules.size()), sitesIn(*part),
                       isHot, part->getInstructionCount()});
    CT_CHECK(writeBitcode(*part, modules.back().bitcode));
  }
  return modules;
}

} // namespace

llvm::Expected<ThinLink> ThinLink::run(const Image &image, const std::map<UnitId, Path> &bitcode,
                                       const std::map<UnitId, Path> &objects, TakenMembers taken,
                                       const Path &folder, const Limits &limits) {
  llvm::InitializeNativeTarget();
  std::vector<UnitId> members = image.units();
  std::erase_if(members, [&](UnitId unit) { return !bitcode.contains(unit); });
  Places places;
  for (const UnitId unit : members)
    places.try_emplace(bitcode.at(unit), places.size());

  std::set<UnitId> joined(std::from_range, members);
  Resolution resolution;
  do {
    std::erase_if(joined, [&](UnitId unit) { return resolution.redirecting.contains(unit); });
    LinkChanges changes{.objects = objects, .taken = taken, .loose = joined};
    for (const UnitId unit : joined)
      changes.objects[unit] = bitcode.at(unit);
    resolution = {};
    if (!joined.empty())
      CT_CHECK(resolveSymbols(image, changes, folder, limits).moveInto(resolution));
  } while (!resolution.redirecting.empty());

  std::vector<std::vector<LinkedModule>> modules(members.size());
  CT_CHECK(runJobs(members.size(), [&](size_t job) {
    const UnitId unit = members[job];
    return modulesOf(unit, bitcode.at(unit), places, resolution, !joined.contains(unit))
        .moveInto(modules[job]);
  }));
  return ThinLink{modules | std::views::join | std::ranges::to<std::vector>(), std::move(taken)};
}

llvm::Error ThinLink::addTo(LinkChanges &changes, const std::vector<Path> &objects,
                            const Path &folder, const Limits &limits) const {
  changes.taken = taken;
  std::map<UnitId, Arguments> parts;
  for (const auto &[module, object] : llvm::zip_equal(modules, objects))
    parts[module.unit].push_back(object);
  for (const auto &[unit, files] : parts) {
    Path &object = changes.objects[unit] = files.front();
    if (files.size() == 1)
      continue;
    object = folder / ("joined-" + numberOf(unit) + ".o");
    Command join{.arguments = {lldPath(), "-r", "-o", object}};
    join.arguments.append_range(files);
    CT_CHECK(runToSuccess(join, limits));
  }
  return llvm::Error::success();
}

} // namespace ct
