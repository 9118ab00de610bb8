// Finds the voltages in a network of resistors by preconditioned conjugate gradients: a small
// application of scattered updates over an edge list, dot products and vector updates.
#include "corpus.h"

enum { Nodes = 3000, Resistors = 2 * Nodes, MostSteps = 500, Rounds = 14 };

typedef struct {
  int from, to;
  double conductance;
} Resistor;

static const double leakage = 0.05;
static Resistor resistors[Resistors];
static double diagonal[Nodes], injected[Nodes], voltage[Nodes];
static double residual[Nodes], scaled[Nodes], direction[Nodes], response[Nodes];

static void currentsFrom(double *current, const double *potential) {
  for (int node = 0; node < Nodes; node++)
    current[node] = leakage * potential[node];
  for (const Resistor *r = resistors; r < resistors + Resistors; r++) {
    const double flow = r->conductance * (potential[r->from] - potential[r->to]);
    current[r->from] += flow;
    current[r->to] -= flow;
  }
}

static double dot(const double *a, const double *b) {
  double sum = 0;
  for (int node = 0; node < Nodes; node++)
    sum += a[node] * b[node];
  return sum;
}

static void combine(double *out, const double *base, double factor, const double *step) {
  for (int node = 0; node < Nodes; node++)
    out[node] = base[node] + factor * step[node];
}

static double precondition(void) {
  for (int node = 0; node < Nodes; node++)
    scaled[node] = residual[node] / diagonal[node];
  return dot(scaled, residual);
}

KERNEL int solve(void) {
  memset(voltage, 0, sizeof voltage);
  memcpy(residual, injected, sizeof residual);
  double error = precondition();
  memcpy(direction, scaled, sizeof direction);
  int steps = 0;
  for (; steps < MostSteps && error > 1e-16; steps++) {
    currentsFrom(response, direction);
    const double length = error / dot(direction, response), previous = error;
    combine(voltage, voltage, length, direction);
    combine(residual, residual, -length, response);
    error = precondition();
    combine(direction, scaled, error / previous, direction);
  }
  return steps;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int node = 0; node < Nodes; node++)
    diagonal[node] = leakage;
  for (int i = 0; i < Resistors; i++) {
    Resistor *r = &resistors[i];
    r->from = i / 2;
    r->to = (r->from + 1 + randomBelow(200)) % Nodes;
    r->conductance = 1.5 + randomSigned();
    diagonal[r->from] += r->conductance;
    diagonal[r->to] += r->conductance;
  }
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    for (int node = 0; node < Nodes; node++)
      injected[node] = randomSigned();
    mix(solve());
    currentsFrom(response, voltage);
    for (int node = 0; node < Nodes; node++)
      correct &= within(response[node], injected[node], 1e-6);
    mixBytes(voltage, sizeof voltage);
  }
  return finish(correct);
}
