#include "study/larger_space.h"

#include "driver/search/strategies/strategies.h"
#include "support/format.h"

#include <numeric>

namespace ct {
namespace {

using RankedRows = std::vector<const Table::Row *>;
constexpr size_t samples = 64, mostRanked = 500, repeats = 20, tries[] = {1, 5, 20};

/// Chosen by one set of pairs, and judged by the other.
double gainOf(const RankedRows &rows, llvm::ArrayRef<size_t> order, size_t count) {
  const Table::Row *best = rows[order.front()];
  for (const size_t position : order.take_front(count))
    best = rows[position]->first > best->first ? rows[position] : best;
  return best->first > 1 ? best->second : 1;
}

std::vector<size_t> orderFrom(const Table::Row &baseline, llvm::ArrayRef<const Table::Row *> known,
                              const RankedRows &ranked, double threshold, uint64_t seed) {
  std::vector<CodeFeatures> code = {baseline.code};
  std::vector<double> speedups = {1};
  for (const Table::Row *row : known) {
    code.push_back(row->code);
    speedups.push_back(std::sqrt(row->first * row->second));
  }
  for (const Table::Row *row : ranked)
    code.push_back(row->code);
  return predictedOrder(code, speedups, threshold, seed);
}

std::string rankingRowFor(const Table &table) {
  RankedRows small, large;
  for (const Table::Row &row : llvm::drop_begin(table.rows))
    (row.candidate.size() <= 2 ? small : large).push_back(&row);
  large.resize(std::min(large.size(), mostRanked));
  if (small.empty() || large.empty())
    return " too few rows |";
  std::vector<size_t> shuffled(large.size());
  std::iota(shuffled.begin(), shuffled.end(), 0);
  std::mt19937_64 random(1);
  double gains[3][std::size(tries)] = {};
  for (size_t sampling = 0; sampling < repeats; ++sampling) {
    std::ranges::shuffle(small, random);
    std::ranges::shuffle(shuffled, random);
    const auto order = [&](double threshold) {
      return orderFrom(table.rows.front(), llvm::ArrayRef(small).take_front(samples), large,
                       threshold, sampling);
    };
    const std::vector<size_t> orders[] = {order(0), order(SearchInputs::usualThreshold), shuffled};
    for (auto [sums, one] : llvm::zip(gains, orders))
      for (auto [sum, count] : llvm::zip(sums, tries))
        sum += gainOf(large, one, count) / repeats;
  }
  std::string text = formatText(" {} | {} |", std::min(small.size(), samples), large.size());
  for (const auto &sums : gains)
    text += formatText(" {:.2f}, {:.2f}, {:.2f} |", sums[0], sums[1], sums[2]);
  return text + formatText(" {:.2f} |", gainOf(large, shuffled, large.size()));
}

} // namespace

llvm::Expected<std::string> rankLargerSpace(llvm::ArrayRef<std::string> tables) {
  std::string text = "| Program | Trained on | Ranked | Ranked search: 1, 5, 20 tries | Threshold "
                     "search | Random | Best of all |\n|---|---|---|---|---|---|---|\n";
  for (const Path file : tables) {
    CT_TRY(table, readTable(file));
    text += "| " + file.stem().string() + " |" + rankingRowFor(table) + "\n";
  }
  return text;
}

} // namespace ct
