#include "driver/sandbox/file_state.h"
#include "driver/sandbox/scratch.h"
#include "tests/driver/measure/workload_fixture.h"

#include <fcntl.h>
#include <fstream>
#include <random>
#include <unistd.h>

using namespace ct;
using namespace ct::test;
namespace fs = std::filesystem;

namespace {

/// Every name below a folder. Any change to a file moves the time of its last change of status.
std::map<Path, std::string> snapshot(const Folder &folder) {
  std::map<Path, std::string> entries;
  for (const auto &entry : fs::recursive_directory_iterator(folder.directory.path())) {
    const struct stat status = lookAt(entry.path());
    entries[entry.path()] = formatText("{} {} {}.{} {}", status.st_mode, status.st_ino,
                                       status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                                       S_ISREG(status.st_mode) ? must(readFile(entry.path())) : "");
  }
  return entries;
}

void fill(const Folder &folder) {
  folder.write("a", "first");
  folder.write("b", "second");
  folder.write("tree/deep/leaf", "third");
  fs::permissions(folder / "tree", fs::perms(0755));
  fs::create_hard_link(folder / "b", folder / "twin");
  fs::create_symlink("a", folder / "link");
}

struct FilesFixture : WorkloadFixture {
  /// The script must print what it does when run for real in a like folder, and change nothing.
  void behavesAsForReal(const std::string &script) {
    INFO(script);
    const std::string whole = "top=$PWD; exec 2>&1; (" + script +
                              "\n); echo status $?; cd $top; find . -name app -o -printf '%p %y %m "
                              "%l\\n' | sort; find . -name app -o -type f -exec cksum {} + | sort";
    const Folder twin;
    fill(twin);
    app("exec >" + (scratch / "seen").string() + "\n" + whole);
    fs::copy_file(user / "app", twin / "app");
    must(runTool({{"./app"}, twin.directory.path()}));
    const std::string real = scratch.read("seen");
    const auto before = snapshot(user);
    must(start().discover(ampleSeconds));
    CHECK(scratch.read("seen") == real);
    CHECK(snapshot(user) == before);
  }
};

} // namespace

TEST_CASE_FIXTURE(FilesFixture, "a run sees its own changes, and the user's files see none") {
  fill(user);
  for (const char *script : {
           "echo x >a; echo y >>b; echo z >new; chmod 400 a",
           "set -C; echo x >once; echo y >once; echo z >a",
           "rm a link; rm -r tree",
           "sed -i s/first/last/ a",
           "gzip -n a; tar cf - tree | (mkdir out; cd out; tar xf -)",
           "truncate -s 1 a; touch -d 2001-02-03 b tree; stat -c %y b tree",
           "mv a c; mv b a; mv c b; echo x >>a",
           "echo x >b; echo y >>twin; cat b",
           "echo x >link; ln -sf b link; cat link",
           "ln a c; echo x >c",
           "mv tree moved; echo x >moved/deep/leaf; echo y >moved/new; ls -R moved tree",
           "rm -r tree; echo x >tree; rm a; mkdir a; echo y >a/file",
           "mkdir -p p/q; echo x >p/q/r; mkfifo p/pipe; mv p s; chmod 700 s; rmdir s",
           "mkdir t; echo x >t/leaf; rm -r t; ln -s tree/deep t; cat t/leaf t/../deep/leaf",
           "chmod 700 tree; cd tree/deep; mv ../../tree ../../moved; basename $(dirname "
           "$(/bin/pwd)); echo x >../up",
           "cd tree/deep; exec 3<../../a; echo x >/dev/fd/3",
           "mkdir bin; echo 'echo $0' >bin/s; sed -i '1i #!/bin/sh' bin/s; chmod +x bin/s; bin/s; "
           "cp /bin/echo bin; bin/echo hi",
           "mkdir many; cd many; seq 3000 | xargs touch; ls | wc -l; find . -name '*7' -delete; ls "
           "| wc -l; cd ..; rm -r many",
           "python3 -c \"import os; f = os.open('a', os.O_RDONLY); os.fchmod(f, 0o600); "
           "os.utime(f, (1, 2)); print(os.stat('a').st_mtime)\"",
           "python3 -c \"import socket as s; a = s.socket(s.AF_UNIX); a.bind('tree/s'); "
           "a.listen(); s.socket(s.AF_UNIX).connect('tree/s')\"",
           "python3 -c \"import tempfile; f = tempfile.TemporaryFile(dir='.'); "
           "print(f.write(b'x'))\"",
       })
    behavesAsForReal(script);
}

TEST_CASE_FIXTURE(FilesFixture, "so it is for seeded series of changes, with their errors") {
  fill(user);
  std::mt19937 random(1);
  const std::array paths = {"a",      "b", "link", "tree",        "tree/deep", "tree/deep/leaf",
                            "tree/n", "n", "n/m",  "n/deep/leaf", "tree/../a"};
  const std::array verbs = {"mv -T @ @",
                            "mv @ @",
                            "rm @",
                            "rm -r @",
                            "rmdir @",
                            "mkdir @",
                            "echo $((i += 1)) >>@",
                            "cat @",
                            "ln -s @ @",
                            "ln @ @",
                            "chmod 750 @",
                            "cp -r @ @",
                            "ls @"};
  for (int round = 0; round < 20; ++round) {
    std::string script;
    for (int step = 0; step < 25; ++step) {
      for (const char letter : std::string_view(verbs[random() % verbs.size()]))
        script += letter == '@' ? paths[random() % paths.size()] : std::string(1, letter);
      script += "; ";
    }
    behavesAsForReal(script);
  }
}

