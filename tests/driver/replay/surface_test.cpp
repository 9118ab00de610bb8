#include "driver/replay/compile.h"
#include "driver/replay/surface.h"
#include "tests/helpers/checks.h"

using namespace ct;
using namespace ct::test;

TEST_CASE("an image is refused if the loader would see another one") {
  const Folder folder;
  folder.write("a.c", "int f(void) { return VALUE; }\n__attribute__((constructor)) static void "
                      "a(void) { __asm__(\"nop\"); }");
  folder.write("b.c", "__attribute__((constructor)) static void b(void) { __asm__(\"nop\"); }");
  folder.write("versions", "V2 { *; };");
  const auto linked = [&](const std::string &name, const Arguments &words) {
    Command command{{TEST_CLANG, "-w", "-DVALUE=1", "-shared", "-fPIC", "-o", name},
                    folder.directory.path()};
    command.arguments.append_range(words);
    must(runToSuccess(command, {}));
    return folder / name;
  };
  const Path plain = linked("plain", {"a.c", "b.c"});
  const auto difference = [&](const Arguments &words) {
    return llvm::toString(requireSameSurface(plain, linked("tuned", words)));
  };
  CHECK(difference({"a.c", "b.c", "-O3", "-DVALUE=2"}).empty());
  CHECK(difference({"b.c", "a.c"}) ==
        "plain would have the initialiser b where it has the initialiser a");
  CHECK(difference({"a.c", "b.c", "-fvisibility=hidden"}).ends_with("where it has the export f"));
  CHECK(difference({"a.c", "b.c", "-Wl,--version-script=versions"}).contains("V2"));
  CHECK(difference({"a.c", "b.c", "-Wl,--no-as-needed", "-lm"}).contains("the need for libm.so.6"));
}
