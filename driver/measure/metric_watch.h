#pragma once

#include "driver/sandbox/workload.h"

namespace ct {

/// Notices a `--metric` that rises when runs get shorter, as a rate or a score does.
class MetricWatch {
public:
  void add(const Substitutions &build, double metric, Seconds wall);
  bool runsAgainstTime() const;

private:
  /// Of the logarithms of the metric, x, and of the wall time, y.
  struct Sums {
    double count = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

    double spreadOfX() const { return xx - x * x / count; }
    double spreadOfY() const { return yy - y * y / count; }
    double together() const { return xy - x * y / count; }
  };
  Sums all;
  std::map<Substitutions, Sums> byBuild;
};

} // namespace ct
