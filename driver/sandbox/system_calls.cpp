#include "driver/sandbox/system_calls.h"

#include <cstddef>
#include <cstdint>
#include <linux/audit.h>
#include <linux/seccomp.h>
#include <sys/syscall.h>

namespace ct {
namespace {

constexpr SystemCall table[] = {
    {SYS_execve, SystemCall::Execute, {-1, 0}},
    {SYS_execveat, SystemCall::Execute, {0, 1}},
    {SYS_readlink, SystemCall::ReadLink, {-1, 0}},
    {SYS_readlinkat, SystemCall::ReadLink, {0, 1}},
    {SYS_open, SystemCall::Open, {-1, 0}},
    {SYS_openat, SystemCall::Open, {0, 1}},
    {SYS_openat2, SystemCall::OpenIndirect, {0, 1}},
    {SYS_creat, SystemCall::Overwrite, {-1, 0}},
    {SYS_truncate, SystemCall::Overwrite, {-1, 0}},
    {SYS_mkdir, SystemCall::Create, {-1, 0}},
    {SYS_mkdirat, SystemCall::Create, {0, 1}},
    {SYS_mknod, SystemCall::Create, {-1, 0}},
    {SYS_mknodat, SystemCall::Create, {0, 1}},
    {SYS_symlink, SystemCall::Create, {-1, 1}},
    {SYS_symlinkat, SystemCall::Create, {1, 2}},
    {SYS_unlink, SystemCall::Remove, {-1, 0}},
    {SYS_unlinkat, SystemCall::Remove, {0, 1}},
    {SYS_rmdir, SystemCall::Remove, {-1, 0}},
    {SYS_rename, SystemCall::Rename, {-1, 0}, {-1, 1}},
    {SYS_renameat, SystemCall::Rename, {0, 1}, {2, 3}},
    {SYS_renameat2, SystemCall::Rename, {0, 1}, {2, 3}},
    {SYS_link, SystemCall::Link, {-1, 0}, {-1, 1}},
    {SYS_linkat, SystemCall::Link, {0, 1}, {2, 3}},
};

sock_filter load(size_t offset) {
  return {BPF_LD | BPF_W | BPF_ABS, 0, 0, static_cast<uint32_t>(offset)};
}

/// Skips `instructions` unless the loaded word passes `test` against `value`.
sock_filter skipUnless(uint16_t test, uint32_t value, uint8_t instructions) {
  return {static_cast<uint16_t>(BPF_JMP | test | BPF_K), 0, instructions, value};
}

} // namespace

const SystemCall *findSystemCall(unsigned long long number) {
  for (const SystemCall &call : table)
    if (call.number == number)
      return &call;
  return nullptr;
}

std::vector<sock_filter> stoppingFilter(bool stopAtReadOnlyOpens) {
  constexpr sock_filter stop{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_TRACE};
  constexpr sock_filter allow{BPF_RET | BPF_K, 0, 0, SECCOMP_RET_ALLOW};
  std::vector<sock_filter> program{load(offsetof(seccomp_data, arch)),
                                   {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, AUDIT_ARCH_X86_64},
                                   allow,
                                   load(offsetof(seccomp_data, nr))};
  for (const SystemCall &call : table) {
    if (call.kind != SystemCall::Open || stopAtReadOnlyOpens) {
      program.insert(program.end(), {skipUnless(BPF_JEQ, call.number, 1), stop});
      continue;
    }
    const size_t flags = offsetof(seccomp_data, args) + sizeof(uint64_t) * (call.path.name + 1);
    program.insert(program.end(), {skipUnless(BPF_JEQ, call.number, 4), load(flags),
                                   skipUnless(BPF_JSET, writingFlags, 1), stop, allow});
  }
  program.push_back(allow);
  return program;
}

} // namespace ct
