#include "driver/report/chart.h"

#include "support/format.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/ScopedPrinter.h>

#include <cmath>

namespace ct {
namespace {

constexpr double width = 480, left = 52, right = 466, top = 12, bottom = 232, legendTop = 288;
constexpr double legendRow = 18;

/// The hues are those of Okabe and Ito, which stay apart for the colour-blind.
constexpr const char *colours[] = {"#0088cc", "#d55e00", "#009e73", "#cc79a7",
                                   "#e69f00", "#56b4e9", "#8c8c8c", "#a08c00"};
constexpr const char *style =
    "<style>.chart{font:13px sans-serif;background:#fff}.chart text{fill:#222}"
    ".chart .grid{stroke:#8884}"
    "@media(prefers-color-scheme:dark){.chart{background:#16181c}.chart text{fill:#ddd}}</style>\n";

bool canShow(const Axis &axis, double value) {
  return std::isfinite(value) && (!axis.logarithmic || value > 0);
}

class Scale {
public:
  Scale(const Axis &axis, const std::vector<double> &values, double start, double end)
      : ticks(values.empty()
                  ? ticksFor(1, 1, axis.logarithmic)
                  : ticksFor(std::ranges::min(values), std::ranges::max(values), axis.logarithmic)),
        logarithmic(axis.logarithmic), start(start), end(end) {}

  double operator()(double value) const {
    const double low = warp(ticks.front());
    return start + (end - start) * (warp(value) - low) / (warp(ticks.back()) - low);
  }

  std::vector<double> ticks;

private:
  double warp(double value) const { return logarithmic ? std::log(value) : value; }

  bool logarithmic;
  double start, end;
};

void drawText(llvm::raw_ostream &out, double x, double y, const char *anchor,
              const std::string &text, const char *more = "") {
  out << formatText(R"(<text x="{:.1f}" y="{:.1f}" text-anchor="{}"{}>{}</text>)", x, y, anchor,
                    more, escaped(text))
      << "\n";
}

void drawGrid(llvm::raw_ostream &out, const Scale &x, const Scale &y) {
  const auto label = [](double tick) { return llvm::to_string(llvm::format("%g", tick)); };
  for (const double tick : x.ticks) {
    out << formatText(R"(<path class="grid" d="M{:.1f} {}V{}"/>)", x(tick), top, bottom);
    drawText(out, x(tick), bottom + 17, "middle", label(tick));
  }
  for (const double tick : y.ticks) {
    out << formatText(R"(<path class="grid" d="M{} {:.1f}H{}"/>)", left, y(tick), right);
    drawText(out, left - 6, y(tick) + 4, "end", label(tick));
  }
}

void drawSeries(llvm::raw_ostream &out, const Series &series, const char *colour, const Scale &x,
                const Scale &y) {
  std::string path;
  for (const Point &point : series.points) {
    const bool steps = !path.empty() && series.style == Series::Steps;
    path += formatText("{}{:.1f}{}{:.1f}",
                       path.empty() ? 'M'
                       : steps      ? 'H'
                                    : 'L',
                       x(point.x), steps ? 'V' : ' ', y(point.y));
    if (series.style == Series::Dots)
      out << formatText(R"(<circle cx="{:.1f}" cy="{:.1f}" r="4" fill="{}" opacity=".75">)"
                        "<title>{}</title></circle>\n",
                        x(point.x), y(point.y), colour, escaped(point.label));
  }
  if (series.style != Series::Dots)
    out << formatText(R"(<path d="{}" fill="none" stroke="{}" stroke-width="2"/>)", path, colour)
        << "\n";
}

} // namespace

std::string escaped(const std::string &text) {
  std::string result;
  llvm::raw_string_ostream out(result);
  llvm::printHTMLEscaped(llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text), out);
  return result;
}

std::vector<double> ticksFor(double low, double high, bool logarithmic) {
  constexpr double mostSteps = 6, slack = 1e-9;
  if (high - low < 1e-6 * std::max(1.0, std::abs(high))) {
    high += 0.1 * std::max(1.0, std::abs(high));
    low -= 0.1 * std::abs(low);
  }
  double step = 0;
  if (logarithmic) {
    low = std::log2(low);
    high = std::log2(high);
    step = std::ceil((high - low) / (mostSteps + 2));
  } else {
    const double unit = std::pow(10, std::floor(std::log10((high - low) / mostSteps)));
    for (const double multiple : {10, 5, 2, 1})
      if (multiple * unit * (mostSteps + slack) >= high - low)
        step = multiple * unit;
  }
  std::vector<double> ticks;
  for (auto count = static_cast<int64_t>(std::floor(low / step + slack));
       count <= static_cast<int64_t>(std::ceil(high / step - slack)); ++count)
    ticks.push_back(logarithmic ? std::exp2(count * step) : count * step);
  return ticks;
}

std::string drawChart(const Axis &horizontal, const Axis &vertical,
                      const std::vector<Series> &given) {
  std::vector<Series> series = given;
  std::vector<double> xs, ys;
  for (Series &one : series) {
    std::erase_if(one.points, [&](const Point &point) {
      return !canShow(horizontal, point.x) || !canShow(vertical, point.y);
    });
    for (const Point &point : one.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  const Scale x(horizontal, xs, left, right), y(vertical, ys, bottom, top);

  std::string svg;
  llvm::raw_string_ostream out(svg);
  const size_t legendRows = (series.size() + 1) / 2;
  out << formatText(R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" )"
                    R"(viewBox="0 0 {0} {1}" width="{0}" aria-label="{2} against {3}">)",
                    width, legendTop + legendRow * legendRows, escaped(vertical.title),
                    escaped(horizontal.title))
      << "\n"
      << style;
  drawGrid(out, x, y);
  drawText(out, (left + right) / 2, bottom + 36, "middle", horizontal.title);
  drawText(out, -(top + bottom) / 2, 12, "middle", vertical.title, " transform=\"rotate(-90)\"");
  for (const auto &[index, one] : llvm::enumerate(series)) {
    const char *colour = colours[index % std::size(colours)];
    drawSeries(out, one, colour, x, y);
    const size_t row = index / 2;
    const double keyX = left + (index % 2) * (right - left) / 2, keyY = legendTop + legendRow * row;
    out << formatText(R"(<circle cx="{}" cy="{}" r="5" fill="{}"/>)", keyX, keyY, colour);
    drawText(out, keyX + 10, keyY + 4, "start", one.name);
  }
  return svg + "</svg>\n";
}

} // namespace ct
