#include "driver/project/fingerprint.h"
#include "driver/project/record.h"
#include "tests/helpers/checks.h"

#include <random>

using namespace ct;
using namespace ct::test;

TEST_CASE("a record keeps any bytes, and follows its output when that moves") {
  const Folder folder;
  const RecordStore records(folder / "state");
  const Record record{.directory = folder / "",
                      .arguments = {"-DS=\"caf\xE9=\n\"", "", "-c", "a=b.c"},
                      .cxx = true,
                      .environment = {{"CPATH", "/x=y"}},
                      .output = folder.write("a.o", "object"),
                      .sources = {{"a=b.c", Outcome::CodeChanged}}};
  must(records.add(record));
  std::filesystem::rename(record.output, folder / "moved.lo");
  const std::optional<Record> found = records.findFile(folder / "moved.lo");
  REQUIRE(found);
  CHECK(found->arguments == record.arguments);
  CHECK(found->environment == record.environment);
  CHECK(found->cxx);
  CHECK(found->sources.at(0).name == "a=b.c");
  CHECK(found->sources.at(0).outcome == Outcome::CodeChanged);
  CHECK(records.findByOutput(record.output));
  CHECK_FALSE(records.findFile(folder.write("other.o", "by another compiler")));
}

TEST_CASE("of two checkouts with equal objects, the nearer one's record is found") {
  const Folder folder;
  const RecordStore records(folder / "state");
  for (const Path checkout : {"one", "two"})
    must(records.add(
        {.directory = folder / checkout, .output = folder.write(checkout / "a.o", "same")}));
  for (const Path checkout : {"one", "two"}) {
    CHECK(records.find(fingerprintOf("same"), folder / checkout / "lib.a")->directory ==
          folder / checkout);
    CHECK(records.under(folder / checkout).size() == 1);
  }
}

TEST_CASE("records take bounded space") {
  const Folder folder;
  const RecordStore records(folder / "state");
  Path last;
  for (int content = 0, added = 0; added < 200; ++content)
    if (fingerprintOf(std::to_string(content)).starts_with("00")) {
      last = folder.write("a.o", std::to_string(content));
      must(records.add({.arguments = {std::string(32 << 10, 'x')}, .output = last}));
      ++added;
    }
  CHECK(listDirectory(folder / "state/records/00").size() < 64);
  CHECK(records.findFile(last));
}

TEST_CASE("a stripped program keeps its fingerprint") {
  const Folder folder;
  const Path source = folder.write("a.c", "int main(void) { return 0; }");
  REQUIRE(must(runTool({{TEST_CLANG, "-g", "-Wl,--build-id", source, "-o", folder / "a"}}))
              .succeeded());
  REQUIRE(must(runTool({{"strip", folder / "a", "-o", folder / "b"}})).succeeded());
  CHECK(folder.read("a") != folder.read("b"));
  CHECK(fingerprintOf(folder.read("a")) == fingerprintOf(folder.read("b")));

  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = folder.read("b").substr(0, 1 + random() % 1500);
    for (int flip = 0; flip < 8; ++flip)
      damaged[random() % damaged.size()] = static_cast<char>(random());
    CHECK(fingerprintOf(damaged).size() == 32);
  }
}
