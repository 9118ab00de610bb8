#include "driver/replay/compile.h"
#include "tests/helpers/checks.h"

#include <random>

using namespace ct;
using namespace ct::test;

TEST_CASE("a depfile's escapes and continued lines are read") {
  CHECK(parseDepfile("unit: a.c my\\ dir/b.h \\\n  c$$\\#.h\n") ==
        Arguments{"a.c", "my dir/b.h", "c$#.h"});
}

TEST_CASE("the front end's dependencies come back under any names") {
  const Folder folder;
  std::mt19937 random(5);
  std::string text;
  std::vector<Path> expected = {folder / "main.c"};
  for (int header = 0; header < 40; ++header) {
    std::string name = "h" + std::to_string(header);
    for (int i = 0; i < 6; ++i)
      name += " $#:%x"[random() % 6];
    expected.push_back(folder.write(name + ".h", ""));
    text += "#include \"" + name + ".h\"\n";
  }
  folder.write("main.c", text + "#include <stdio.h>\n");
  const Record record{.directory = folder / "", .arguments = {"-O2", "-MD", "-c", "main.c"}};
  const Unit unit{record, record.call(), record.call().arguments.back(), expected.front()};
  CHECK(must(emitBitcode(unit, folder / "main.bc", {})) == expected);
  CHECK_FALSE(isFile(folder / "main.d"));
}
