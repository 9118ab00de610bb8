#include "driver/replay/merge.h"

#include "driver/replay/archive.h"

#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/MemoryBuffer.h>

namespace ct {
namespace {
using llvm::StringRef;
using llvm::object::ELFObjectFileBase;

/// The names that code outside the merged units defines, uses or exports.
class OutsideSymbols {
public:
  void addContent(StringRef content) {
    const auto object = llvm::expectedToOptional(
        llvm::object::ObjectFile::createELFObjectFile(llvm::MemoryBufferRef(content, "")));
    if (!object) {
      complete = false;
      return;
    }
    const auto &elf = llvm::cast<ELFObjectFileBase>(**object);
    for (const llvm::object::ELFSymbolRef &symbol :
         elf.isRelocatableObject() ? elf.symbols() : elf.getDynamicSymbolIterators())
      if (symbol.getBinding() != llvm::ELF::STB_LOCAL)
        names.emplace(llvm::expectedToOptional(symbol.getName()).value_or("").split('@').first);
  }

  void addFile(const Path &file) {
    const auto buffer = llvm::MemoryBuffer::getFile(file.string());
    addContent(buffer ? (*buffer)->getBuffer() : "");
  }

  /// Nothing if some input, such as assembly source or a linker script, could use any name.
  std::optional<std::set<std::string>> result() const {
    return complete ? std::optional(names) : std::nullopt;
  }

private:
  std::set<std::string> names = {"main"};
  bool complete = true;
};

/// These flags name symbols that no input mentions.
bool namesSymbols(const Image &image) {
  constexpr StringRef options[] = {"-r",        "-e",      "-u",         "-T", "-nostartfiles",
                                   "-nostdlib", "-static", "-static-pie"};
  return llvm::any_of(options, [&](StringRef option) { return image.call.has(option); }) ||
         llvm::any_of(image.call.wordsWith({Role::Link, Role::LinkerFlags}), [](StringRef word) {
           return word == "-r" || word.starts_with("-e") || word.starts_with("-u") ||
                  word.starts_with("-T") || word.contains("-wrap") || word.contains("-defsym") ||
                  word.contains("-entry") || word.contains("-init") || word.contains("-fini") ||
                  word == "-static";
         });
}

} // namespace

bool canMerge(const Unit &unit) {
  return llvm::none_of(unit.call.wordsWith({Role::Code, Role::Presentation}), [](StringRef word) {
    return word.starts_with("-flto") || word.starts_with("-gsplit-dwarf");
  });
}

llvm::Expected<MergedCode> mergeUnits(const Image &image, const std::map<UnitId, Path> &bitcode,
                                      const std::map<UnitId, Path> &objects, const Path &plainImage,
                                      const Path &output) {
  OutsideSymbols outside;
  outside.addFile(plainImage);
  for (const LinkInput &input : image.inputs) {
    const auto addUnlessReplaced = [&](size_t position, llvm::function_ref<void()> addOriginal) {
      const auto unit = input.units.find(position);
      if (unit == input.units.end() ||
          !(bitcode.contains(unit->second) || objects.contains(unit->second)))
        addOriginal();
      else if (!bitcode.contains(unit->second))
        outside.addFile(objects.at(unit->second));
    };
    if (input.isArchive)
      CT_CHECK(forEachMember(input.file, [&](const ArchiveMember &member) {
        addUnlessReplaced(member.position, [&] { outside.addContent(member.content); });
      }));
    else if (input.file.extension() != ".so") // What a shared library uses, the image exports.
      addUnlessReplaced(0, [&] { outside.addFile(input.file); });
  }
  std::vector<std::string> members;
  for (const UnitId unit : image.units())
    if (bitcode.contains(unit))
      members.push_back(bitcode.at(unit));
  return mergeBitcode(members, namesSymbols(image) ? std::nullopt : outside.result(), output);
}

} // namespace ct
