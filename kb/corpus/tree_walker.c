// Interprets a syntax tree by recursion, with a switch at every node. The program it walks counts
// the steps of Euclid's algorithm over a range of numbers.
#include "corpus.h"

enum { Span = 40, Rounds = 650 };
enum { Fixed, Moving, End, A, B, Rest, Total, Variables };

typedef enum { Constant, Variable, Assign, Sum, Remainder, Less, While, Sequence } Kind;

typedef struct Node {
  Kind kind;
  int value;
  const struct Node *left, *right;
} Node;

static Node pool[64];
static int poolSize;

static int evaluate(const Node *node, int *variables) {
  switch (node->kind) {
  case Constant:
    return node->value;
  case Variable:
    return variables[node->value];
  case Assign:
    return variables[node->value] = evaluate(node->left, variables);
  case Sum:
    return evaluate(node->left, variables) + evaluate(node->right, variables);
  case Remainder:
    return evaluate(node->left, variables) % evaluate(node->right, variables);
  case Less:
    return evaluate(node->left, variables) < evaluate(node->right, variables);
  case While:
    while (evaluate(node->left, variables))
      evaluate(node->right, variables);
    return 0;
  default:
    evaluate(node->left, variables);
    return evaluate(node->right, variables);
  }
}

KERNEL int run(const Node *program, int fixed, int first) {
  int variables[Variables] = {[Fixed] = fixed, [Moving] = first, [End] = first + Span};
  return evaluate(program, variables);
}

static const Node *make(Kind kind, int value, const Node *left, const Node *right) {
  pool[poolSize] = (Node){kind, value, left, right};
  return &pool[poolSize++];
}

static const Node *get(int variable) {
  return make(Variable, variable, NULL, NULL);
}

static const Node *set(int variable, const Node *value, const Node *then) {
  const Node *assignment = make(Assign, variable, value, NULL);
  return then ? make(Sequence, 0, assignment, then) : assignment;
}

static const Node *increment(int variable) {
  return set(variable, make(Sum, 0, get(variable), make(Constant, 1, NULL, NULL)), NULL);
}

static const Node *buildProgram(void) {
  const Node *shift = set(A, get(B), set(B, get(Rest), increment(Total)));
  const Node *euclid = make(While, 0, get(B), set(Rest, make(Remainder, 0, get(A), get(B)), shift));
  const Node *body = make(Sequence, 0, euclid, increment(Moving));
  body = set(A, get(Fixed), set(B, get(Moving), body));
  return make(Sequence, 0, make(While, 0, make(Less, 0, get(Moving), get(End)), body), get(Total));
}

static int stepsNatively(int a, int b) {
  return b == 0 ? 0 : 1 + stepsNatively(b, a % b);
}

int main(int argc, char **argv) {
  start(argc, argv);
  const Node *program = buildProgram();
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const int fixed = randomBelow(1 << 24), first = randomBelow(1 << 24);
    int steps = run(program, fixed, first);
    mix(steps);
    if (round % 8 == 0) {
      for (int i = 0; i < Span; i++)
        steps -= stepsNatively(fixed, first + i);
      correct &= steps == 0;
    }
  }
  return finish(correct);
}
