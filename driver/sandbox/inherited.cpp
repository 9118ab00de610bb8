#include "driver/sandbox/inherited.h"

#include <cstring>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

namespace ct {
namespace {

Path linkTo(int descriptor) {
  return "/proc/self/fd/" + std::to_string(descriptor);
}

} // namespace

std::vector<int> InheritedDescriptors::numbers() {
  std::vector<int> found;
  for (const Path &link : listDirectory("/proc/self/fd"))
    if (const int number = std::stoi(link.filename());
        number > STDERR_FILENO && fcntl(number, F_GETFD) == 0)
      found.push_back(number);
  return found;
}

llvm::Expected<InheritedDescriptors> InheritedDescriptors::open(const std::vector<int> &numbers,
                                                                const Path &folder) {
  InheritedDescriptors all;
  for (const int number : numbers) {
    struct stat status{};
    fstat(number, &status);
    const int flags = fcntl(number, F_GETFL);
    if (S_ISREG(status.st_mode))
      CT_CHECK(all.addFile(number, flags, folder));
    else if (S_ISFIFO(status.st_mode) && (flags & O_ACCMODE) == O_RDONLY)
      all.addPipe(number);
  }
  return all;
}

llvm::Error InheritedDescriptors::addFile(int number, int flags, const Path &folder) {
  Path file = linkTo(number);
  off_t position = lseek(number, 0, SEEK_CUR);
  if ((flags & O_ACCMODE) != O_RDONLY) {
    // What cannot be read needs no copy. It may be the log that we are writing ourselves.
    const Path copy = folder / formatText("descriptor-{}", number);
    std::error_code error;
    std::filesystem::remove(copy, error);
    if ((flags & O_ACCMODE) == O_WRONLY) {
      CT_CHECK(writeFile(copy, ""));
      position = 0;
    } else {
      CT_CHECK(replaceFile(file, copy));
    }
    // Dated back, so that the quickest write shows.
    CT_CHECK(setModificationTime(copy, 1));
    copies.emplace_back(FileChange{targetOf(file), FileChange::File, copy}, lookAt(copy));
    file = copy;
  }
  const int ours = ::open(file.c_str(), (flags & (O_ACCMODE | O_APPEND)) | O_CLOEXEC);
  if (ours < 0)
    return fail("cannot open descriptor {} again for the workload: {}; close it with {}<&-", number,
                std::strerror(errno), number);
  lseek(ours, position, SEEK_SET);
  standIns[number] = ours;
  return llvm::Error::success();
}

/// Most are never read, and some never end. So it gets one byte, whose absence tells of a read.
void InheritedDescriptors::addPipe(int number) {
  int ends[2] = {};
  if (pipe2(ends, O_CLOEXEC) != 0)
    return;
  std::ignore = write(ends[1], "\n", 1);
  close(ends[1]);
  standIns[number] = ends[0];
  pipes.push_back(number);
}

InheritedDescriptors::~InheritedDescriptors() {
  for (const auto &[number, ours] : standIns)
    close(ours);
}

llvm::Error InheritedDescriptors::requireNoPipeWasRead() const {
  for (const int number : pipes)
    if (int left = 0; ioctl(standIns.at(number), FIONREAD, &left) == 0 && left == 0)
      return fail("the workload reads the pipe /dev/fd/{}, which only one run could; save what it "
                  "gives in a file, and read that",
                  number);
  return llvm::Error::success();
}

std::vector<FileChange> InheritedDescriptors::changes() const {
  std::vector<FileChange> written;
  for (const auto &[change, before] : copies)
    if (!looksUnmodified(before, lookAt(change.content)))
      written.push_back(change);
  return written;
}

} // namespace ct
