#pragma once

#include "driver/sandbox/system_calls.h"
#include "support/files.h"

#include <optional>
#include <sys/user.h>

namespace ct {

/// A thread of the workload while ptrace holds it still. It can be killed at any moment; reads
/// then come back empty and writes do nothing.
class Tracee {
public:
  explicit Tracee(pid_t thread);

  const SystemCall *call() const { return findSystemCall(registers.orig_rax); }
  uint64_t argument(int position) const;
  /// The program that it is running, as the kernel sees it.
  Path executable() const;

  /// The file, and the offset in it, of its next instruction. The path is empty if it has none.
  std::pair<Path, uint64_t> place() const;

  std::string readString(uint64_t address) const;
  uint64_t readWord(uint64_t address) const;
  bool write(uint64_t address, llvm::StringRef bytes) const;

  enum FinalLink { Follow, Keep };
  /// The canonical path that an argument means to this thread. Empty if it cannot be read.
  Path path(PathArgument where, FinalLink finalLink) const;

  struct Argument {
    int position;
    uint64_t value;
  };
  void setArgument(Argument argument);
  /// Copies `text` to the unused part of the stack and returns its address.
  std::optional<uint64_t> pushString(const std::string &text) const;
  /// Skips the call, which then returns `result`.
  void answer(int64_t result);
  /// Straight after an exec: makes it execute `program` with the same arguments and environment.
  void executeInstead(const Path &program);

private:
  Path procEntry(const std::string &name) const;
  Path canonical(const Path &absolute, FinalLink finalLink) const;
  void storeRegisters();

  pid_t thread;
  user_regs_struct registers{};
};

} // namespace ct
