#include "driver/sandbox/file_guard.h"
#include "support/format.h"
#include "tests/driver/measure/workload_fixture.h"

using namespace ct;
using namespace ct::test;
namespace fs = std::filesystem;

namespace {

/// Every name below a folder with its mode, and a file's content, time, inode and link count.
std::map<Path, std::string> snapshot(const Folder &folder) {
  std::map<Path, std::string> entries;
  for (const auto &entry : fs::recursive_directory_iterator(folder.directory.path())) {
    struct stat status{};
    REQUIRE(lstat(entry.path().c_str(), &status) == 0);
    std::string &text = entries[entry.path()] = std::to_string(status.st_mode);
    if (S_ISLNK(status.st_mode))
      text += fs::read_symlink(entry.path());
    if (S_ISREG(status.st_mode))
      text += std::format(" {} {} {} {}", must(readFile(entry.path())),
                          modificationTime(entry.path()), status.st_ino, status.st_nlink);
  }
  return entries;
}

} // namespace

TEST_CASE_FIXTURE(WorkloadFixture, "whatever a run does to files is undone") {
  user.write("a", "first");
  user.write("b", "second");
  user.write("tree/deep/leaf", "third");
  fs::permissions(user / "tree", fs::perms(0755));
  fs::create_hard_link(user / "b", user / "twin");
  fs::create_symlink("a", user / "link");
  for (const char *script : {
           "echo x >a; echo y >>b; echo z >new; chmod 400 a",
           "set -C; echo x >once",
           "rm a link; rm -r tree",
           "sed -i s/first/last/ a",
           "gzip a",
           "truncate -s 1 a",
           "mv a c; mv b a; mv c b; echo x >>a",
           "echo x >b; echo y >>twin",
           "echo x >link; ln -sf b link",
           "ln a c; echo x >c",
           "mv tree moved; echo x >moved/deep/leaf; echo y >moved/new",
           "rm -r tree; echo x >tree; rm a; mkdir a; echo y >a/file",
           "mkdir -p p/q; echo x >p/q/r; mkfifo p/pipe; mv p s; chmod 500 s",
           "mkdir t; echo x >t/leaf; rm -r t; ln -s tree/deep t",
           "chmod 0 tree; rm -f tree/deep/leaf || :; chmod 755 tree; echo x >tree/deep/leaf",
           "cd tree/deep; exec 3<../../a; echo x >/dev/fd/3",
       }) {
    INFO(std::string(script));
    app(std::string("set -e; echo 1; ") + script);
    const auto before = snapshot(user);
    CHECK(calibrationError() == "");
    CHECK(snapshot(user) == before);
  }
}

TEST_CASE_FIXTURE(WorkloadFixture, "files are restored after a run that fails or is cut off") {
  user.write("data", "precious");
  app("echo 1");
  calibrate();
  const auto before = snapshot(user);
  CHECK(verdictOnScript("rm data; echo x >junk; kill -SEGV $$") == has("crashed"));
  CHECK(verdictOnScript("echo x >data; sleep 100", 200ms) == has("too-slow"));
  CHECK(snapshot(user) == before);
}

TEST_CASE_FIXTURE(WorkloadFixture, "a backup is reused only while the file is unchanged") {
  const Path file = user.write("data", "old");
  FileGuard guard(scratch.directory.path(), scratch.directory.path());
  const auto run = [&] {
    must(guard.beforeWrite(file));
    fs::resize_file(file, 0);
    must(guard.restore());
    return guard.secondsCopying();
  };
  const Seconds afterFirst = run();
  CHECK(run() == afterFirst);
  CHECK(user.read("data") == "old");
  user.write("data", "edited");
  run();
  CHECK(user.read("data") == "edited");
}

TEST_CASE_FIXTURE(WorkloadFixture,
                  "a file that cannot be restored is saved, and no other is lost") {
  const Path file = user.write("data", "precious");
  FileGuard guard(scratch.directory.path(), scratch.directory.path());
  must(guard.beforeRemove(file));
  fs::remove(file);
  user.write("data/unknown", "someone else's");

  const std::string message = llvm::toString(guard.restore());
  const Path saved = llvm::StringRef(message).split("copy it back from ").second.str();
  CHECK(must(readFile(saved)) == "precious");
  CHECK(!isWithin(saved, scratch.directory.path()));
  CHECK(user.read("data/unknown") == "someone else's");
  fs::remove(saved);
  fs::remove(saved.parent_path());
}
