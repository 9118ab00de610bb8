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
  /// Whether it runs 64-bit code whose memory we may read.
  bool isReadable() const;
  /// The program that it is running, as the kernel sees it.
  Path executable() const;

  /// The file, and the offset in it, of its next instruction. The path is empty if it has none.
  std::pair<Path, uint64_t> place() const;

  std::string readString(uint64_t address) const;
  std::string readBytes(uint64_t address, size_t size) const;
  uint64_t readWord(uint64_t address) const;
  bool write(uint64_t address, llvm::StringRef bytes) const;

  /// The link in /proc to what a descriptor, or AT_FDCWD, stands for.
  std::string linkTo(int descriptor) const;
  uint64_t positionOf(int descriptor) const;
  /// Puts bytes, and a NUL after them, on the unused part of the stack, and points the argument
  /// there.
  bool pass(int position, const std::string &bytes);
  void setArgument(int position, uint64_t value);
  void callInstead(unsigned number);
  /// What the call is to return, whatever the kernel says.
  void setResult(int64_t value) { result = value; }
  /// Skips the call, which then returns `value`.
  void answer(int64_t value);

  /// Compilers count on a system call leaving the argument registers as they were.
  struct Undo {
    user_regs_struct registers;
    std::optional<int64_t> result;
  };
  /// Puts the changes above into force. Returns what to undo when the call returns, if anything.
  std::optional<Undo> commit();
  void undo(const Undo &undo);

  /// Straight after an exec: makes it execute `program` with the same arguments and environment.
  void executeInstead(const Path &program);
  /// Likewise: replaces an argument with text that is no longer.
  void replaceArgument(llvm::StringRef old, const std::string &text) const;

  const pid_t thread;

private:
  Path procEntry(const std::string &name) const;
  void storeRegisters();

  user_regs_struct registers{}, original{};
  std::optional<int64_t> result;
  uint64_t pushed = 0;
  bool isAnswered = false;
};

} // namespace ct
