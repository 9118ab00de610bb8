#include "driver/oracle/evidence.h"
#include "driver/oracle/text_mask.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <random>

using namespace ct;

namespace {

std::string tokensOf(llvm::StringRef line, llvm::StringRef separator = "|") {
  std::vector<llvm::StringRef> texts;
  for (const Token &token : tokenise(line))
    texts.push_back(token.text);
  return llvm::join(texts, separator);
}

bool leavesResults(const std::string &first, const std::string &second) {
  TextMask mask;
  REQUIRE(!mask.learn(first, second, TextMask::Anything));
  return holdsResults(first, mask, {});
}

} // namespace

TEST_CASE("a number keeps its sign, exponent and unit") {
  CHECK(tokensOf("t=-1.5e-3, 12.5ms") == "t|=|-1.5e-3|,|12.5ms");
  CHECK(tokensOf("2027-01-02 at 0x7f3a.") == "2027|-|01|-|02|at|0x7f3a|.");
}

TEST_CASE("a line whose tokens do not align is masked whole, or only its time") {
  TextMask mask;
  REQUIRE(!mask.learn("took 1 s\n7", "took 1 min 2 s\n7", TextMask::Anything));
  CHECK(!mask.firstDifference("took 1 s\n7", "took 3 min 9 s\n7"));
  CHECK(mask.firstDifference("took 1 s\n7", "anything\n7"));
  REQUIRE(!mask.learn("took 1 s\n7", "failed\n7", TextMask::Anything));
  CHECK(!mask.firstDifference("took 1 s\n7", "anything\n7"));
  CHECK(mask.firstDifference("took 1 s\n7", "anything\n8")->line == 2);
  CHECK(mask.learn("took 1 s\n7", "took 1 s\n7\n", TextMask::Anything));
}

TEST_CASE("on any bytes, tokens lose only white space and a mask accepts what it learned") {
  std::mt19937 random(1);
  const auto noise = [&] {
    const llvm::StringRef alphabet = "019eE+-.:x_ \t\xc3";
    std::string line(random() % 12, ' ');
    for (char &c : line)
      c = alphabet[random() % alphabet.size()];
    return line;
  };
  for (int round = 0; round < 2000; ++round) {
    const std::string reference = noise(), second = noise(), third = noise();
    std::string dense = reference;
    std::erase_if(dense, llvm::isSpace);
    REQUIRE(tokensOf(reference, "") == dense);
    TextMask mask;
    REQUIRE(mask.firstDifference(reference, second).has_value() == (reference != second));
    REQUIRE((!mask.learn(reference, second, TextMask::Anything) &&
             !mask.learn(reference, third, TextMask::Anything)));
    REQUIRE(!mask.firstDifference(reference, second));
    REQUIRE(!mask.firstDifference(reference, third));
  }
}

TEST_CASE("a mask frees exactly the fields that varied") {
  std::mt19937 random(2);
  unsigned serial = 0;
  const auto newValue = [&] {
    const char *forms[][2] = {{"", ""}, {"-", ".25"}, {"", "e-7"}, {"id", "x"}, {"", ".5ms"}};
    const auto &form = forms[random() % std::size(forms)];
    return form[0] + std::to_string(++serial) + form[1];
  };
  for (int round = 0; round < 300; ++round) {
    std::vector<std::string> fields(8), separators;
    for (std::string &field : fields) {
      field = newValue();
      separators.emplace_back(std::array{" ", ", ", "=", "\n", " ("}[random() % 5]);
    }
    const auto textChanging = [&](unsigned changed) {
      std::string text;
      for (size_t i = 0; i < fields.size(); ++i)
        text += (changed >> i & 1 ? newValue() : fields[i]) + separators[i];
      return text;
    };
    const unsigned varying = random() % 256;
    const std::string reference = textChanging(0);
    TextMask mask;
    REQUIRE(!mask.learn(reference, textChanging(varying), TextMask::Anything));
    REQUIRE(!mask.firstDifference(reference, textChanging(varying)));
    for (unsigned field = 1; field < 256; field *= 2)
      REQUIRE(mask.firstDifference(reference, textChanging(varying | field)).has_value() ==
              !(varying & field));
  }
}

