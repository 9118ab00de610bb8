// Bends a mesh by blending the transforms of the bones nearest each vertex: float loops of three
// and four iterations, with constant sizes and indexed loads.
#include "corpus.h"

enum { Bones = 48, Influences = 4, Vertices = 3000, Rounds = 400 };

typedef struct {
  float position[3], weight[Influences];
  uint8_t bone[Influences];
} Vertex;

static Vertex mesh[Vertices];
static float pose[Bones][3][4], bent[Vertices][3];

KERNEL void skin(void) {
  for (int v = 0; v < Vertices; v++) {
    float blend[3][4] = {{0}};
    for (int k = 0; k < Influences; k++)
      for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
          blend[row][column] += mesh[v].weight[k] * pose[mesh[v].bone[k]][row][column];
    for (int row = 0; row < 3; row++) {
      bent[v][row] = blend[row][3];
      for (int column = 0; column < 3; column++)
        bent[v][row] += blend[row][column] * mesh[v].position[column];
    }
  }
}

/// Moves the vertex by each bone and blends the results, which is the same by linearity.
static bool agrees(int v, int row) {
  const float *at = mesh[v].position;
  double expected = 0;
  for (int k = 0; k < Influences; k++) {
    const float *by = pose[mesh[v].bone[k]][row];
    expected += mesh[v].weight[k] * (by[0] * at[0] + by[1] * at[1] + by[2] * at[2] + by[3]);
  }
  return within(bent[v][row], expected, 1e-4);
}

static void moveBone(int bone) {
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 4; column++)
      pose[bone][row][column] = randomSigned();
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int bone = 0; bone < Bones; bone++)
    moveBone(bone);
  for (int v = 0; v < Vertices; v++) {
    for (int axis = 0; axis < 3; axis++)
      mesh[v].position[axis] = randomSigned();
    for (int k = 0; k < Influences; k++) {
      mesh[v].weight[k] = (1 + randomSigned()) / 4;
      mesh[v].bone[k] = randomBelow(Bones);
    }
  }
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    moveBone(round % Bones);
    skin();
    const int sample = randomBelow(Vertices);
    correct &= agrees(sample, round % 3);
    mixBytes(bent[sample], sizeof bent[sample]);
  }
  mixBytes(bent, sizeof bent);
  return finish(correct);
}
