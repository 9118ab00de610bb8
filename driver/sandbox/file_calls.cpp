#include "driver/sandbox/file_calls.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/MathExtras.h>

#include <cstring>
#include <dirent.h>
#include <netinet/in.h>
#include <sys/syscall.h>
#include <sys/un.h>

namespace ct {

int FileCall::openFlags() const {
  return call.kind == SystemCall::Open ? static_cast<int>(tracee.argument(call.path.name + 1))
         : call.kind == SystemCall::Overwrite ? O_WRONLY | O_CREAT | O_TRUNC
                                              : O_WRONLY;
}

NameTree::FinalLink FileCall::finalLink() const {
  using enum NameTree::FinalLink;
  switch (call.kind) {
  case SystemCall::Open:
    return openFlags() & O_NOFOLLOW || (openFlags() & O_CREAT && openFlags() & O_EXCL) ? Keep
                                                                                       : Follow;
  case SystemCall::Link:
    return flags() & AT_SYMLINK_FOLLOW ? Follow : Keep;
  case SystemCall::Remove:
  case SystemCall::RemoveFolder:
  case SystemCall::Rename:
    return Keep;
  default:
    return call.flags == SystemCall::neverFollows || flags() & AT_SYMLINK_NOFOLLOW ? Keep : Follow;
  }
}

std::optional<Place> FileCall::placeOf(PathArgument where, NameTree::FinalLink finalLink) {
  const std::string name = where.name < 0 ? "" : tracee.readString(tracee.argument(where.name));
  const std::string start = tracee.linkTo(
      where.directory < 0 ? AT_FDCWD : static_cast<int>(tracee.argument(where.directory)));
  isByDescriptor = name.empty();
  namesFolder = name.ends_with('/') || name.ends_with("/.");
  const bool mayBeEmpty =
      where.name < 0 || (where.directory == 0 &&
                         llvm::is_contained({SystemCall::Look, SystemCall::Alter, SystemCall::Link,
                                             SystemCall::Execute, SystemCall::ReadLink},
                                            call.kind));
  std::optional<Place> place;
  if (name.empty() && !mayBeEmpty) {
    tracee.answer(-ENOENT);
    return place;
  }
  if (isByDescriptor || (namesFolder && call.kind <= SystemCall::Alter))
    finalLink = NameTree::Follow;
  place =
      files.resolve(tracee.thread, name.starts_with('/') ? name : start + "/" + name, finalLink);
  if (!place)
    tracee.answer(-ELOOP);
  return place;
}

void FileCall::redirect(PathArgument where, const Place &from, const PrivateFiles::Target &to) {
  if (!to)
    return tracee.answer(-to.error());
  if (*to == from.real && !from.isRedirected)
    return;
  // A descriptor needs no help to find its own file.
  if (isByDescriptor &&
      (*to == targetOf(tracee.linkTo(static_cast<int>(tracee.argument(where.directory)))) ||
       call.kind == SystemCall::Look))
    return;
  if (call.byPath)
    tracee.callInstead(call.byPath);
  isStuck |=
      !tracee.pass(call.byPath ? where.directory : where.name, *to + (namesFolder ? "/" : ""));
}

void FileCall::answerWith(llvm::StringRef target) {
  const int capacity = static_cast<int>(tracee.argument(call.path.name + 2));
  target = target.take_front(std::max(capacity, 0));
  tracee.answer(capacity <= 0                                               ? -EINVAL
                : tracee.write(tracee.argument(call.path.name + 1), target) ? std::ssize(target)
                                                                            : -EFAULT);
}

void FileCall::remove(const Place &place) {
  if (files.covers(place))
    tracee.answer(
        -files.remove(place, call.kind == SystemCall::RemoveFolder || flags() & AT_REMOVEDIR));
  else
    redirect(place, place.real);
}

void FileCall::rename(const Place &from) {
  const std::optional<Place> to = placeOf(call.destination, NameTree::Keep);
  if (!to)
    return;
  if (files.covers(from) || files.covers(*to))
    return tracee.answer(-files.rename(from, *to, flags()));
  redirect(from, from.real);
  redirect(call.destination, *to, to->real);
}

void FileCall::link(const Place &from) {
  // The file can now be changed through its new name.
  const PrivateFiles::Target source = files.toAlter(from);
  redirect(from, source);
  if (const std::optional<Place> to =
          source ? placeOf(call.destination, NameTree::Keep) : std::nullopt)
    redirect(call.destination, *to, files.toCreate(*to));
}

// The descriptor's own offset holds our position, so that it is shared and rewound as usual.
void FileCall::list(const Place &folder) {
  if (!files.covers(folder) || !S_ISDIR(lookAt(folder.real).st_mode))
    return;
  const size_t capacity = static_cast<unsigned>(tracee.argument(2));
  size_t position = tracee.positionOf(static_cast<int>(tracee.argument(0)));
  std::string records;
  bool isFull = false;
  files.names.list(folder, position, [&](const NameTree::Entry &entry, size_t next) {
    constexpr size_t headerBytes = offsetof(dirent64, d_name);
    const size_t bytes = llvm::alignTo(headerBytes + entry.name.size() + 1, alignof(dirent64));
    isFull = records.size() + bytes > capacity;
    if (isFull)
      return false;
    const dirent64 header{entry.inode, static_cast<off_t>(next), static_cast<unsigned short>(bytes),
                          entry.type};
    records.append(reinterpret_cast<const char *>(&header), headerBytes)
        .append(entry.name)
        .append(bytes - headerBytes - entry.name.size(), '\0');
    position = next;
    return true;
  });
  if (records.empty())
    return tracee.answer(isFull ? -EINVAL : 0);
  if (!tracee.write(tracee.argument(1), records))
    return tracee.answer(-EFAULT);
  tracee.callInstead(SYS_lseek);
  tracee.setArgument(1, position);
  tracee.setArgument(2, SEEK_SET);
  tracee.setResult(std::ssize(records));
}

void FileCall::getFolder() {
  const std::string real = targetOf(tracee.linkTo(AT_FDCWD)), seen = files.names.seenPathOf(real);
  if (seen == real)
    return;
  const llvm::StringRef bytes(seen.c_str(), seen.size() + 1);
  tracee.answer(bytes.size() > tracee.argument(1)         ? -ERANGE
                : tracee.write(tracee.argument(0), bytes) ? std::ssize(bytes)
                                                          : -EFAULT);
}

bool FileCall::useSocket() {
  const bool binds = call.kind == SystemCall::Bind;
  union {
    sockaddr_un local;
    sockaddr_in remote;
    char bytes[sizeof(sockaddr_un) + 1] = {};
  } address;
  std::ranges::copy(tracee.readBytes(tracee.argument(1),
                                     std::min<size_t>(static_cast<unsigned>(tracee.argument(2)),
                                                      sizeof(sockaddr_un))),
                    address.bytes);
  if (address.local.sun_family != AF_UNIX)
    return (address.remote.sin_family == AF_INET || address.remote.sin_family == AF_INET6) &&
           address.remote.sin_port != 0;
  const std::string name = address.bytes + offsetof(sockaddr_un, sun_path);
  if (name.empty())
    return true;
  const std::optional<Place> place =
      files.resolve(tracee.thread, Path(tracee.linkTo(AT_FDCWD)) / name,
                    binds ? NameTree::Keep : NameTree::Follow);
  const PrivateFiles::Target target = !place  ? std::unexpected(ELOOP)
                                      : binds ? files.toCreate(*place)
                                              : place->real;
  if (!target) {
    tracee.answer(target.error() == EEXIST ? -EADDRINUSE : -target.error());
    return false;
  }
  if (*target != place->real || place->isRedirected) {
    const std::string bytes =
        std::string(address.bytes, offsetof(sockaddr_un, sun_path)) + files.shortNameOf(*target);
    isStuck = !tracee.pass(1, bytes);
    tracee.setArgument(2, bytes.size());
  }
  return !isWithin(*target, files.store) && (binds || lookAt(*target).st_mode);
}

} // namespace ct
