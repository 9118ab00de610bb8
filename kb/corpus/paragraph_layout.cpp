// Breaks paragraphs into justified lines with the least raggedness: a small application that
// splits, copies and appends short strings in vectors, around a dynamic programme.
#include "corpus.h"

#include <string>
#include <vector>

namespace {

constexpr int WordsPerParagraph = 300, Paragraphs = 30, Rounds = 400;

using Strings = std::vector<std::string>;

Strings split(const std::string &text) {
  Strings words;
  for (size_t begin = text.find_first_not_of(" \n"); begin != std::string::npos;) {
    size_t end = begin;
    while (end < text.size() && text[end] != ' ' && text[end] != '\n')
      end++;
    words.push_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(" \n", end);
  }
  return words;
}

/// For a line that begins at each word, the word that best begins the next one.
std::vector<size_t> chooseBreaks(const Strings &words, size_t width) {
  std::vector<size_t> breaks(words.size()), cost(words.size() + 1);
  for (size_t first = words.size(); first-- > 0;) {
    cost[first] = SIZE_MAX;
    for (size_t last = first, used = 0; last < words.size(); last++, used++) {
      used += words[last].size();
      if (used > width)
        break;
      const size_t total = (width - used) * (width - used) + cost[last + 1];
      if (total < cost[first]) {
        cost[first] = total;
        breaks[first] = last + 1;
      }
    }
  }
  return breaks;
}

std::string justify(const Strings &words, size_t begin, size_t end, size_t width) {
  size_t spaces = width;
  for (size_t i = begin; i < end; i++)
    spaces -= words[i].size();
  std::string line = words[begin];
  for (size_t i = begin + 1; i < end; i++) {
    const size_t gap = spaces / (end - i);
    line.append(gap, ' ');
    line += words[i];
    spaces -= gap;
  }
  return line.append(spaces, ' ');
}

std::string invent() {
  std::string text;
  for (int word = 0; word < WordsPerParagraph; word++) {
    for (int letters = 1 + randomBelow(1 + randomBelow(18)); letters > 0; letters--)
      text += static_cast<char>('a' + randomBelow(26));
    text += ' ';
  }
  return text;
}

} // namespace

KERNEL std::string layOut(const std::string &text, size_t width) {
  const Strings words = split(text);
  const std::vector<size_t> breaks = chooseBreaks(words, width);
  std::string page;
  for (size_t first = 0; first < words.size(); first = breaks[first])
    page += justify(words, first, breaks[first], width) + '\n';
  return page;
}

int main(int argc, char **argv) {
  start(argc, argv);
  Strings paragraphs(Paragraphs);
  for (std::string &text : paragraphs)
    text = invent();
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const std::string &text = paragraphs[round % Paragraphs];
    const size_t width = 40 + randomBelow(50);
    const std::string page = layOut(text, width);
    for (size_t end = width; end < page.size(); end += width + 1)
      correct &= page[end] == '\n';
    if (round % 16 == 0)
      correct &= split(page) == split(text);
    mixBytes(page.data(), page.size());
  }
  return finish(correct);
}
