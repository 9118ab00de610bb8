#include "driver/sandbox/interceptor.h"

#include "driver/sandbox/shared_object.h"

#include <llvm/ADT/STLExtras.h>

namespace ct {
namespace {

std::optional<FileIdentity> identityAt(const Path &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    return std::nullopt;
  return identityOf(status);
}

Interceptor::Rewrite redirect(const Tracee &tracee, PathArgument where, const Path &file) {
  if (const auto address = tracee.pushString(file.string()))
    return Tracee::Argument{where.name, *address};
  return std::nullopt;
}

} // namespace

Interceptor::Interceptor(const Substitutions &files, Purpose purpose, FileGuard &guard,
                         std::vector<Path> streams)
    : purpose(purpose), guard(guard), streams(std::move(streams)),
      copyingAtStart(guard.secondsCopying()) {
  for (const auto &[original, replacement] : files)
    substitutes.push_back({resolve({}, original), resolve({}, replacement), identityAt(original),
                           identityAt(replacement), isSharedObject(original)});
}

bool Interceptor::needsReadOnlyOpens() const {
  return purpose == Discover || std::ranges::any_of(substitutes, &Substitute::isLibrary);
}

std::vector<Path> Interceptor::notLoaded() const {
  std::vector<Path> missed;
  for (const Substitute &substitute : substitutes)
    if (!substitute.loaded || substitute.bypassed)
      missed.push_back(substitute.original);
  return missed;
}

Interceptor::Substitute *Interceptor::find(const Path &path,
                                           std::optional<FileIdentity> Substitute::*side) {
  const std::optional<FileIdentity> identity = identityAt(path);
  const auto match = std::ranges::find(substitutes, identity, side);
  return identity && match != substitutes.end() ? &*match : nullptr;
}

void Interceptor::note(const Path &file, const Path &program) {
  const auto same = [&](const LoadedFile &old) {
    return old.file == file && old.program == program;
  };
  if (!program.empty() && llvm::none_of(found, same))
    found.push_back({file, program});
}

Interceptor::Rewrite Interceptor::beforeExec(Tracee &tracee, PathArgument where) {
  const Substitute *program =
      find(tracee.path(where, Tracee::Follow), &Substitute::originalIdentity);
  return program ? redirect(tracee, where, program->replacement) : std::nullopt;
}

void Interceptor::afterExec(Tracee &tracee) {
  const Path program = tracee.executable();
  if (purpose == Discover)
    note(program, program);
  if (Substitute *running = find(program, &Substitute::replacementIdentity))
    running->loaded = true;
  // No path argument named it: it is a script's #! interpreter, or was run by descriptor.
  else if (const Substitute *wanted = find(program, &Substitute::originalIdentity))
    tracee.executeInstead(wanted->replacement);
}

Interceptor::Rewrite Interceptor::beforeRead(Tracee &tracee, PathArgument where) {
  const Path path = tracee.path(where, Tracee::Follow);
  if (purpose == Discover && isSharedObject(path))
    note(path, tracee.executable());
  Substitute *library = find(path, &Substitute::originalIdentity);
  // A program that is opened is being read as data, which must be the same in every run.
  if (!library || !library->isLibrary)
    return std::nullopt;
  const Rewrite rewrite = redirect(tracee, where, library->replacement);
  (rewrite && library->replacementIdentity ? library->loaded : library->bypassed) = true;
  return rewrite;
}

llvm::Expected<Interceptor::Rewrite> Interceptor::beforeOpen(Tracee &tracee,
                                                             const SystemCall &call) {
  const int position = call.path.name + 1;
  const bool direct = call.kind == SystemCall::Open;
  const uint64_t flags =
      direct ? tracee.argument(position) : tracee.readWord(tracee.argument(position));
  if (!(flags & writingFlags))
    return beforeRead(tracee, call.path);
  const Path path = tracee.path(call.path, Tracee::Follow);
  // `> /dev/stderr` would erase what has been printed so far, before we compare it.
  if (direct && llvm::is_contained(streams, path))
    return Tracee::Argument{position, (flags & ~uint64_t{O_TRUNC}) | O_APPEND};
  CT_CHECK(guard.beforeWrite(path));
  return std::nullopt;
}

/// The loader expands $ORIGIN from /proc/self/exe, and programs find their data by it.
void Interceptor::beforeReadLink(Tracee &tracee, PathArgument where) {
  if (!llvm::StringRef(tracee.readString(tracee.argument(where.name))).ends_with("exe"))
    return;
  const Path link = tracee.path(where, Tracee::Keep);
  const Substitute *program = find(link, &Substitute::replacementIdentity);
  const int capacity = static_cast<int>(tracee.argument(where.name + 2));
  if (!program || !isWithin(link, "/proc") || capacity <= 0)
    return;
  const std::string target = program->original.string().substr(0, capacity);
  if (tracee.write(tracee.argument(where.name + 1), target))
    tracee.answer(static_cast<int64_t>(target.size()));
}

llvm::Error Interceptor::beforeChange(const Tracee &tracee, const SystemCall &call) {
  const bool follows = call.kind == SystemCall::Overwrite || call.kind == SystemCall::Link;
  const Path path = tracee.path(call.path, follows ? Tracee::Follow : Tracee::Keep);
  switch (call.kind) {
  case SystemCall::Remove:
    return guard.beforeRemove(path);
  case SystemCall::Rename:
    return guard.beforeRename(path, tracee.path(call.destination, Tracee::Keep));
  case SystemCall::Link:
    // The file can now be changed through its new name.
    CT_CHECK(guard.remember(path));
    return guard.beforeWrite(tracee.path(call.destination, Tracee::Keep));
  default:
    return guard.beforeWrite(path);
  }
}

llvm::Expected<Interceptor::Rewrite> Interceptor::beforeCall(Tracee &tracee) {
  const SystemCall *call = tracee.call();
  if (!call)
    return std::nullopt;
  switch (call->kind) {
  case SystemCall::Execute:
    return beforeExec(tracee, call->path);
  case SystemCall::Open:
  case SystemCall::OpenIndirect:
    return beforeOpen(tracee, *call);
  case SystemCall::ReadLink:
    beforeReadLink(tracee, call->path);
    return std::nullopt;
  default:
    CT_CHECK(beforeChange(tracee, *call));
    return std::nullopt;
  }
}

} // namespace ct
