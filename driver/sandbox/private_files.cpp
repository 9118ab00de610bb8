#include "driver/sandbox/private_files.h"

#include <fcntl.h>
#include <ranges>
#include <unistd.h>

namespace ct {
namespace {

/// 0 or an errno.
int mayAccess(const Path &path, int how) {
  return faccessat(AT_FDCWD, path.c_str(), how, AT_EACCESS) == 0 ? 0 : errno;
}

} // namespace

PrivateFiles::~PrivateFiles() {
  for (const Path &slot : listDirectory(store))
    std::remove(slot.c_str());
  if (storeDescriptor >= 0)
    close(storeDescriptor);
}

std::string PrivateFiles::shortNameOf(const Path &real) {
  if (real.parent_path() != store)
    return real;
  if (storeDescriptor < 0)
    storeDescriptor = open(store.c_str(), O_PATH | O_CLOEXEC);
  return formatText("/proc/{}/fd/{}/{}", getpid(), storeDescriptor, real.filename().string());
}

bool PrivateFiles::covers(const Place &place) const {
  return !isWithin(place.seen, scratch) && !isWithin(place.seen, "/proc") &&
         !isWithin(place.seen, "/sys");
}

std::optional<Place> PrivateFiles::resolve(pid_t thread, std::string absolute,
                                           NameTree::FinalLink finalLink) {
  std::optional<Place> place = names.resolve(thread, std::move(absolute), finalLink);
  if (!place || copies.empty())
    return place;
  if (const auto copy = copies.find(identityOf(lookAt(place->real))); copy != copies.end()) {
    *place = {place->seen, newSlot(), true};
    std::ignore = link(copy->second.c_str(), place->real.c_str());
    names.back(names.at(place->seen), place->real);
  }
  return place;
}

NameTree::Node &PrivateFiles::touch(const Place &place) {
  Node &node = names.at(place.seen);
  node.onlyAppended = false;
  if (!node.changedAt) {
    node.changedAt = ++changes;
    node.before = lookAt(place.real);
  }
  return node;
}

int PrivateFiles::mayChangeName(const Place &place) const {
  if (Path(place.seen).filename().native().size() > NAME_MAX)
    return ENAMETOOLONG;
  return mayAccess(names.realPathOf(Path(place.seen).parent_path().native()) + "/", W_OK | X_OK);
}

bool PrivateFiles::isEmpty(const Place &folder) {
  bool empty = true;
  names.list(folder, 0, [&](const NameTree::Entry &entry, size_t) {
    return empty = entry.name == "." || entry.name == "..";
  });
  return empty;
}

void PrivateFiles::discard(Node &node, const std::string &real) {
  if (isWithin(real, store))
    std::remove(real.c_str());
  names.prune(node);
  names.back(node, newSlot());
}

PrivateFiles::Target PrivateFiles::copyUp(const Place &place, bool keepsContent) {
  const struct stat status = lookAt(place.real);
  std::string copy = newSlot();
  const Instant start = currentTime();
  if (llvm::Error error = copyEntry(place.real, copy, keepsContent ? status.st_size : 0, copyBy)) {
    problem = formatText("the workload changes {}, and a private copy of it cannot be made in {}: "
                         "{}; tune on a smaller input that you can read, or make room there",
                         place.seen, scratch.string(), llvm::toString(std::move(error)));
    return std::unexpected(EIO);
  }
  copying.seconds += currentTime() - start;
  if (keepsContent && status.st_size > copying.largestBytes)
    std::tie(copying.largest, copying.largestBytes) = std::pair(place.seen, status.st_size);

  if (S_ISDIR(status.st_mode)) {
    // What it holds stays where it is.
    std::vector<std::string> held;
    names.list(place, 0, [&](const NameTree::Entry &entry, size_t) {
      held.push_back(entry.name);
      return true;
    });
    for (const std::string &name : held)
      if (name != "." && name != "..")
        if (Node &child = names.at(place.seen + "/" + name); child.backing.empty())
          names.back(child, Path(place.real) / name);
  } else if (status.st_nlink > 1) {
    std::ignore = link(copy.c_str(), (copies[identityOf(status)] = newSlot()).c_str());
  }
  Node &node = names.at(place.seen);
  if (node.changedAt && looksUnmodified(node.before, status) && keepsContent)
    node.before = lookAt(copy);
  names.back(node, copy);
  return copy;
}

PrivateFiles::Target PrivateFiles::toCreate(const Place &place) {
  if (!covers(place))
    return place.real;
  if (const int error = lookAt(place.real).st_mode ? EEXIST : mayChangeName(place))
    return std::unexpected(error);
  Node &node = touch(place);
  names.back(node, newSlot());
  return node.backing;
}

PrivateFiles::Target PrivateFiles::toWrite(const Place &place, int flags) {
  if (!covers(place))
    return place.real;
  if ((flags & O_TMPFILE) == O_TMPFILE) {
    const int error = mayAccess(place.real + "/", W_OK | X_OK);
    return error ? Target(std::unexpected(error)) : store.native();
  }
  const mode_t mode = lookAt(place.real).st_mode;
  if (!mode && !(flags & O_CREAT))
    return std::unexpected(errno);
  if (S_ISBLK(mode)) {
    problem = formatText(
        "the workload writes to the disk {}, which cannot be made private; have it use a file",
        place.seen);
    return std::unexpected(EIO);
  }
  const bool isNew = !mode || (flags & (O_CREAT | O_EXCL)) == (O_CREAT | O_EXCL);
  if (!isNew && !S_ISREG(mode))
    return place.real;
  if (const int error =
          isNew || (flags & (O_ACCMODE | O_TRUNC)) == O_RDONLY ? 0 : mayAccess(place.real, W_OK))
    return std::unexpected(error);

  Node &node = names.at(place.seen);
  const bool onlyAppended = (flags & (O_APPEND | O_TRUNC | O_ACCMODE)) == (O_APPEND | O_WRONLY) &&
                            (!node.changedAt || node.onlyAppended);
  if (isNew)
    return toCreate(place).transform([&](std::string slot) {
      node.onlyAppended = onlyAppended;
      return slot;
    });
  touch(place).onlyAppended = onlyAppended;
  return isPrivate(place) ? place.real : copyUp(place, !(flags & O_TRUNC));
}

PrivateFiles::Target PrivateFiles::toAlter(const Place &place) {
  if (!covers(place) || isPrivate(place))
    return place.real;
  if (!lookAt(place.real).st_mode)
    return std::unexpected(errno);
  return copyUp(place, true);
}

int PrivateFiles::remove(const Place &place, bool asFolder) {
  const mode_t mode = lookAt(place.real).st_mode;
  if (const int error = mode ? mayChangeName(place) : errno)
    return error;
  if (S_ISDIR(mode) != asFolder)
    return asFolder ? ENOTDIR : EISDIR;
  if (asFolder && !isEmpty(place))
    return ENOTEMPTY;
  discard(touch(place), place.real);
  return 0;
}

int PrivateFiles::rename(const Place &from, const Place &to, unsigned flags) {
  const struct stat source = lookAt(from.real);
  if (!source.st_mode)
    return errno;
  if (!covers(from) || !covers(to))
    return EXDEV;
  if (const int error = std::max(mayChangeName(from), mayChangeName(to)))
    return error;
  const struct stat target = lookAt(to.real);
  const bool exchanges = flags & RENAME_EXCHANGE;
  if (target.st_mode ? flags & RENAME_NOREPLACE : exchanges)
    return exchanges ? ENOENT : EEXIST;
  if (identityOf(source) == identityOf(target))
    return 0;
  if (isWithin(to.seen, from.seen) || (exchanges && isWithin(from.seen, to.seen)))
    return EINVAL;
  if (target.st_mode && !exchanges && S_ISDIR(source.st_mode) != S_ISDIR(target.st_mode))
    return S_ISDIR(source.st_mode) ? ENOTDIR : EISDIR;
  if (S_ISDIR(target.st_mode) && !exchanges && !isEmpty(to))
    return ENOTEMPTY;

  Node &origin = touch(from), &destination = touch(to);
  names.back(origin, from.real);
  names.back(destination, to.real);
  if (!exchanges)
    discard(destination, to.real);
  names.exchange(origin, destination);
  return 0;
}

llvm::Error PrivateFiles::takeProblem() {
  return problem.empty() ? llvm::Error::success() : fail("{}", std::exchange(problem, ""));
}

void PrivateFiles::collect(Node &node, std::map<uint64_t, FileChange> &found) {
  for (const auto &[name, child] : node.children)
    collect(*child, found);
  const uint64_t order = std::exchange(node.changedAt, 0);
  if (!order)
    return;
  const struct stat now = lookAt(node.backing), &before = node.before;
  FileChange change{node.path(), FileChange::File, node.backing};
  if (S_ISREG(now.st_mode)) {
    change.modified = !looksUnmodified(before, now);
    change.start = node.onlyAppended ? before.st_size : 0;
  } else if (S_ISLNK(now.st_mode)) {
    change.kind = FileChange::Link;
  } else if (S_ISDIR(now.st_mode) && !S_ISDIR(before.st_mode)) {
    change.kind = FileChange::Folder;
  } else if (!now.st_mode && before.st_mode) {
    change.kind = FileChange::Deleted;
  } else {
    return;
  }
  found.emplace(order, std::move(change));
}

std::vector<FileChange> PrivateFiles::takeChanges() {
  std::map<uint64_t, FileChange> found;
  collect(names.root, found);
  return found | std::views::values | std::ranges::to<std::vector>();
}

} // namespace ct