TEST_CASE_FIXTURE(WorkloadFixture,
                  "a candidate that alone writes, fails or is cut off leaves nothing") {
  user.write("data", "precious");
  app("echo 1");
  calibrate();
  const auto before = snapshot(user);
  CHECK(verdictOnScript("echo 1 >new; cat new; rm new") == "accepted");
  CHECK(verdictOnScript("rm data; echo x >junk; kill -SEGV $$") == has("crashed"));
  CHECK(verdictOnScript("echo x >data; sleep 100", 200ms) == has("too-slow"));
  const Path hardened = privateBuild(R"(#include <sys/prctl.h>
    int main() { prctl(PR_SET_DUMPABLE, 0); remove("data"); puts("1"); })");
  CHECK(verdict({{user / "app", hardened}}) == has("data was deleted"));
  CHECK(snapshot(user) == before);
}

TEST_CASE_FIXTURE(WorkloadFixture,
                  "a call that could get round private files stops the run first") {
  compile(user / "app", R"(int main() { chroot("."); })");
  CHECK(messageOf(start().discover(ampleSeconds)).c_str() == has("cannot be made private"));
  compile(user / "app", R"(int main() { asm volatile("int $0x80" :: "a"(20)); })");
  CHECK(messageOf(start().discover(ampleSeconds)) != "");
}

TEST_CASE_FIXTURE(WorkloadFixture, "of a shared log, only what the run appends is compared") {
  user.write("log", "theirs\n");
  app("echo sum 7 >>log");
  calibrate();
  std::ofstream(user / "log", std::ios::app) << "more of theirs\n";
  CHECK(verdictOnScript("echo sum 7 >>log") == "accepted");
  CHECK(verdictOnScript("echo sum 8 >>log") == has("log line 1"));
  CHECK(user.read("log") == "theirs\nmore of theirs\n");
}

TEST_CASE_FIXTURE(WorkloadFixture, "an input that changes stops the tuning, even with a check") {
  user.write("input", "sum 1 in 5 ms\n");
  app("cat input");
  workload.check = "true";
  calibrate();
  user.write("input", "sum 1 in 5 ms\n");
  CHECK(verdict({}) == "accepted");
  user.write("input", "sum 1 in 6 ms\n");
  CHECK(messageOf(runner->measure({}, ampleSeconds)).c_str() ==
        has("input, which the workload reads, was changed"));
  CHECK(runner->masks().empty());
}

TEST_CASE_FIXTURE(WorkloadFixture,
                  "each run has its own inherited descriptors, and no pipe to use up") {
  const int reading = open(user.write("in", "skip 42\n").c_str(), O_RDONLY),
            writing = open(user.write("out", "old").c_str(), O_WRONLY);
  lseek(reading, 5, SEEK_SET);
  const std::string copying = formatText("bash -c 'cat <&{} >&{}'", reading, writing);
  app(copying);
  calibrate();
  CHECK(verdictOnScript(formatText("bash -c 'echo 42 >&{}'", writing)) == "accepted");
  CHECK(verdictOnScript(formatText("bash -c 'echo 41 >&{}'", writing)) == has("out line 1"));
  CHECK(user.read("out") == "old");

  int ends[2] = {};
  REQUIRE(pipe(ends) == 0);
  CHECK(calibrationError() == "");
  app(formatText("cat /dev/fd/{}", ends[0]));
  CHECK(calibrationError() == has("which only one run could"));
  for (const int descriptor : {reading, writing, ends[0], ends[1]})
    close(descriptor);
  REQUIRE(mkfifo((user / "named").c_str(), 0600) == 0);
  app("cat named");
  CHECK(messageOf(start().discover(ampleSeconds)).c_str() == has("which only one run could"));
}

TEST_CASE("a private copy keeps its holes") {
  const Folder folder;
  fs::resize_file(folder.write("sparse", "start"), 64 << 20);
  must(copyEntry(folder / "sparse", folder / "copy", 64 << 20));
  CHECK(lookAt(folder / "copy").st_blocks < 100);
  CHECK((folder.read("copy") == folder.read("sparse")));
}

TEST_CASE("the backups that release 0.2 left when it was killed are kept, and named once") {
  const Folder parent;
  for (const char *name : {"clang-tune-old", "clang-tune-new"}) {
    must(makePrivateFolder(parent / name));
    parent.write(Path(name) / "owner.lock", "");
  }
  const Path backup = parent.write("clang-tune-old/runs/x/0", "precious");
  using namespace std::string_literals;
  parent.write("clang-tune-old/runs/x/journal-1", std::string(sizeof(struct stat), '\0') +
                                                      "/data/input\0\0"s + backup.string() + '\0');
  CHECK(llvm::toString(removeAbandonedScratch(parent.directory.path())).c_str() ==
        has("/data/input as it was before: " + backup.string()));
  must(removeAbandonedScratch(parent.directory.path()));
  CHECK(isFile(backup));
  CHECK(!isDirectory(parent / "clang-tune-new"));
}
