#include "driver/project/fingerprint.h"

#include <llvm/Support/MathExtras.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cstring>
#include <elf.h>

namespace ct {
namespace {

template <typename T>
T readAt(llvm::StringRef content, uint64_t offset) {
  T value{};
  const llvm::StringRef bytes = content.substr(offset, sizeof(T));
  if (bytes.size() == sizeof(T))
    std::memcpy(&value, bytes.data(), bytes.size());
  return value;
}

/// LLVM's object reader would bring the IR libraries into the wrapper, which must start quickly.
llvm::StringRef buildId(llvm::StringRef content) {
  const auto header = readAt<Elf64_Ehdr>(content, 0);
  if (!content.starts_with(ELFMAG) || header.e_ident[EI_CLASS] != ELFCLASS64)
    return {};
  for (unsigned i = 0; i < header.e_phnum; ++i) {
    const auto segment = readAt<Elf64_Phdr>(content, header.e_phoff + i * sizeof(Elf64_Phdr));
    if (segment.p_type != PT_NOTE)
      continue;
    for (llvm::StringRef notes = content.substr(segment.p_offset, segment.p_filesz);
         notes.size() >= sizeof(Elf64_Nhdr);) {
      const auto note = readAt<Elf64_Nhdr>(notes, 0);
      const uint64_t body = sizeof(note) + llvm::alignTo(note.n_namesz, 4);
      if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof(note)).starts_with("GNU"))
        return notes.substr(body, note.n_descsz);
      notes = notes.substr(body + llvm::alignTo(note.n_descsz, 4));
    }
  }
  return {};
}

} // namespace

std::string fingerprintOf(llvm::StringRef content) {
  if (const llvm::StringRef id = buildId(content); !id.empty())
    return hashText(id);
  constexpr size_t end = 256 << 10;
  return hashText(std::to_string(content.size()) + hashText(content.take_front(end)) +
                  hashText(content.substr(end).take_back(end)));
}

llvm::Expected<std::string> fingerprintFile(const Path &path) {
  if (!isFile(path))
    return fail("{} is missing", path.string());
  auto buffer = llvm::MemoryBuffer::getFile(path.string(), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false);
  if (!buffer)
    return fail("cannot read {}: {}", path.string(), buffer.getError().message());
  return fingerprintOf((*buffer)->getBuffer());
}

} // namespace ct
