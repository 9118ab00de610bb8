#include "driver/replay/surface.h"

#include <llvm/Object/ELFObjectFile.h>

#include <map>

namespace ct {
namespace {
using llvm::object::ELF64LEObjectFile;
using llvm::object::ELFSymbolRef;
using Lines = std::vector<std::string>;

llvm::Expected<Lines> exportsOf(const ELF64LEObjectFile &image) {
  CT_TRY(versions, image.readDynsymVersions());
  Lines lines;
  for (const auto &[index, symbol] : llvm::enumerate(image.getDynamicSymbolIterators())) {
    CT_TRY(name, symbol.getName());
    CT_TRY(flags, symbol.getFlags());
    const bool isVersioned = index < versions.size() && !versions[index].Name.empty();
    // A variable that is copied from a library has the version that is needed of that.
    if ((flags & ELFSymbolRef::SF_Undefined) ||
        ((flags & ELFSymbolRef::SF_Weak) && name.starts_with("_Z")) ||
        (isVersioned && !versions[index].IsVerDef && symbol.getELFType() == llvm::ELF::STT_OBJECT))
      continue;
    lines.push_back(
        "the export " + name.str() +
        (isVersioned ? (versions[index].IsVerDef ? "@@" : "@") + versions[index].Name : ""));
  }
  std::ranges::sort(lines);
  return lines;
}

llvm::Expected<Lines> librariesOf(const ELF64LEObjectFile &image) {
  const auto &file = image.getELFFile();
  CT_TRY(sections, file.sections());
  Lines lines;
  for (const auto &section : sections)
    if (section.sh_type == llvm::ELF::SHT_DYNAMIC) {
      CT_TRY(names, file.getLinkAsStrtab(section));
      CT_TRY(entries, file.dynamicEntries());
      for (const auto &entry : entries)
        if (entry.getTag() == llvm::ELF::DT_NEEDED)
          lines.push_back("the need for " + names.substr(entry.getVal()).split('\0').first.str());
    }
  return lines;
}

/// In a stripped image they have no names, and only their number shows.
llvm::Expected<Lines> initialisersOf(const ELF64LEObjectFile &image) {
  std::map<uint64_t, llvm::StringRef> names;
  for (const ELFSymbolRef symbol : image.symbols())
    if (symbol.getELFType() == llvm::ELF::STT_FUNC) {
      CT_TRY(address, symbol.getAddress());
      CT_TRY(name, symbol.getName());
      // A pass may add a suffix to a local name.
      llvm::StringRef &first = names.try_emplace(address, name.split('.').first).first->second;
      first = std::min(first, name.split('.').first);
    }
  std::map<uint64_t, int64_t> relocated;
  for (const llvm::object::SectionRef section :
       llvm::cast<llvm::object::ObjectFile>(image).dynamic_relocation_sections())
    for (const llvm::object::ELFRelocationRef relocation : section.relocations())
      relocated[relocation.getOffset()] =
          llvm::expectedToOptional(relocation.getAddend()).value_or(0);

  Lines lines;
  for (const llvm::object::ELFSectionRef section : image.sections()) {
    if (!llvm::is_contained(
            {llvm::ELF::SHT_PREINIT_ARRAY, llvm::ELF::SHT_INIT_ARRAY, llvm::ELF::SHT_FINI_ARRAY},
            section.getType()))
      continue;
    CT_TRY(content, section.getContents());
    for (uint64_t offset = 0; offset + 8 <= content.size(); offset += 8) {
      const uint64_t slot = section.getAddress() + offset;
      const uint64_t target = relocated.contains(slot)
                                  ? relocated[slot]
                                  : llvm::support::endian::read64le(content.data() + offset);
      lines.push_back(formatText("{} {}",
                                 section.getType() == llvm::ELF::SHT_FINI_ARRAY ? "the finaliser"
                                                                                : "the initialiser",
                                 names[target]));
    }
  }
  return lines;
}

llvm::Expected<Lines> surfaceOf(const Path &file) {
  CT_TRY(binary, llvm::object::ObjectFile::createObjectFile(file.string()));
  const auto *image = llvm::dyn_cast<ELF64LEObjectFile>(binary.getBinary());
  if (!image)
    return fail("{} is not a 64-bit ELF file", file.string());
  Lines all;
  for (const auto part : {exportsOf, librariesOf, initialisersOf}) {
    CT_TRY(lines, part(*image));
    all.append_range(lines);
  }
  return all;
}

} // namespace

llvm::Error requireSameSurface(const Path &plain, const Path &tuned) {
  CT_TRY(wanted, surfaceOf(plain));
  CT_TRY(found, surfaceOf(tuned));
  std::erase_if(wanted, [&](const std::string &line) {
    return line.starts_with("the initialiser _GLOBAL__sub_I_") && !llvm::is_contained(found, line);
  });
  const auto [missing, added] = std::ranges::mismatch(wanted, found);
  if (missing == wanted.end() && added == found.end())
    return llvm::Error::success();
  return fail("{} would have {} where it has {}", plain.filename().string(),
              added == found.end() ? "nothing" : *added,
              missing == wanted.end() ? "nothing" : *missing);
}

} // namespace ct
