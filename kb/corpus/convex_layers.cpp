// Peels convex hulls off a cloud of points: sorting, linear searches and removals by standard
// algorithms with lambdas, and a stack whose pops depend on unpredictable cross products.
#include "corpus.h"

#include <algorithm>
#include <vector>

namespace {

constexpr int Points = 2500, Layers = 8, Extent = 1 << 20, Rounds = 24;

struct Point {
  int x, y;
  bool operator<(const Point &other) const { return x != other.x ? x < other.x : y < other.y; }
  bool operator==(const Point &other) const { return x == other.x && y == other.y; }
};

using Cloud = std::vector<Point>;

/// Positive for a left turn.
int64_t turn(Point a, Point b, Point c) {
  return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{b.y - a.y} * (c.x - a.x);
}

/// Half of the hull of sorted points, without its last corner.
template <typename Iterator>
Cloud chain(Iterator next, const Iterator &end) {
  Cloud corners;
  for (; next != end; ++next) {
    while (corners.size() >= 2 && turn(corners[corners.size() - 2], corners.back(), *next) <= 0)
      corners.pop_back();
    corners.push_back(*next);
  }
  corners.pop_back();
  return corners;
}

bool encloses(const Cloud &hull, Point point) {
  for (size_t i = 0; i < hull.size(); i++)
    if (turn(hull[i], hull[(i + 1) % hull.size()], point) < 0)
      return false;
  return true;
}

} // namespace

/// Returns the hulls, outermost first, and leaves the other points in the cloud.
KERNEL std::vector<Cloud> peel(Cloud &cloud) {
  std::sort(cloud.begin(), cloud.end());
  cloud.erase(std::unique(cloud.begin(), cloud.end()), cloud.end());
  std::vector<Cloud> hulls;
  for (int layer = 0; layer < Layers; layer++) {
    Cloud hull = chain(cloud.begin(), cloud.end());
    const Cloud upper = chain(cloud.rbegin(), cloud.rend());
    hull.insert(hull.end(), upper.begin(), upper.end());
    const auto isCorner = [&](Point point) {
      return std::find(hull.begin(), hull.end(), point) != hull.end();
    };
    cloud.erase(std::remove_if(cloud.begin(), cloud.end(), isCorner), cloud.end());
    hulls.push_back(std::move(hull));
  }
  return hulls;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    Cloud cloud(Points);
    for (Point &point : cloud)
      point = {randomBelow(Extent), randomBelow(Extent)};
    const std::vector<Cloud> hulls = peel(cloud);
    for (int layer = 1; layer < Layers; layer++)
      for (const Point corner : hulls[layer])
        correct &= encloses(hulls[layer - 1], corner);
    for (size_t i = 0; i < cloud.size(); i += 50)
      correct &= encloses(hulls.back(), cloud[i]);
    mixBytes(hulls.back().data(), hulls.back().size() * sizeof(Point));
  }
  return finish(correct);
}
