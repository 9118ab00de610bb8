// Prices put options on a binomial tree, with and without early exercise: a shrinking triangular
// nest of doubles, updated in place, with a maximum in the inner loop.
#include "corpus.h"

#include <math.h>

enum { Steps = 300, Rounds = 400 };

static double spot[Steps + 1], american[Steps + 1], european[Steps + 1];

/// The price starts at 1, and each step multiplies or divides it by `up`.
static void setPayoffs(double strike, double up) {
  double price = pow(up, -Steps);
  for (int node = 0; node <= Steps; node++) {
    spot[node] = price;
    american[node] = european[node] = strike > price ? strike - price : 0;
    price *= up * up;
  }
}

KERNEL void rollBack(double strike, double up, double growth) {
  const double chance = (growth - 1 / up) / (up - 1 / up);
  const double rise = chance / growth, fall = (1 - chance) / growth;
  for (int step = Steps; step > 0; step--)
    for (int node = 0; node < step; node++) {
      spot[node] *= up;
      const double held = fall * american[node] + rise * american[node + 1];
      american[node] = held > strike - spot[node] ? held : strike - spot[node];
      european[node] = fall * european[node] + rise * european[node + 1];
    }
}

/// The expected payoff under the binomial distribution.
static double priceDirectly(double strike, double up, double growth) {
  const double chance = (growth - 1 / up) / (up - 1 / up);
  double weight = pow((1 - chance) / growth, Steps), total = 0;
  for (int rises = 0; rises <= Steps; rises++) {
    total += weight * fmax(strike - pow(up, 2 * rises - Steps), 0);
    weight *= chance / (1 - chance) * (Steps - rises) / (rises + 1);
  }
  return total;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const double strike = 1 + randomSigned() / 4, up = 1.02 + randomSigned() / 200;
    const double growth = 1.0002 + randomSigned() / 10000;
    setPayoffs(strike, up);
    rollBack(strike, up, growth);
    correct &= american[0] > european[0] - 1e-12 && american[0] < strike;
    if (round % 8 == 0)
      correct &= within(european[0], priceDirectly(strike, up, growth), 1e-9);
    mixBytes(american, sizeof *american);
  }
  return finish(correct);
}
