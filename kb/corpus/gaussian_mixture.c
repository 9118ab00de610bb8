// Fits a mixture of Gaussians by expectation-maximisation: a small application in doubles, with
// calls of exp and log, divisions and short reductions spread over several passes.
#include "corpus.h"

#include <math.h>

enum { Points = 2000, Axes = 5, Clusters = 6, Rounds = 91 };

typedef struct {
  double mass, mean[Axes], variance[Axes];
} Cluster;

static double points[Points][Axes], share[Points][Clusters];
static Cluster clusters[Clusters];

static void scoreCluster(int c) {
  const Cluster *cluster = &clusters[c];
  double base = log(cluster->mass / Points);
  for (int axis = 0; axis < Axes; axis++)
    base -= log(cluster->variance[axis]) / 2;
  for (int p = 0; p < Points; p++) {
    share[p][c] = base;
    for (int axis = 0; axis < Axes; axis++) {
      const double offset = points[p][axis] - cluster->mean[axis];
      share[p][c] -= offset * offset / (2 * cluster->variance[axis]);
    }
  }
}

/// Turns logarithms into shares that add up to 1, and returns the logarithm of their old sum.
static double normalise(double *scores) {
  double largest = scores[0], sum = 0;
  for (int c = 1; c < Clusters; c++)
    largest = fmax(largest, scores[c]);
  for (int c = 0; c < Clusters; c++) {
    scores[c] = exp(fmax(scores[c] - largest, -200));
    sum += scores[c];
  }
  for (int c = 0; c < Clusters; c++)
    scores[c] /= sum;
  return largest + log(sum);
}

static void updateMean(int c) {
  Cluster *cluster = &clusters[c];
  memset(cluster, 0, sizeof *cluster);
  for (int p = 0; p < Points; p++) {
    cluster->mass += share[p][c];
    for (int axis = 0; axis < Axes; axis++)
      cluster->mean[axis] += share[p][c] * points[p][axis];
  }
  for (int axis = 0; axis < Axes; axis++)
    cluster->mean[axis] /= cluster->mass;
}

/// The floor keeps a cluster from collapsing onto one point.
static void updateVariance(int c) {
  Cluster *cluster = &clusters[c];
  for (int p = 0; p < Points; p++)
    for (int axis = 0; axis < Axes; axis++) {
      const double offset = points[p][axis] - cluster->mean[axis];
      cluster->variance[axis] += share[p][c] * offset * offset;
    }
  for (int axis = 0; axis < Axes; axis++)
    cluster->variance[axis] = fmax(cluster->variance[axis] / cluster->mass, 0.01);
}

/// Returns the log-likelihood before the step, which no step lowers.
KERNEL double improve(void) {
  double likelihood = 0;
  for (int c = 0; c < Clusters; c++)
    scoreCluster(c);
  for (int p = 0; p < Points; p++)
    likelihood += normalise(share[p]);
  for (int c = 0; c < Clusters; c++) {
    updateMean(c);
    updateVariance(c);
  }
  return likelihood;
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int p = 0; p < Points; p++)
    for (int axis = 0; axis < Axes; axis++)
      points[p][axis] = randomSigned() + (p % 7 * (axis + 1)) % 4;
  for (int c = 0; c < Clusters; c++) {
    clusters[c].mass = (double)Points / Clusters;
    for (int axis = 0; axis < Axes; axis++) {
      clusters[c].mean[axis] = points[c][axis];
      clusters[c].variance[axis] = 4;
    }
  }
  const double first = improve();
  double latest = first;
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const double likelihood = improve();
    correct &= likelihood > latest - 1e-6;
    latest = likelihood;
  }
  mixBytes(clusters, sizeof clusters);
  return finish(correct && latest > first);
}
