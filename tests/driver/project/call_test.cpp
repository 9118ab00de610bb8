#include "driver/project/call.h"
#include "tests/helpers/checks.h"

#include <llvm/ADT/StringExtras.h>

#include <random>

using namespace ct;
using namespace ct::test;

namespace {

Arguments wordsOf(llvm::StringRef line) {
  const auto words = llvm::to_vector(llvm::split(line, ' '));
  return {words.begin(), words.end()};
}

CompilerCall parse(llvm::StringRef line) {
  return CompilerCall::parse(wordsOf(line), false);
}

} // namespace

TEST_CASE("calls that make no object are passed through") {
  for (const char *line :
       {"--version", "-dumpmachine", "-E a.c", "-M a.c", "-MM a.c", "-S a.c", "-fsyntax-only a.c",
        "-### -c a.c", "-x c -c -", "-c a.c -o -", "-c a.c -o /dev/null", "-c a.c -o",
        "-c -emit-llvm a.c", "--precompile m.cppm", "-Xclang -emit-pch -x c++ -c p.cxx"})
    CHECK_MESSAGE(parse(line).mode == CompilerCall::Other, line);
  CHECK(parse("-c a.c").mode == CompilerCall::Compile);
  CHECK(parse("a.c b.o -lm").mode == CompilerCall::Link);
}

TEST_CASE("a value that looks like an option is a value") {
  const CompilerCall call = parse("-MT -E -MF dep.c -Xlinker -S -c a.c");
  CHECK(call.mode == CompilerCall::Compile);
  CHECK(call.valuesOf(Role::Source) == Arguments{"a.c"});
}

TEST_CASE("-x decides what is a source") {
  const CompilerCall call = parse("-x c m.txt -x none a.o s.S b.cpp -x c-header h.c");
  CHECK(call.valuesOf(Role::Source) == Arguments{"m.txt", "b.cpp"});
  CHECK(call.valuesOf(Role::Input) == Arguments{"a.o", "s.S", "h.c"});
}

TEST_CASE("the last level wins, and instrumented code is left alone") {
  for (const char *flags : {"-O2", "-O3", "-O0 -O3", "-Ofast", "-O4"})
    CHECK_MESSAGE(parse(flags).untunable.empty(), flags);
  for (const char *flags :
       {"-c", "-O", "-O1", "-Os", "-Og", "-O3 -O0", "-O3 -fsanitize=address", "-O2 --coverage"})
    CHECK_MESSAGE(!parse(flags).untunable.empty(), flags);
}

TEST_CASE("only flags that may change the code are in the digest") {
  const std::string plain = parse("-O3 -c a.c").flagsDigest();
  for (const std::string flags :
       {"-g", "-gsplit-dwarf", "-Wall -Werror -w", "-I/x -isystem /y -include z.h", "-DX=1",
        "-o b.o", "-MD -MP -MT t -MF d", "-Wp,-MD,d", "-fdiagnostics-color=always",
        "-fcolor-diagnostics", "-pipe", "-ffile-prefix-map=/a=b", "-fdebug-prefix-map=/a=b",
        "-lm -L/x -Wl,-E -shared -fuse-ld=lld", "-Xclang -include-pch -Xclang /b/p.pch"})
    CHECK_MESSAGE(parse("-O3 -c a.c " + flags).flagsDigest() == plain, flags);
  for (const std::string flags :
       {"-O2", "-fPIC", "-march=native", "-fno-unroll-loops", "-ffast-math",
        "-mllvm -inline-threshold=10", "-Xclang -disable-llvm-passes"})
    CHECK_MESSAGE(parse("-O3 -c a.c " + flags).flagsDigest() != plain, flags);
  CHECK(parse("-O3 -c a.c -DX").variant() != parse("-O3 -c a.c").variant());
}

TEST_CASE("outputs have clang's default names") {
  CHECK(parse("-c src/a.b.c").outputFor("src/a.b.c") == "a.b.o");
  CHECK(parse("a.c").outputFor("a.c") == "a.out");
  CHECK(parse("-c a.c -ox.o --output y.o").outputFor("a.c") == "y.o");
}

TEST_CASE("nested response files are expanded") {
  const Folder folder;
  const Path inner = folder.write("inner", "-c 'my file.c'\n");
  const CompilerCall call = parse("@" + folder.write("outer", "-O3 @" + inner.string()).string());
  CHECK(call.mode == CompilerCall::Compile);
  CHECK(call.wordsWithout({}) == Arguments{"-O3", "-c", "my file.c"});
}

TEST_CASE("every word of any call is kept, in order") {
  const Arguments pool = wordsOf("-c -o x a.c b.o -O3 -I -Iinc -D -x c -Xlinker -Wl,a,b -l -lm -MF "
                                 "--unknown -mllvm -include -g --sysroot -fno-color-diagnostics");
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    Arguments words(random() % 10);
    for (std::string &word : words)
      word = pool[random() % pool.size()];
    words.emplace_back("last.c");
    CHECK(CompilerCall::parse(words, false).wordsWithout({}) == words);
  }
}

TEST_CASE("a tuning carries over flags that harden code or change its level, and no others") {
  const std::string plain = parse("-O3 -c a.c").essentialFlagsDigest();
  for (const char *flag : {"-O2", "-fno-omit-frame-pointer", "-mno-omit-leaf-frame-pointer",
                           "-fstack-protector-strong", "-fcf-protection=full", "-fno-plt",
                           "-std=c17", "-ftrivial-auto-var-init=zero", "-fno-strict-aliasing"})
    CHECK_MESSAGE(parse(std::string("-O3 -c a.c ") + flag).essentialFlagsDigest() == plain, flag);
  for (const char *flag : {"-march=haswell", "-ffast-math", "-fPIC", "-flto", "-mllvm -polly"})
    CHECK_MESSAGE(parse(std::string("-O3 -c a.c ") + flag).essentialFlagsDigest() != plain, flag);
}
