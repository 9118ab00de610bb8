#include "support/files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <cstring>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

namespace ct {
namespace fs = std::filesystem;
namespace {
constexpr int64_t nanosecondsPerSecond = 1'000'000'000;
}

llvm::Expected<std::string> readFile(const Path &path, uint64_t limit) {
  std::error_code error;
  const uint64_t size = fs::file_size(path, error);
  if (error)
    return fail("cannot read {}: {}", path.string(), error.message());
  if (size > limit)
    return fail("{} is larger than the limit of {} bytes", path.string(), limit);
  auto buffer = llvm::MemoryBuffer::getFile(path.string(), /*IsText=*/false,
                                            /*RequiresNullTerminator=*/false, /*IsVolatile=*/true);
  if (!buffer)
    return fail("cannot read {}: {}", path.string(), buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

llvm::Error writeFile(const Path &path, llvm::StringRef content) {
  std::error_code error;
  fs::create_directories(path.parent_path(), error);
  std::string temporary = path.string() + unfinishedMark + "XXXXXX";
  const int descriptor = mkostemp(temporary.data(), O_CLOEXEC);
  if (descriptor < 0)
    return fail("cannot write {}: {}", path.string(), std::strerror(errno));
  fchmod(descriptor, 0644);
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << content;
  stream.close();
  error = stream.error();
  stream.clear_error();
  if (!error)
    fs::rename(temporary, path, error);
  if (!error)
    return llvm::Error::success();
  std::remove(temporary.c_str());
  return fail("cannot write {}: {}", path.string(), error.message());
}

llvm::Error replaceFile(const Path &from, const Path &to) {
  if (from == to)
    return llvm::Error::success();
  const Path temporary = to.string() + ".clang-tune-" + std::to_string(getpid());
  std::error_code error;
  if (fs::copy_file(from, temporary, fs::copy_options::overwrite_existing, error))
    fs::rename(temporary, to, error);
  if (!error)
    return llvm::Error::success();
  std::remove(temporary.c_str());
  return fail("cannot write {}: {}", to.string(), error.message());
}

llvm::Error removeFile(const Path &file) {
  std::error_code error;
  fs::remove(file, error);
  return error ? fail("cannot remove {}: {}", file.string(), error.message())
               : llvm::Error::success();
}

std::string hashText(llvm::StringRef text) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text));
  return llvm::utohexstr(hash.high64, /*LowerCase=*/true, 16) +
         llvm::utohexstr(hash.low64, /*LowerCase=*/true, 16);
}

Path resolve(const Path &directory, const Path &path) {
  std::error_code error;
  const Path resolved = fs::weakly_canonical(directory / path, error);
  return error ? (directory / path).lexically_normal() : resolved;
}

bool isWithin(const Path &path, const Path &directory) {
  return std::ranges::mismatch(directory, path).in1 == directory.end();
}

bool isFile(const Path &path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool isDirectory(const Path &path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::vector<Path> listDirectory(const Path &directory) {
  std::vector<Path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    entries.push_back(entry->path());
  std::ranges::sort(entries, {}, &Path::native);
  return entries;
}

Path findAbove(const Path &directory, const Path &name) {
  for (Path folder = directory;; folder = folder.parent_path()) {
    if (access((folder / name).c_str(), F_OK) == 0)
      return folder / name;
    if (!folder.has_relative_path())
      return {};
  }
}

bool isTrusted(const Path &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && (status.st_uid == geteuid() || status.st_uid == 0);
}

int64_t modificationTime(const Path &path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0)
    return 0;
  return status.st_mtim.tv_sec * nanosecondsPerSecond + status.st_mtim.tv_nsec;
}

llvm::Error setModificationTime(const Path &path, int64_t nanoseconds) {
  const timespec times[] = {
      {0, UTIME_OMIT}, {nanoseconds / nanosecondsPerSecond, nanoseconds % nanosecondsPerSecond}};
  if (utimensat(AT_FDCWD, path.c_str(), times, 0) != 0)
    return fail("cannot set the time of {}: {}", path.string(), std::strerror(errno));
  return llvm::Error::success();
}

llvm::Error makePrivateFolder(const Path &folder) {
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0) {
    std::error_code ignored;
    fs::create_directories(folder.parent_path(), ignored);
    mkdir(folder.c_str(), 0700);
    if (stat(folder.c_str(), &status) != 0)
      return fail("cannot create {}", folder.string());
  }
  return status.st_uid == geteuid() ? llvm::Error::success()
                                    : fail("{} belongs to another user", folder.string());
}

Path temporaryFolder() {
  llvm::SmallString<64> folder;
  llvm::sys::path::system_temp_directory(/*erasedOnReboot=*/true, folder);
  return folder.str().str();
}

llvm::Expected<TemporaryDirectory> TemporaryDirectory::create(const Path &parent) {
  const std::string base = parent.empty() ? temporaryFolder() : parent;
  std::string name = base + "/clang-tune-XXXXXX";
  if (!mkdtemp(name.data()))
    return fail("cannot create a folder in {}: {}", base, std::strerror(errno));
  return TemporaryDirectory(resolve(fs::current_path(), name));
}

TemporaryDirectory::TemporaryDirectory(TemporaryDirectory &&other) noexcept
    : root(std::exchange(other.root, {})) {}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  if (!root.empty())
    fs::remove_all(root, ignored);
}

} // namespace ct
