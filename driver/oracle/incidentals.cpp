#include "driver/oracle/incidentals.h"

#include <boost/regex.hpp>
#include <llvm/ADT/StringExtras.h>

namespace ct {

std::string withoutIncidentals(llvm::StringRef line) {
  static const std::string number = R"((?:\d[\d,]*(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)";
  // 12.5 ms, 0m1.2s, 1 min 2 s, 30 MB/s, 4 GFLOPS, 90 requests per second.
  static const std::string measured =
      R"((?:(?<![\w.]))" + number +
      R"( ?(?:(?:[mun]|µ|μ|milli|micro|nano)?s(?:ec(?:ond)?s?)?|min(?:ute)?s?|m[\d.]+s|cycles|ticks)"
      R"(|[kmg]?hz|[kmgt]?flops|fps|[a-z]* ?[a-z]*(?:/| per )s(?:ec(?:ond)?)?)\b ?)+)";
  // `elapsed=`, `Time (ms):`, `"real_time":`.
  static const std::string label =
      R"((?:\b|_)(?:(?:run|cpu|wall|up)?time|took|elapsed|duration|latency|throughput|timestamp)"
      R"(|minute|real|user|sys|wall|cpu|load average|pid|tid|process|id|uuid))"
      R"((?: ?[(\[][a-zµ]+[)\]]| taken| used| spent| is| was| in [a-z]+|_[mun]?s)?"? ?[:=#]? ?"?)";
  static const boost::regex incidental(
      measured + "|" + label + R"(\K(?<![a-z])(?:)" + measured + R"(|(?=[a-z]*\d)[0-9a-f]{6,}\b|)" +
          number +
          R"((?:, [\d.]+){0,2}))"
          // Dates and clocks.
          R"(|\b\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d[\d:.]*z?)?|\b\d{1,4}/\d\d?/\d{2,4}\b|\b\d\d?:\d\d(?::\d\d(?:[.,]\d+)?|\.\d+| ?[ap]m)\b)"
          R"(|\b(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?:\d\d? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]* \d+\b)"
          // UUIDs, addresses and the names of temporary files.
          R"(|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b0x[5-7][0-9a-f]{11}\b|/tmp/[\w./-]+|\btmp\.?\w{6,})",
      boost::regex::perl | boost::regex::icase);
  // This bounds the work of the expression.
  constexpr size_t examinedBytes = 4000;
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(line, words);
  const std::string text = llvm::join(words, " ");
  const size_t cut = std::min(text.size(), examinedBytes);
  return boost::regex_replace(text.substr(0, cut), incidental, maskedText.str() + " ") +
         text.substr(cut);
}

} // namespace ct
