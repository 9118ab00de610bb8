#include "driver/cache/rider.h"
#include "tests/helpers/checks.h"

#include <random>

using namespace ct;
using namespace ct::test;

TEST_CASE("a rider reads back whole, and no damage to it is read out of bounds") {
  const Folder folder;
  const Path object = folder.write("a.o", "an object");
  CHECK_FALSE(holdsRider({.file = object}));
  must(addRider(object, {{"app", "id", 2, {{"profile", "on"}}}, {"-O3"}, std::string("BC\0C", 4)}));
  CHECK(holdsRider({.file = object}));
  const std::string content = folder.read("a.o");
  const Rider rider = riderOf(content).value();
  CHECK(content.starts_with("an object"));
  CHECK(rider.membership.members == 2);
  CHECK(rider.flags == Arguments{"-O3"});
  CHECK(rider.bitcode == std::string("BC\0C", 4));

  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    std::string damaged = content.substr(random() % 40);
    damaged[random() % damaged.size()] = static_cast<char>(random());
    if (const std::optional<Rider> read = riderOf(damaged))
      CHECK(damaged.contains(read->bitcode));
  }
}

TEST_CASE("a rider can only name flags that steer the code generator") {
  const Folder folder;
  const auto isRead = [&](const Arguments &flags) {
    must(addRider(folder.write("a.o", ""), {.flags = flags}));
    return riderOf(folder.read("a.o")).has_value();
  };
  CHECK(isRead(
      {"-O2", "-fPIC", "-march=haswell", "-mllvm", "-inline-threshold=9", "-g", "-gdwarf-4"}));
  for (const char *flag : {"-fpass-plugin=x.so", "-Bfolder", "--config=x", "-ox", "other.c"})
    CHECK_FALSE(isRead({"-O2", flag}));
}