TEST_CASE("without a check, only what is plainly a time, a date or an id may vary") {
  const auto mayVary = [](const char *first, const char *second) {
    return !TextMask().learn(first, second, TextMask::OnlyIncidentals);
  };
  for (const auto &[first, second] : std::vector<std::pair<const char *, const char *>>{
           {"sum 7 in 12.5ms", "sum 7 in 1.1 s"},
           {"real\t0m1.204s", "real\t0m0.998s"},
           {"Time (ms): 1,200", "Time (ms): 980"},
           {"\"real_time\": 1.5e+02,", "\"real_time\": 9.1e+01,"},
           {"elapsed=0.51", "elapsed=0.6"},
           {"311.2 MB/s", "98 MB/s"},
           {"90 requests per second", "95 requests per second"},
           {"2027-01-02T14:16:40Z ok", "2027-01-03T09:00:01Z ok"},
           {"Sat Jan  2 14:16:40 UTC 2027", "Sun Jan  3 14:16:41 UTC 2027"},
           {"pid 4711", "pid 812"},
           {"session_id: 9f3ac01b", "session_id: 77aa01ff"},
           {"at 0x7ffd1c2b3a40", "at 0x7ffe00112230"},
           {"wrote /tmp/tmp.a8Xk2", "wrote /tmp/tmp.Zq1"},
           {"Load Average: 0.51, 1.2, 3.0", "Load Average: 0.6, 1.1, 2.9"}})
    CHECK_MESSAGE(mayVary(first, second), std::string(first));
  for (const auto &[first, second] :
       std::vector<std::pair<const char *, const char *>>{{"0.51", "0.52"},
                                                          {"sum 7 in 12 ms", "sum 8 in 13 ms"},
                                                          {"crc 9f3ac01b", "crc 77aa01ff"},
                                                          {"12 solutions", "13 solutions"},
                                                          {"valid 3", "valid 4"},
                                                          {"times: 3", "times: 4"},
                                                          {"error rate 0.1", "error rate 0.2"},
                                                          {"5 steps", "6 steps"},
                                                          {"ratio 3/10", "ratio 4/10"}})
    CHECK_MESSAGE(!mayVary(first, second), std::string(first));
}

TEST_CASE("lines in a seeded order match only if they are the same lines") {
  std::mt19937 random(3);
  for (int round = 0; round < 50; ++round) {
    std::vector<int> sums(2 + random() % 8);
    std::ranges::generate(sums, [&] { return random() % 20; });
    sums[0] = 20;
    const auto text = [&] {
      std::string lines = "header\n";
      for (const int sum : sums)
        lines += "sum " + std::to_string(sum) + " in " + std::to_string(random() % 1000) + " ms\n";
      return lines;
    };
    const std::string reference = text();
    TextMask mask;
    for (int run = 0; run < 3; ++run) {
      std::ranges::rotate(sums, sums.begin() + 1);
      REQUIRE(!mask.learn(reference, text(), TextMask::OnlyIncidentals));
    }
    std::ranges::shuffle(sums, random);
    CHECK(!mask.firstDifference(reference, text()));
    ++sums[random() % sums.size()];
    CHECK(mask.firstDifference(reference, text()));
  }
}

TEST_CASE("labels and dates are not results") {
  CHECK(!leavesResults("run 1: 5 ms\nrun 2: 6 ms", "run 1: 7 ms\nrun 2: 6 ms"));
  CHECK(!leavesResults("Sat Jan  2 14:16:40 UTC 2027", "Sat Jan  2 14:16:41 UTC 2027"));
  CHECK(!leavesResults("2027-01-02 14:16:40 [3] done", "2027-01-02 14:16:41 [3] done"));
  std::string first, second;
  for (int i = 0; i < 50; ++i) {
    first += "starting iteration " + std::to_string(i) + "\nelapsed 1\n";
    second += "starting iteration " + std::to_string(i) + "\nelapsed 2\n";
  }
  CHECK(!leavesResults(first, second));
}

TEST_CASE("a stable number, checksum or long text is a result") {
  CHECK(leavesResults("sum:42 in 5 ms", "sum:42 in 6 ms"));
  CHECK(leavesResults("14:16:40 total -1.5", "14:16:41 total -1.5"));
  CHECK(leavesResults("crc 9f3ac01b\n5", "crc 9f3ac01b\n6"));
  CHECK(leavesResults(std::string(256, 'z') + "\n5", std::string(256, 'z') + "\n6"));
}
