// Filters, joins and groups rows by pulling them one at a time through a chain of operators: a
// small application of virtual calls, lambdas and unordered maps.
#include "corpus.h"

#include <unordered_map>
#include <vector>

namespace {

constexpr int Sales = 20000, Products = 1500, Categories = 90, Rounds = 34;

struct Row {
  int key, day;
  int64_t amount;
};

using Totals = std::unordered_map<int, int64_t>;

struct Operator {
  virtual ~Operator() = default;
  virtual bool next(Row &row) = 0;
};

struct Scan : Operator {
  const std::vector<Row> &table;
  size_t position = 0;
  explicit Scan(const std::vector<Row> &table) : table(table) {}
  bool next(Row &row) override {
    if (position == table.size())
      return false;
    row = table[position++];
    return true;
  }
};

template <typename Predicate>
struct Filter : Operator {
  Operator &input;
  Predicate keep;
  Filter(Operator &input, Predicate keep) : input(input), keep(keep) {}
  bool next(Row &row) override {
    while (input.next(row))
      if (keep(row))
        return true;
    return false;
  }
};

/// Replaces a row's key by the one that the other input's row holds as its amount.
struct Join : Operator {
  Operator &input;
  std::unordered_map<int, int> lookup;
  Join(Operator &input, Operator &other) : input(input) {
    for (Row row{}; other.next(row);)
      lookup.emplace(row.key, row.amount);
  }
  bool next(Row &row) override {
    while (input.next(row))
      if (const auto match = lookup.find(row.key); match != lookup.end()) {
        row.key = match->second;
        return true;
      }
    return false;
  }
};

} // namespace

KERNEL Totals sumByKey(Operator &input) {
  Totals totals;
  for (Row row{}; input.next(row);)
    totals[row.key] += row.amount;
  return totals;
}

int main(int argc, char **argv) {
  start(argc, argv);
  std::vector<Row> products(Products), sales(Sales);
  for (int id = 0; id < Products; id++)
    products[id] = {id * 37, randomBelow(365), randomBelow(Categories)};
  for (Row &sale : sales)
    sale = {randomBelow(Products) * 37, randomBelow(365), randomBelow(10000)};
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const int since = 60 + randomBelow(60), launched = 240 + randomBelow(60);
    Scan allSales(sales), allProducts(products);
    Filter recent(allSales, [=](const Row &row) { return row.day >= since; });
    Filter established(allProducts, [=](const Row &row) { return row.day < launched; });
    Join joined(recent, established);
    Totals totals = sumByKey(joined);
    for (int category = 0; category < Categories; category++)
      mix(totals[category]);
    if (round % 8 != 0)
      continue;
    for (const Row &sale : sales)
      if (const Row &product = products[sale.key / 37]; sale.day >= since && product.day < launched)
        totals[product.amount] -= sale.amount;
    for (const auto &[category, rest] : totals)
      correct &= rest == 0;
  }
  return finish(correct);
}
