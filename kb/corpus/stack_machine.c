// A switch-dispatched stack machine, running a program that counts Collatz steps.
#include "corpus.h"

enum { Rounds = 13000 };
enum { Push, Load, Store, Add, Multiply, And, ShiftRight, Less, Jump, JumpIfZero, Return };
enum { Value, Steps, Variables };

typedef struct {
  uint8_t code, operand;
} Instruction;

// clang-format off
static const Instruction collatz[] = {
    /*  0 */ {Push, 1}, {Load, Value}, {Less, 0}, {JumpIfZero, 25},
    /*  4 */ {Load, Steps}, {Push, 1}, {Add, 0}, {Store, Steps},
    /*  8 */ {Load, Value}, {Load, Value}, {Push, 1}, {And, 0}, {JumpIfZero, 21},
    /* 13 */ {Push, 3}, {Multiply, 0}, {Push, 1}, {Add, 0},
    /* 17 */ {Load, Steps}, {Push, 1}, {Add, 0}, {Store, Steps},
    /* 21 */ {Push, 1}, {ShiftRight, 0}, {Store, Value}, {Jump, 0},
    /* 25 */ {Load, Steps}, {Return, 0},
};
// clang-format on

/// Read at run time, or the optimiser could specialise the machine for its one program.
static const Instruction *volatile loaded = collatz;

KERNEL uint64_t run(const Instruction *program, uint64_t argument) {
  uint64_t variables[Variables] = {argument}, stack[8] = {0}, *top = stack;
  for (const Instruction *next = program;;) {
    const Instruction now = *next++;
    switch (now.code) {
    case Push:
      *++top = now.operand;
      break;
    case Load:
      *++top = variables[now.operand];
      break;
    case Store:
      variables[now.operand] = *top--;
      break;
    case Add:
      top--;
      top[0] += top[1];
      break;
    case Multiply:
      top--;
      top[0] *= top[1];
      break;
    case And:
      top--;
      top[0] &= top[1];
      break;
    case ShiftRight:
      top--;
      top[0] >>= top[1];
      break;
    case Less:
      top--;
      top[0] = top[0] < top[1];
      break;
    case Jump:
      next = program + now.operand;
      break;
    case JumpIfZero:
      if (*top-- == 0)
        next = program + now.operand;
      break;
    default:
      return *top;
    }
  }
}

static uint64_t countNatively(uint64_t value) {
  uint64_t steps = 0;
  for (; value > 1; steps++)
    value = value % 2 ? 3 * value + 1 : value / 2;
  return steps;
}

int main(int argc, char **argv) {
  start(argc, argv);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const uint64_t value = 1 + randomBelow(1000000), steps = run(loaded, value);
    if (round % 16 == 0)
      correct &= steps == countNatively(value);
    mix(steps);
  }
  return finish(correct);
}
