#include "common.h"

struct Vector {
  double x, y, z;
};

void addForces(const std::vector<Vector> &places, double reach, std::vector<Vector> &forces) {
  for (size_t i = 0; i < places.size(); ++i)
    for (size_t j = 0; j < places.size(); ++j) {
      const double x = places[i].x - places[j].x, y = places[i].y - places[j].y,
                   z = places[i].z - places[j].z;
      const double squared = x * x + y * y + z * z;
      if (i == j || squared > reach * reach)
        continue;
      const double inverse = 1 / squared, sixth = inverse * inverse * inverse;
      const double push = 24 * inverse * sixth * (2 * sixth - 1);
      forces[i].x += push * x;
      forces[i].y += push * y;
      forces[i].z += push * z;
    }
}

void run(int more) {
  std::vector<Vector> places(3500 + more), forces(places.size());
  for (Vector &place : places)
    place = {10 * uniform(), 10 * uniform(), 10 * uniform()};
  addForces(places, 4, forces);
  for (const Vector &force : forces)
    keep(force.x + force.y + force.z);
}
