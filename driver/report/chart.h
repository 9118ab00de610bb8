#pragma once

#include <string>
#include <vector>

namespace ct {

struct Point {
  double x = 0, y = 0;
  std::string label; ///< Shown on hovering.
};

struct Series {
  std::string name;
  std::vector<Point> points;
  enum Style { Line, Steps, Dots } style = Line;
};

struct Axis {
  std::string title;
  bool logarithmic = false;
};

/// An SVG image that stands alone or inside a page, in light and dark mode. Points that an axis
/// cannot show are left out.
std::string drawChart(const Axis &horizontal, const Axis &vertical,
                      const std::vector<Series> &series);

/// Round values from at most `low` to at least `high`, a handful of them.
std::vector<double> ticksFor(double low, double high, bool logarithmic);

/// Text as it must stand in HTML or SVG, in an element or between quotes.
std::string escaped(const std::string &text);

} // namespace ct
