#include "driver/sandbox/tracee.h"

#include "driver/sandbox/file_state.h"

#include <climits>
#include <cstring>
#include <fstream>
#include <linux/audit.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

namespace ct {
namespace {

constexpr unsigned long long user_regs_struct::*argumentRegisters[] = {
    &user_regs_struct::rdi, &user_regs_struct::rsi, &user_regs_struct::rdx,
    &user_regs_struct::r10, &user_regs_struct::r8,  &user_regs_struct::r9};

bool readMemory(pid_t thread, uint64_t address, void *buffer, size_t size) {
  const iovec local{buffer, size}, remote{reinterpret_cast<void *>(address), size};
  return process_vm_readv(thread, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(size);
}

} // namespace

Tracee::Tracee(pid_t thread) : thread(thread) {
  if (ptrace(PTRACE_GETREGS, thread, nullptr, &registers) != 0)
    registers.orig_rax = -1;
  original = registers;
}

uint64_t Tracee::argument(int position) const {
  return original.*argumentRegisters[position];
}

bool Tracee::isReadable() const {
  __ptrace_syscall_info call{};
  char byte = 0;
  // One that was just killed makes no call.
  return ptrace(PTRACE_GET_SYSCALL_INFO, thread, sizeof call, &call) < 0 ||
         (call.arch == AUDIT_ARCH_X86_64 &&
          (readMemory(thread, registers.rsp, &byte, 1) || errno != EPERM));
}

Path Tracee::procEntry(const std::string &name) const {
  return "/proc/" + std::to_string(thread) + "/" + name;
}

Path Tracee::executable() const {
  return targetOf(procEntry("exe"));
}

std::pair<Path, uint64_t> Tracee::place() const {
  std::ifstream maps(procEntry("maps"));
  uint64_t start = 0, end = 0, offset = 0;
  char dash = 0;
  for (std::string access, rest;
       getline(maps >> std::hex >> start >> dash >> end >> access >> offset, rest);)
    if (start <= registers.rip && registers.rip < end)
      return {rest.substr(std::min(rest.find('/'), rest.size())), registers.rip - start + offset};
  return {};
}

std::string Tracee::readString(uint64_t address) const {
  // An aligned block never reaches into the next page, which may be unmapped.
  char block[256];
  std::string text;
  while (text.size() < PATH_MAX) {
    const size_t size = sizeof block - address % sizeof block;
    if (!readMemory(thread, address, block, size))
      break;
    const size_t length = strnlen(block, size);
    text.append(block, length);
    if (length < size)
      return text;
    address += size;
  }
  return {};
}

std::string Tracee::readBytes(uint64_t address, size_t size) const {
  std::string bytes(size, '\0');
  return readMemory(thread, address, bytes.data(), size) ? bytes : "";
}

uint64_t Tracee::readWord(uint64_t address) const {
  uint64_t word = 0;
  return readMemory(thread, address, &word, sizeof word) ? word : 0;
}

bool Tracee::write(uint64_t address, llvm::StringRef bytes) const {
  const iovec local{const_cast<char *>(bytes.data()), bytes.size()};
  const iovec remote{reinterpret_cast<void *>(address), bytes.size()};
  return process_vm_writev(thread, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(bytes.size());
}

std::string Tracee::linkTo(int descriptor) const {
  return procEntry(descriptor == AT_FDCWD ? "cwd" : "fd/" + std::to_string(descriptor));
}

uint64_t Tracee::positionOf(int descriptor) const {
  std::string label;
  uint64_t position = 0;
  std::ifstream(procEntry("fdinfo/" + std::to_string(descriptor))) >> label >> position;
  return position;
}

void Tracee::storeRegisters() {
  ptrace(PTRACE_SETREGS, thread, nullptr, &registers);
}

void Tracee::setArgument(int position, uint64_t value) {
  registers.*argumentRegisters[position] = value;
}

void Tracee::callInstead(unsigned number) {
  registers.orig_rax = number;
}

bool Tracee::pass(int position, const std::string &bytes) {
  constexpr uint64_t redZone = 128; // A leaf function may keep data this far below the stack.
  pushed += bytes.size() + 1;
  const uint64_t address = registers.rsp - redZone - pushed;
  setArgument(position, address);
  if (write(address, {bytes.c_str(), bytes.size() + 1}))
    return true;
  // Only a write by ptrace makes the stack grow.
  ptrace(PTRACE_POKEDATA, thread, address, nullptr);
  return write(address, {bytes.c_str(), bytes.size() + 1}) || errno == ESRCH;
}

void Tracee::answer(int64_t value) {
  registers = original;
  registers.orig_rax = -1;
  registers.rax = value;
  isAnswered = true;
}

std::optional<Tracee::Undo> Tracee::commit() {
  if (std::memcmp(&registers, &original, sizeof registers) == 0)
    return std::nullopt;
  storeRegisters();
  return isAnswered ? std::nullopt : std::optional(Undo{original, result});
}

void Tracee::undo(const Undo &undo) {
  const uint64_t returned = registers.rax;
  registers = undo.registers;
  registers.rax = undo.result.value_or(returned);
  storeRegisters();
}

void Tracee::replaceArgument(llvm::StringRef old, const std::string &text) const {
  for (uint64_t pointer = registers.rsp + sizeof(uint64_t); readWord(pointer) != 0;
       pointer += sizeof(uint64_t))
    if (const uint64_t address = readWord(pointer); readString(address) == old)
      write(address, {text.c_str(), text.size() + 1});
}

void Tracee::executeInstead(const Path &program) {
  // A new stack holds argc, the arguments, a null and the environment.
  const uint64_t count = readWord(registers.rsp);
  pass(0, program);
  registers.rsi = registers.rsp + sizeof(uint64_t);
  registers.rdx = registers.rsi + sizeof(uint64_t) * (count + 1);
  storeRegisters();
  // mov $SYS_execve, %eax; syscall; int3. The page is copied on write, so no file changes.
  constexpr uint64_t code = 0xcc'050f'0000003b'b8;
  ptrace(PTRACE_POKETEXT, thread, registers.rip, code);
}

} // namespace ct
