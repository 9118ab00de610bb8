#include "driver/report/chart.h"
#include "tests/helpers/checks.h"

#include <cmath>
#include <random>

using namespace ct;

TEST_CASE("ticks are round") {
  CHECK(ticksFor(0, 60, false) == std::vector<double>{0, 10, 20, 30, 40, 50, 60});
  CHECK(ticksFor(3, 17, false) == std::vector<double>{0, 5, 10, 15, 20});
  CHECK(ticksFor(8, 100, true) == std::vector<double>{8, 16, 32, 64, 128});
}

TEST_CASE("a handful of ticks cover any range") {
  std::mt19937_64 random(1);
  std::lognormal_distribution size(0.0, 4.0);
  for (int round = 0; round < 2000; ++round) {
    const double low = size(random), high = low + (round % 7 ? size(random) : 0);
    const std::vector<double> ticks = ticksFor(low, high, round % 2);
    REQUIRE(ticks.size() >= 2);
    CHECK(ticks.size() <= 11);
    CHECK(ticks.front() <= low * (1 + 1e-6));
    CHECK(ticks.back() >= high * (1 - 1e-6));
  }
}

TEST_CASE("a chart keeps names as text and leaves out what it cannot place") {
  const std::string svg =
      drawChart({"<x>"}, {"\"y\"", true},
                {{"a&b", {{1, 2, "<script>"}, {2, 0}, {NAN, 1}}, Series::Dots}, {"empty"}});
  for (const char *wanted : {"&lt;x&gt;", "&quot;y&quot;", "a&amp;b", "&lt;script&gt;"})
    CHECK(svg.find(wanted) != std::string::npos);
  for (const char *unwanted : {"<script>", "nan", "INF", "inf"})
    CHECK(svg.find(unwanted) == std::string::npos);
}
