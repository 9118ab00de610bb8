#include "driver/cache/lookup.h"
#include "tests/helpers/checks.h"

#include <llvm/ADT/StringExtras.h>

using namespace ct;
using namespace ct::test;

namespace {

struct Fixture {
  Folder folder;
  Cache cache{folder / ".clang-tune"};

  static CompilerCall call(const Arguments &flags) { return CompilerCall::parse(flags, false); }

  void put(const std::string &source, const Arguments &flags, const std::string &digest,
           const std::string &compiler = compilerIdentity()) const {
    const Tuning tuning{.source = source,
                        .variant = call(flags).variant(),
                        .flags = call(flags).flagsDigest(),
                        .compiler = compiler,
                        .bound = {digest, {{"profile", "on"}}, {{"f", {1, UINT64_MAX}}}}};
    CacheEdit edit(cache);
    must(edit.put(folder / source, tuning.variant, tuning));
    must(edit.commit());
  }

  Lookup look(const std::string &source, const Arguments &flags) const {
    return lookUp(call(flags), folder / source, "/");
  }

  std::string problemAfter(const std::string &from, const std::string &to) const {
    put("a.c", {"-O3"}, "d");
    std::string text = folder.read(".clang-tune/units/a.c.json");
    folder.write(".clang-tune/units/a.c.json", text.replace(text.find(from), from.size(), to));
    const Lookup lookup = look("a.c", {"-O3"});
    CHECK(lookup.eligible.empty() == !lookup.problem.empty());
    return lookup.problem;
  }
};

} // namespace

TEST_CASE_FIXTURE(Fixture, "a tuning is offered only under its flags and compiler") {
  put("src/a.c", {"-O3"}, "d");
  put("src/old.c", {"-O3"}, "d", "another clang");
  const Lookup same = look("src/a.c", {"-O3", "-g"});
  REQUIRE(same.eligible.size() == 1);
  CHECK(same.eligible[0].bound.counts.at("f")[1] == UINT64_MAX);
  CHECK(same.otherwise == Outcome::CodeChanged);
  CHECK(look("src/a.c", {"-O2"}).eligible.empty());
  CHECK(look("src/a.c", {"-O2"}).otherwise == Outcome::FlagsChanged);
  CHECK(look("src/old.c", {"-O3"}).eligible.empty());
  CHECK(look("src/old.c", {"-O3"}).otherwise == Outcome::CompilerChanged);
  CHECK(look("other/a.c", {"-O3"}).otherwise == Outcome::Plain);
}

TEST_CASE_FIXTURE(Fixture, "sources of one name and variants of one source are kept apart") {
  put("p/u.c", {"-O3"}, "p");
  put("q/u.c", {"-O3"}, "q");
  put("p/u.c", {"-O3", "-fPIC"}, "pic");
  put("p/u.c", {"-O3"}, "p again");
  CHECK(must(cache.tuningsLike("u.c")).size() == 3);
  CHECK(look("p/u.c", {"-O3"}).eligible.at(0).bound.digest == "p again");
  CHECK(look("q/u.c", {"-O3"}).eligible.at(0).bound.digest == "q");
  CHECK(look("p/u.c", {"-O3", "-fPIC"}).eligible.at(0).bound.digest == "pic");
}

TEST_CASE_FIXTURE(Fixture, "a profile whose lines git has merged opens, but is not as verified") {
  put("a.c", {"-O3"}, "d");
  const std::string text = folder.read(".clang-tune/profiles/a.c.jsonl");
  folder.write(".clang-tune/profiles/a.c.jsonl",
               "\xEF\xBB\xBF" + llvm::join(llvm::split(text, '\n'), "\r\n\r\n"));
  CHECK(look("a.c", {"-O3"}).own.value().bound.digest == "d");
  folder.write(".clang-tune/profiles/a.c.jsonl", text + R"(["function","f",{"counts":[7]}])");
  const Lookup lookup = look("a.c", {"-O3"});
  CHECK(lookup.carriesOwn);
  CHECK(lookup.own.value().bound.digest.empty());
  CHECK(lookup.own.value().bound.counts.at("f") == std::vector<uint64_t>{7});
}

TEST_CASE_FIXTURE(Fixture, "only a changed source is offered the code of other changed ones") {
  const Path hot = folder.write("src/hot.c", "hot"), cold = folder.write("src/cold.c", "cold");
  put("src/hot.c", {"-O3"}, "d");
  CacheEdit edit(cache);
  edit.list(hot);
  must(edit.commit());
  folder.write("src/new.c", "");
  CHECK(look("src/new.c", {"-O3"}).donors.empty());
  folder.write(hot, "h");
  CHECK(look("src/cold.c", {"-O3"}).donors.empty());
  CHECK(look("src/new.c", {"-O3", "-fPIC"}).donors.empty());
  CHECK(look("src/new.c", {"-O3"}).isNew);
  CHECK_FALSE(look("tests/new.c", {"-O3"}).isNew);
  folder.write(cold, "cold and hot");
  CHECK(look("src/cold.c", {"-O3"}).donors.at(0).source == "src/hot.c");
}

TEST_CASE_FIXTURE(Fixture, "a cache can only select catalogue entries") {
  CHECK(problemAfter("\"profile=", "\"-Xclang=").find("not in the catalogue") != std::string::npos);
}

TEST_CASE_FIXTURE(Fixture, "a newer format is named") {
  CHECK(problemAfter("\"format\": 2", "\"format\": 3").find("has format 3") != std::string::npos);
}

TEST_CASE_FIXTURE(Fixture, "conflict markers are damage") {
  CHECK(problemAfter("\n", "\n<<<<<<< HEAD\n").find("a.c.json has git conflict markers") !=
        std::string::npos);
}

TEST_CASE_FIXTURE(Fixture, "deep nesting is refused") {
  CHECK(problemAfter("[", std::string(1 << 20, '[')).find("nests too deeply") != std::string::npos);
}

TEST_CASE_FIXTURE(Fixture, "a byte order mark and CRLF are no damage") {
  CHECK(problemAfter("{\n", "\xEF\xBB\xBF{\r\n").empty());
}

TEST_CASE_FIXTURE(Fixture,
                  "the first cache goes to the checkout's root, else above all hot sources") {
  const std::vector<Path> sources = {folder / "r/lib/x/a.c", folder / "r/lib/y/b.c"};
  CHECK(Cache::placeFor(sources[0], sources).directory() == folder / "r/lib/.clang-tune");
  folder.write("r/.git/HEAD", "");
  folder.write("r/lib/x/.git", "a submodule");
  CHECK(Cache::placeFor(sources[0], sources).directory() == folder / "r/.clang-tune");
  const Path generated = folder / "build/gen.c";
  CHECK(Cache::placeFor(sources[1], {sources[1], generated}).directory() ==
        folder / "r/.clang-tune");
}

TEST_CASE_FIXTURE(Fixture, "a link inside a cache does not lead to other files") {
  const Path other = folder.write("elsewhere/settings.json", "{}");
  std::filesystem::create_directory(cache.directory());
  std::filesystem::create_directory_symlink(other.parent_path(), cache.directory() / "units");
  CHECK(messageOf(cache.clear()).find("is a symbolic link") != std::string::npos);
  CHECK(isFile(other));
}
