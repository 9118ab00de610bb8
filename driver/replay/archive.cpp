#include "driver/replay/archive.h"

#include <llvm/Object/ArchiveWriter.h>

#include <ranges>

namespace ct {
namespace {
using llvm::object::Archive;

llvm::Expected<llvm::object::OwningBinary<llvm::object::Binary>> openArchive(const Path &archive) {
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

llvm::Error forEachMember(const Path &archive,
                          llvm::function_ref<void(const ArchiveMember &)> visit) {
  CT_TRY(binary, openArchive(archive));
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

llvm::Error rewriteArchive(const Path &archive, const std::map<size_t, MemberCopy> &changes,
                           const Path &output, std::optional<std::vector<size_t>> order) {
  CT_TRY(binary, openArchive(archive));
  llvm::Error error = llvm::Error::success();
  const std::vector<Archive::Child> members = membersOf(*binary.getBinary(), error);
  CT_CHECK(std::move(error));
  if (!order)
    order.emplace(std::from_range, std::views::iota(0uz, members.size()));
  static const MemberCopy unchanged;
  std::vector<llvm::NewArchiveMember> written;
  for (const size_t position : *order) {
    if (position >= members.size())
      return fail("{} has changed; build again", archive.string());
    const MemberCopy &change = changes.contains(position) ? changes.at(position) : unchanged;
    CT_TRY(name, members[position].getName());
    CT_TRY(copy,
           change.replacement.empty()
               ? llvm::NewArchiveMember::getOldMember(members[position], /*Deterministic=*/true)
               : llvm::NewArchiveMember::getFile(change.replacement.string(), true));
    copy.MemberName =
        change.name.empty() ? name.substr(name.rfind('/') + 1) : llvm::StringRef(change.name);
    written.push_back(std::move(copy));
  }
  return llvm::writeArchive(output.string(), written, llvm::SymtabWritingMode::NormalSymtab,
                            Archive::K_GNU, /*Deterministic=*/true, /*Thin=*/false);
}

} // namespace ct
