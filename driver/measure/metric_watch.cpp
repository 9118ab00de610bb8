#include "driver/measure/metric_watch.h"

#include <cmath>

namespace ct {

void MetricWatch::add(const Substitutions &build, double metric, Seconds wall) {
  const double x = std::log(metric), y = std::log(wall.count());
  for (Sums *sums : {&all, &byBuild[build]})
    *sums = {sums->count + 1,  sums->x + x,      sums->y + y,
             sums->xx + x * x, sums->xy + x * y, sums->yy + y * y};
}

bool MetricWatch::runsAgainstTime() const {
  constexpr double noSpread = 1e-9;
  if (all.count < 8 || all.spreadOfX() < noSpread)
    return false;
  const double slope = all.together() / all.spreadOfX();
  const double error =
      std::sqrt(std::max(all.spreadOfY() / all.spreadOfX() - slope * slope, 0.0) / (all.count - 2));
  // A benchmark that picks its own number of rounds can run longer in a faster build, but its slow
  // runs of one build do not show shorter times.
  double spreadOfX = 0, spreadOfY = 0, together = 0;
  for (const auto &[build, sums] : byBuild) {
    spreadOfX += sums.spreadOfX();
    spreadOfY += sums.spreadOfY();
    together += sums.together();
  }
  // A metric that repeats exactly has only the builds' difference to show, and a stall could be
  // that.
  constexpr Seconds leastDifference = 20ms;
  const Seconds difference(std::exp(all.y / all.count) * -slope * 2 *
                           std::sqrt(all.spreadOfX() / all.count));
  return slope < -0.1 && slope < -5 * error &&
         (spreadOfX < noSpread ? difference > leastDifference
                               : together < -0.3 * std::sqrt(spreadOfX * spreadOfY));
}

} // namespace ct
