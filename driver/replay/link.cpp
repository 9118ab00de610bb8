#include "driver/replay/link.h"

#include "driver/replay/archive.h"
#include "driver/replay/compile.h"

#include <llvm/Object/ELFObjectFile.h>

namespace ct {
namespace {
using llvm::StringRef;

/// Drops the linker's flags that would write over the user's map or depfile. A flag and its value
/// can come in separate arguments, so one filter sees them all.
class SideFileFilter {
public:
  bool keeps(StringRef value) {
    if (std::exchange(dropNext, false))
      return false;
    const auto [name, path] = value.ltrim('-').split('=');
    if (!value.starts_with("-") || (name != "Map" && name != "dependency-file"))
      return true;
    dropNext = path.empty();
    return false;
  }

private:
  bool dropNext = false;
};

/// The files that take the place of an input; nothing if it is unchanged.
llvm::Expected<std::optional<Arguments>> replacementOf(const LinkInput &input,
                                                       const LinkChanges &changes, Path &merged,
                                                       const Path &archiveCopy) {
  std::map<size_t, Path> members;
  Arguments files;
  for (const auto &[position, unit] : input.units)
    if (const auto object = changes.objects.find(unit); object != changes.objects.end()) {
      members[position] = object->second;
      if (object->second.empty() && !merged.empty())
        files.push_back(std::exchange(merged, {}));
    }
  if (members.empty())
    return std::nullopt;
  if (input.isArchive) {
    std::error_code ignored;
    std::filesystem::create_directories(archiveCopy.parent_path(), ignored);
    CT_CHECK(rewriteArchive(input.file, members, archiveCopy));
    files.push_back(archiveCopy);
  } else if (!members[0].empty()) {
    files.push_back(members[0]);
  }
  return files;
}

/// Archives with changed members are copied into `scratch`.
llvm::Expected<Command> linkCommand(const Image &image, const LinkChanges &changes,
                                    const Path &output, const Path &scratch) {
  std::map<std::pair<size_t, std::string>, Arguments> replaced;
  Path merged = changes.merged;
  for (const auto &[index, input] : llvm::enumerate(image.inputs)) {
    // The name stays, for --exclude-libs.
    const Path copy = scratch / ("input-" + std::to_string(index)) / input.file.filename();
    CT_TRY(files, replacementOf(input, changes, merged, copy));
    if (files)
      replaced[{input.argument, input.spelling}] = *files;
  }

  Arguments words = {"-Qunused-arguments", "-w", "-o", output};
  SideFileFilter filter;
  for (const auto &[index, argument] : llvm::enumerate(image.call.arguments)) {
    const auto replacement = [&](const std::string &value) {
      return replaced.find({index, value});
    };
    const bool wantsStatic = argument.option == "-static" || argument.option == "-static-pie";
    if (argument.role == Role::Output || argument.role == Role::SideOutput ||
        (wantsStatic && !changes.runtime.empty()))
      continue;
    if (argument.role == Role::LinkerFlags) {
      for (const std::string &value : argument.values)
        if (filter.keeps(value))
          for (const std::string &word :
               replacement(value) == replaced.end() ? Arguments{value} : replacement(value)->second)
            llvm::append_values(words, "-Xlinker", word);
    } else if (!argument.values.empty() && replacement(argument.values[0]) != replaced.end()) {
      llvm::append_values(words, "-x", "none");
      llvm::append_range(words, replacement(argument.values[0])->second);
      llvm::append_values(words, "-x", argument.language);
    } else {
      llvm::append_range(words, argument.words);
    }
  }
  if (!changes.runtime.empty())
    llvm::append_values(words, "-Wl,-Bdynamic", "-x", "none", changes.runtime.string(), "-Xlinker",
                        "-rpath", "-Xlinker", changes.runtime.parent_path().string());
  return image.record.command(words);
}

} // namespace

llvm::Expected<Path> relink(const Image &image, const LinkChanges &changes, const Path &folder,
                            const Limits &limits) {
  std::error_code ignored;
  std::filesystem::create_directories(folder, ignored);
  CT_TRY(scratch, TemporaryDirectory::create(folder));
  const Path output = folder / image.file.filename();
  CT_TRY(command, linkCommand(image, changes, output, scratch.path()));
  if (llvm::Error error = runToSuccess(command, limits))
    return fail("cannot link {} as it was recorded: {}", image.file.string(),
                llvm::toString(std::move(error)));
  return output;
}

llvm::Expected<std::string> loadedContentHash(const Path &file, bool codeOnly) {
  CT_TRY(binary, llvm::object::ObjectFile::createObjectFile(file.string()));
  std::string hashes;
  for (const llvm::object::ELFSectionRef section : binary.getBinary()->sections()) {
    const uint64_t wanted = codeOnly ? llvm::ELF::SHF_EXECINSTR : llvm::ELF::SHF_ALLOC;
    if (!(section.getFlags() & wanted) || section.getType() == llvm::ELF::SHT_NOTE)
      continue;
    CT_TRY(content, section.getContents());
    hashes += hashText(content);
  }
  return hashText(hashes);
}

} // namespace ct
