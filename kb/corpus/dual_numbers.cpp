// Integrates a predator-and-prey model together with its derivatives by four parameters: small
// value types and overloaded operators over arrays of doubles, which depend on inlining.
#include "corpus.h"

#include <array>

namespace {

constexpr int Parameters = 4, Steps = 400, Rounds = 760;
constexpr double Interval = 0.01;

struct Dual {
  double value;
  double slope[Parameters];
};

Dual operator+(Dual a, const Dual &b) {
  a.value += b.value;
  for (int i = 0; i < Parameters; i++)
    a.slope[i] += b.slope[i];
  return a;
}

Dual operator*(Dual a, double factor) {
  a.value *= factor;
  for (double &slope : a.slope)
    slope *= factor;
  return a;
}

Dual operator*(const Dual &a, const Dual &b) {
  Dual product{a.value * b.value, {}};
  for (int i = 0; i < Parameters; i++)
    product.slope[i] = a.slope[i] * b.value + a.value * b.slope[i];
  return product;
}

template <typename Number>
struct Populations {
  Number prey, predators;
  Populations moved(const Populations &rate, double time) const {
    return {prey + rate.prey * time, predators + rate.predators * time};
  }
};

template <typename Number>
using Model = std::array<Number, Parameters>;

template <typename Number>
Populations<Number> rates(const Model<Number> &model, const Populations<Number> &now) {
  return {now.prey * (model[0] + model[1] * now.predators),
          now.predators * (model[2] + model[3] * now.prey)};
}

} // namespace

/// The classical Runge-Kutta method.
template <typename Number>
KERNEL Number finalPrey(const Model<Number> &model, Populations<Number> now) {
  for (int step = 0; step < Steps; step++) {
    const auto first = rates(model, now), second = rates(model, now.moved(first, Interval / 2));
    const auto third = rates(model, now.moved(second, Interval / 2));
    const auto fourth = rates(model, now.moved(third, Interval));
    now = now.moved(first.moved(second, 2).moved(third, 2).moved(fourth, 1), Interval / 6);
  }
  return now.prey;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    Model<double> plain{1, -1, -1, 1};
    Model<Dual> model{};
    for (int i = 0; i < Parameters; i++) {
      model[i].value = plain[i] += randomSigned() / 4;
      model[i].slope[i] = 1;
    }
    const Dual prey = finalPrey<Dual>(model, {{1.5, {}}, {0.8, {}}});
    mixBytes(&prey, sizeof prey);
    if (round % 7 == 0) {
      constexpr double Nudge = 1e-7;
      plain[round % Parameters] += Nudge;
      const double slope = (finalPrey<double>(plain, {1.5, 0.8}) - prey.value) / Nudge;
      correct &= within(prey.slope[round % Parameters], slope, 1e-3);
    }
  }
  return finish(correct);
}
