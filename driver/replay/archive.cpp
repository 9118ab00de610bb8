#include "driver/replay/archive.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Object/ArchiveWriter.h>

namespace ct {
namespace {
using llvm::object::Archive;

llvm::Expected<llvm::object::OwningBinary<llvm::object::Binary>> open(const Path &archive) {
  auto binary = llvm::object::createBinary(archive.string());
  if (!binary)
    return fail("cannot read {}: {}", archive.string(), llvm::toString(binary.takeError()));
  if (!binary->getBinary()->isArchive())
    return fail("{} is no longer an archive; build again", archive.string());
  return binary;
}

std::vector<Archive::Child> membersOf(const llvm::object::Binary &archive, llvm::Error &error) {
  const auto children = llvm::cast<Archive>(archive).children(error);
  std::vector<Archive::Child> members;
  for (const Archive::Child &child : children)
    members.push_back(child);
  return members;
}

} // namespace

bool isArchive(const Path &file) {
  llvm::file_magic magic;
  return !llvm::identify_magic(file.string(), magic) && magic == llvm::file_magic::archive;
}

llvm::Error forEachMember(const Path &archive,
                          llvm::function_ref<void(const ArchiveMember &)> visit) {
  CT_TRY(binary, open(archive));
  llvm::Error error = llvm::Error::success();
  const std::vector<Archive::Child> members = membersOf(*binary.getBinary(), error);
  CT_CHECK(std::move(error));
  for (const auto &[position, member] : llvm::enumerate(members)) {
    CT_TRY(name, member.getName());
    CT_TRY(content, member.getBuffer());
    visit({position, name, content});
  }
  return llvm::Error::success();
}

llvm::Error rewriteArchive(const Path &archive, const std::map<size_t, Path> &replacements,
                           const Path &output) {
  CT_TRY(binary, open(archive));
  llvm::Error error = llvm::Error::success();
  const std::vector<Archive::Child> members = membersOf(*binary.getBinary(), error);
  CT_CHECK(std::move(error));
  std::vector<llvm::NewArchiveMember> written;
  for (const auto &[position, member] : llvm::enumerate(members)) {
    const auto replacement = replacements.find(position);
    if (replacement != replacements.end() && replacement->second.empty())
      continue;
    CT_TRY(name, member.getName());
    CT_TRY(copy, replacement == replacements.end()
                     ? llvm::NewArchiveMember::getOldMember(member, /*Deterministic=*/true)
                     : llvm::NewArchiveMember::getFile(replacement->second.string(), true));
    copy.MemberName = name.substr(name.rfind('/') + 1);
    written.push_back(std::move(copy));
  }
  return llvm::writeArchive(output.string(), written, llvm::SymtabWritingMode::NormalSymtab,
                            Archive::K_GNU, /*Deterministic=*/true, /*Thin=*/false);
}

} // namespace ct
