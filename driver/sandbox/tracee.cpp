#include "driver/sandbox/tracee.h"

#include <climits>
#include <cstring>
#include <fstream>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

namespace ct {
namespace {

constexpr unsigned long long user_regs_struct::*argumentRegisters[] = {
    &user_regs_struct::rdi, &user_regs_struct::rsi, &user_regs_struct::rdx,
    &user_regs_struct::r10, &user_regs_struct::r8,  &user_regs_struct::r9};

/// Empty for anything but a symbolic link.
std::string targetOf(const char *link) {
  char target[PATH_MAX];
  const ssize_t size = readlink(link, target, sizeof target);
  return size < 0 ? std::string() : std::string(target, size);
}

bool readMemory(pid_t thread, uint64_t address, void *buffer, size_t size) {
  const iovec local{buffer, size}, remote{reinterpret_cast<void *>(address), size};
  return process_vm_readv(thread, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(size);
}

} // namespace

Tracee::Tracee(pid_t thread) : thread(thread) {
  if (ptrace(PTRACE_GETREGS, thread, nullptr, &registers) != 0)
    registers.orig_rax = -1;
}

uint64_t Tracee::argument(int position) const {
  return registers.*argumentRegisters[position];
}

Path Tracee::procEntry(const std::string &name) const {
  return "/proc/" + std::to_string(thread) + "/" + name;
}

Path Tracee::executable() const {
  return targetOf(procEntry("exe").c_str());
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

uint64_t Tracee::readWord(uint64_t address) const {
  uint64_t word = 0;
  return readMemory(thread, address, &word, sizeof word) ? word : 0;
}

bool Tracee::write(uint64_t address, llvm::StringRef bytes) const {
  const iovec local{const_cast<char *>(bytes.data()), bytes.size()};
  const iovec remote{reinterpret_cast<void *>(address), bytes.size()};
  return process_vm_writev(thread, &local, 1, &remote, 1, 0) == static_cast<ssize_t>(bytes.size());
}

// realpath would take /proc/self, and with it /dev/stdout, to mean us.
Path Tracee::canonical(const Path &absolute, FinalLink finalLink) const {
  std::string done, rest = absolute.string();
  for (int linksLeft = 40; !rest.empty();) {
    const auto [head, tail] = llvm::StringRef(rest).split('/');
    std::string name = head.str();
    rest = tail.ltrim('/').str();
    if (name == "..")
      done.resize(done.empty() ? 0 : done.rfind('/'));
    if (name.empty() || name == "." || name == "..")
      continue;
    if (done == "/proc" && (name == "self" || name == "thread-self"))
      name = std::to_string(thread);
    const std::string next = done + "/" + name;
    const std::string target = rest.empty() && finalLink == Keep ? "" : targetOf(next.c_str());
    if (target.empty()) {
      done = next;
      continue;
    }
    if (--linksLeft < 0)
      return {};
    if (target.front() == '/')
      done.clear();
    rest = target + "/" + rest;
  }
  return done.empty() ? "/" : done;
}

Path Tracee::path(PathArgument where, FinalLink finalLink) const {
  const Path name = readString(argument(where.name));
  const int directory =
      where.directory < 0 ? AT_FDCWD : static_cast<int>(argument(where.directory));
  if (name.empty())
    return {};
  const Path start = procEntry(directory == AT_FDCWD ? "cwd" : "fd/" + std::to_string(directory));
  return canonical(start / name, finalLink);
}

void Tracee::storeRegisters() {
  ptrace(PTRACE_SETREGS, thread, nullptr, &registers);
}

void Tracee::setArgument(Argument argument) {
  registers.*argumentRegisters[argument.position] = argument.value;
  storeRegisters();
}

std::optional<uint64_t> Tracee::pushString(const std::string &text) const {
  constexpr uint64_t redZone = 128; // A leaf function may keep data this far below the stack.
  const uint64_t address = registers.rsp - redZone - text.size() - 1;
  if (!write(address, {text.c_str(), text.size() + 1}))
    return std::nullopt;
  return address;
}

void Tracee::answer(int64_t result) {
  registers.orig_rax = -1;
  registers.rax = result;
  storeRegisters();
}

void Tracee::executeInstead(const Path &program) {
  // A new stack holds argc, the arguments, a null and the environment.
  const uint64_t count = readWord(registers.rsp);
  registers.rdi = pushString(program.string()).value_or(0);
  registers.rsi = registers.rsp + sizeof(uint64_t);
  registers.rdx = registers.rsi + sizeof(uint64_t) * (count + 1);
  storeRegisters();
  // mov $SYS_execve, %eax; syscall; int3. The page is copied on write, so no file changes.
  constexpr uint64_t code = 0xcc'050f'0000003b'b8;
  ptrace(PTRACE_POKETEXT, thread, registers.rip, code);
}

} // namespace ct
