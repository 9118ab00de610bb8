#include "driver/sandbox/system_calls.h"

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <linux/audit.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

namespace ct {
namespace {

using enum SystemCall::Kind;
constexpr int noFlags = SystemCall::noFlags, neverFollows = SystemCall::neverFollows;
constexpr PathArgument first{-1, 0}, second{-1, 1}, relative{0, 1}, descriptor{0, -1};
constexpr unsigned fchmodat2 = 452, lastKnownCall = 462;

// clang-format off
constexpr SystemCall table[] = {
  {SYS_openat, Open, relative}, {SYS_open, Open, first},
  {SYS_newfstatat, Look, relative, 3}, {SYS_statx, Look, relative, 2},
  {SYS_stat, Look, first}, {SYS_lstat, Look, first, neverFollows},
  {SYS_access, Look, first}, {SYS_faccessat, Look, relative}, {SYS_faccessat2, Look, relative, 3},
  {SYS_chdir, Look, first}, {SYS_statfs, Look, first}, {SYS_inotify_add_watch, Look, second},
  {SYS_getxattr, Look, first}, {SYS_lgetxattr, Look, first, neverFollows},
  {SYS_listxattr, Look, first}, {SYS_llistxattr, Look, first, neverFollows},
  {SYS_getdents64, List, descriptor}, {SYS_getcwd, GetFolder},
  {SYS_execve, Execute, first}, {SYS_execveat, Execute, relative, 4},
  {SYS_readlink, ReadLink, first, neverFollows}, {SYS_readlinkat, ReadLink, relative, neverFollows},
  {SYS_creat, Overwrite, first}, {SYS_truncate, Truncate, first},

  {SYS_chmod, Alter, first}, {SYS_fchmodat, Alter, relative}, {fchmodat2, Alter, relative, 3},
  {SYS_chown, Alter, first}, {SYS_lchown, Alter, first, neverFollows},
  {SYS_fchownat, Alter, relative, 4},
  {SYS_utime, Alter, first}, {SYS_utimes, Alter, first},
  {SYS_futimesat, Alter, relative}, {SYS_utimensat, Alter, relative, 3},
  {SYS_setxattr, Alter, first}, {SYS_lsetxattr, Alter, first, neverFollows},
  {SYS_removexattr, Alter, first}, {SYS_lremovexattr, Alter, first, neverFollows},
  {SYS_fchmod, Alter, descriptor, noFlags, {}, SYS_chmod},
  {SYS_fchown, Alter, descriptor, noFlags, {}, SYS_chown},
  {SYS_fsetxattr, Alter, descriptor, noFlags, {}, SYS_setxattr},
  {SYS_fremovexattr, Alter, descriptor, noFlags, {}, SYS_removexattr},

  {SYS_mkdir, Create, first, neverFollows}, {SYS_mkdirat, Create, relative, neverFollows},
  {SYS_mknod, Create, first, neverFollows}, {SYS_mknodat, Create, relative, neverFollows},
  {SYS_symlink, Create, second, neverFollows}, {SYS_symlinkat, Create, {1, 2}, neverFollows},
  {SYS_unlink, Remove, first}, {SYS_unlinkat, Remove, relative, 2},
  {SYS_rmdir, RemoveFolder, first},
  {SYS_rename, Rename, first, noFlags, second}, {SYS_renameat, Rename, relative, noFlags, {2, 3}},
  {SYS_renameat2, Rename, relative, 4, {2, 3}},
  {SYS_link, Link, first, noFlags, second}, {SYS_linkat, Link, relative, 4, {2, 3}},

  {SYS_bind, Bind}, {SYS_connect, Connect}, {SYS_flock, Lock, descriptor},
  {SYS_shmget, Share}, {SYS_semget, Share}, {SYS_msgget, Share}, {SYS_mq_open, Share},
  {SYS_mount, Forbidden}, {SYS_umount2, Forbidden}, {SYS_move_mount, Forbidden},
  {SYS_open_tree, Forbidden}, {SYS_fsopen, Forbidden}, {SYS_mount_setattr, Forbidden},
  {SYS_chroot, Forbidden}, {SYS_pivot_root, Forbidden}, {SYS_setns, Forbidden},
  {SYS_open_by_handle_at, Forbidden}, {SYS_swapon, Forbidden}, {SYS_acct, Forbidden},
  {SYS_ioctl, Forbidden},
};
// clang-format on

/// Programs fall back from these, as older kernels and containers lack them.
constexpr unsigned hidden[] = {SYS_openat2, SYS_io_uring_setup, SYS_getdents};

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

std::vector<sock_filter> stoppingFilter(bool stopsAtReads) {
  const auto verdict = [](uint32_t action) { return sock_filter{BPF_RET | BPF_K, 0, 0, action}; };
  const sock_filter stop = verdict(SECCOMP_RET_TRACE), allow = verdict(SECCOMP_RET_ALLOW),
                    absent = verdict(SECCOMP_RET_ERRNO | ENOSYS);
  std::vector<sock_filter> program{load(offsetof(seccomp_data, arch)),
                                   {BPF_JMP | BPF_JEQ | BPF_K, 1, 0, AUDIT_ARCH_X86_64},
                                   stop,
                                   load(offsetof(seccomp_data, nr)),
                                   skipUnless(BPF_JGT, lastKnownCall, 1),
                                   absent};
  const auto always = [&](unsigned number, sock_filter action) {
    program.append_range(std::array{skipUnless(BPF_JEQ, number, 1), action});
  };
  const auto when = [&](unsigned number, int argument, uint16_t test, uint32_t value,
                        sock_filter action) {
    program.append_range(
        std::array{skipUnless(BPF_JEQ, number, 4),
                   load(offsetof(seccomp_data, args) + sizeof(uint64_t) * argument),
                   skipUnless(test, value, 1), action, allow});
  };
  for (const SystemCall &call : table)
    if (call.number == SYS_ioctl)
      when(call.number, 1, BPF_JEQ, FS_IOC_SETFLAGS, stop);
    else if (call.kind == Open && !stopsAtReads)
      when(call.number, call.path.name + 1, BPF_JSET, writingFlags, stop);
    else if (call.kind >= Execute || stopsAtReads)
      always(call.number, stop);
  for (const unsigned number : hidden)
    always(number, absent);
  // A process that turns off its core dumps would also hide its paths from us. It has none anyway.
  when(SYS_prctl, 0, BPF_JEQ, PR_SET_DUMPABLE, verdict(SECCOMP_RET_ERRNO));
  program.push_back(allow);
  return program;
}

} // namespace ct
