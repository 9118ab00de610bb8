#include "driver/sandbox/shared_object.h"

#include <cstring>
#include <elf.h>
#include <fstream>

namespace ct {
namespace {

template <typename Record>
bool readAt(std::ifstream &file, uint64_t offset, Record &record) {
  file.seekg(static_cast<std::streamoff>(offset));
  return file.read(reinterpret_cast<char *>(&record), sizeof record).good();
}

bool isMarkedAsProgram(std::ifstream &file, const Elf64_Phdr &dynamic) {
  Elf64_Dyn entry{};
  for (uint64_t at = dynamic.p_offset; readAt(file, at, entry) && entry.d_tag != DT_NULL;
       at += sizeof entry)
    if (entry.d_tag == DT_FLAGS_1)
      return (entry.d_un.d_val & DF_1_PIE) != 0;
  return false;
}

} // namespace

bool isSharedObject(const Path &path) {
  // Reading a pipe, a device or a kernel file could block, or take the workload's input.
  if (!isFile(path) || isWithin(path, "/proc") || isWithin(path, "/sys"))
    return false;
  std::ifstream file(path, std::ios::binary);
  Elf64_Ehdr header{};
  if (!readAt(file, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_type != ET_DYN)
    return false;
  Elf64_Phdr segment{};
  for (unsigned i = 0; i < header.e_phnum; ++i)
    if (readAt(file, header.e_phoff + i * sizeof segment, segment) && segment.p_type == PT_DYNAMIC)
      return !isMarkedAsProgram(file, segment);
  return false;
}

} // namespace ct
