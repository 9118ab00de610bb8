#include "common.h"

struct Charge {
  float x, y, amount;
};

void mapPotential(const std::vector<Charge> &charges, float spacing, Table<float> &grid) {
  for (size_t row = 0; row < grid.size(); ++row)
    for (size_t column = 0; column < grid[row].size(); ++column)
      for (const Charge &charge : charges)
        grid[row][column] +=
            charge.amount /
            std::sqrt((spacing * column - charge.x) * (spacing * column - charge.x) +
                      (spacing * row - charge.y) * (spacing * row - charge.y) + 0.01F);
}

void run(int more) {
  std::vector<Charge> charges(400 + more);
  for (Charge &charge : charges)
    charge = {float(uniform()), float(uniform()), float(uniform())};
  auto grid = randomTable<float>(200, 250 + more, 0);
  mapPotential(charges, 0.004F, grid);
  keep(grid);
}
