#include "driver/oracle/evidence.h"
#include "driver/oracle/text_mask.h"

#include <doctest/doctest.h>
#include <llvm/ADT/StringExtras.h>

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
  REQUIRE(mask.learn(first, second));
  return holdsResults(first, mask);
}

} // namespace

TEST_CASE("a number keeps its sign, exponent and unit") {
  CHECK(tokensOf("t=-1.5e-3, 12.5ms") == "t|=|-1.5e-3|,|12.5ms");
  CHECK(tokensOf("2027-01-02 at 0x7f3a.") == "2027|-|01|-|02|at|0x7f3a|.");
}

TEST_CASE("a line whose tokens do not align is masked whole") {
  TextMask mask;
  REQUIRE(mask.learn("took 1 s\n7", "took 1 min 2 s\n7"));
  CHECK(!mask.firstDifference("took 1 s\n7", "anything\n7"));
  CHECK(mask.firstDifference("took 1 s\n7", "anything\n8")->line == 2);
  CHECK(!mask.learn("took 1 s\n7", "took 1 s\n7\n"));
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
    REQUIRE((mask.learn(reference, second) && mask.learn(reference, third)));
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
    REQUIRE(mask.learn(reference, textChanging(varying)));
    REQUIRE(!mask.firstDifference(reference, textChanging(varying)));
    for (unsigned field = 1; field < 256; field *= 2)
      REQUIRE(mask.firstDifference(reference, textChanging(varying | field)).has_value() ==
              !(varying & field));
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
