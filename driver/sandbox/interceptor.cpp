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

} // namespace

Interceptor::Interceptor(const Substitutions &builds, Purpose purpose, PrivateFiles &files,
                         std::vector<Path> streams)
    : purpose(purpose), files(files), streams(std::move(streams)) {
  for (const auto &[original, replacement] : builds)
    substitutes.push_back({resolve({}, original), resolve({}, replacement), identityAt(original),
                           identityAt(replacement), isSharedObject(original)});
}

bool Interceptor::stopsAtReads() const {
  return purpose != Run || std::ranges::any_of(substitutes, &Substitute::isLibrary);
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

void Interceptor::noteInput(const Place &place) {
  if (purpose == NoteInputs && files.covers(place) && !files.isPrivate(place) &&
      !find(place.real, &Substitute::originalIdentity))
    inputs.try_emplace(place.real, lookAt(place.real));
}

void Interceptor::beforeExec(Tracee &tracee, FileCall &call, const Place &place) {
  noteInput(place);
  if (const Substitute *program = find(place.real, &Substitute::originalIdentity))
    return call.redirect(place, program->replacement);
  // A script finds its folder by its own name, which the kernel takes from this path. It is padded,
  // so that the true name will fit in its place.
  std::string path = place.real;
  if (place.isRedirected) {
    const std::string name = tracee.readString(tracee.argument(tracee.call()->path.name));
    path.insert(0, name.size() - std::min(name.size(), path.size()), '/');
    scriptNames[path] = name;
  }
  call.redirect(place, path);
}

void Interceptor::afterExec(Tracee &tracee) {
  for (const auto &[given, meant] : scriptNames)
    tracee.replaceArgument(given, meant);
  const Path program = tracee.executable();
  if (purpose == Discover)
    note(program, program);
  if (Substitute *running = find(program, &Substitute::replacementIdentity))
    running->loaded = true;
  // No path argument named it: it is a script's #! interpreter, or was run by descriptor.
  else if (const Substitute *wanted = find(program, &Substitute::originalIdentity))
    tracee.executeInstead(wanted->replacement);
}

llvm::Error Interceptor::beforeRead(const Tracee &tracee, FileCall &call, const Place &place) {
  noteInput(place);
  if (purpose == Discover && files.covers(place) && !files.isPrivate(place) &&
      S_ISFIFO(lookAt(place.real).st_mode) && !(call.openFlags() & O_PATH))
    return fail("the workload reads the pipe {}, which only one run could; save what it gives in a "
                "file, and read that",
                place.seen);
  if (purpose == Discover && isFile(place.real) && isSharedObject(place.real))
    note(place.real, tracee.executable());
  Substitute *library = find(place.real, &Substitute::originalIdentity);
  // A program that is opened is being read as data, which must be the same in every run.
  const bool isReplaced = library && library->isLibrary;
  call.redirect(place, isReplaced ? library->replacement.native() : place.real);
  if (isReplaced)
    (library->replacementIdentity ? library->loaded : library->bypassed) = true;
  return llvm::Error::success();
}

llvm::Error Interceptor::beforeOpen(Tracee &tracee, FileCall &call, const Place &place) {
  const int flags = call.openFlags();
  if (!(flags & writingFlags))
    return beforeRead(tracee, call, place);
  if (!(flags & O_TRUNC) && (flags & (O_APPEND | O_ACCMODE)) != (O_APPEND | O_WRONLY))
    noteInput(place);
  // `> /dev/stderr` would erase what has been printed so far, before we compare it.
  if (tracee.call()->kind == SystemCall::Open && llvm::is_contained(streams, place.real))
    tracee.setArgument(tracee.call()->path.name + 1, (flags & ~O_TRUNC) | O_APPEND);
  call.redirect(place, files.toWrite(place, flags));
  return llvm::Error::success();
}

/// The loader expands $ORIGIN from /proc/self/exe, and programs find their data by it.
void Interceptor::beforeReadLink(FileCall &call, const Place &place) {
  if (!isWithin(place.seen, "/proc"))
    return call.redirect(place, place.real);
  const std::string target = targetOf(place.real);
  if (const Substitute *program = place.seen.ends_with("/exe")
                                      ? find(place.real, &Substitute::replacementIdentity)
                                      : nullptr)
    call.answerWith(program->original.native());
  else if (const std::string seen = files.names.seenPathOf(target); seen != target)
    call.answerWith(seen);
}

llvm::Error Interceptor::carryOut(Tracee &tracee, const SystemCall &entry, FileCall &call) {
  using enum SystemCall::Kind;
  if (entry.kind == Forbidden)
    return fail("the workload makes system call {}, a change to mounts or file attributes that "
                "cannot be made private; leave that step out of it",
                entry.number);
  if (entry.kind == Share)
    usesSharedThings = true;
  else if (entry.kind == Bind || entry.kind == Connect)
    usesSharedThings |= call.useSocket();
  else if (entry.kind == GetFolder)
    call.getFolder();
  const bool hasPath = entry.path.name >= 0 || entry.path.directory >= 0;
  const std::optional<Place> place =
      hasPath && (entry.kind != Look || !files.names.isUnchanged()) ? call.place() : std::nullopt;
  if (!place)
    return llvm::Error::success();
  switch (entry.kind) {
  case Open:
  case Overwrite:
  case Truncate:
    return beforeOpen(tracee, call, *place);
  case Execute:
    beforeExec(tracee, call, *place);
    break;
  case ReadLink:
    beforeReadLink(call, *place);
    break;
  case Alter:
    call.redirect(*place, files.toAlter(*place));
    break;
  case Create:
    call.redirect(*place, files.toCreate(*place));
    break;
  case Remove:
  case RemoveFolder:
    call.remove(*place);
    break;
  case Rename:
    call.rename(*place);
    break;
  case Link:
    call.link(*place);
    break;
  case List:
    call.list(*place);
    break;
  case Lock:
    usesSharedThings |= !files.isPrivate(*place);
    break;
  default:
    call.redirect(*place, place->real);
  }
  return llvm::Error::success();
}

llvm::Error Interceptor::beforeCall(Tracee &tracee) {
  if (!tracee.isReadable())
    return fail("the workload runs a program that is 32-bit, unreadable or another user's, so its "
                "changes to files cannot be made private; leave that program out of it");
  const SystemCall *entry = tracee.call();
  if (!entry)
    return llvm::Error::success();
  FileCall call(tracee, *entry, files);
  CT_CHECK(carryOut(tracee, *entry, call));
  if (call.isStuck)
    return fail("a thread of the workload has no room on its stack for the name of a private file; "
                "give it a larger one");
  return files.takeProblem();
}

} // namespace ct
