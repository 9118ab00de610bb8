// A register machine dispatched by computed goto, running a program that sieves for primes.
// Its indirect jumps follow short cycles, so they are predictable if each handler has its own.
#include "corpus.h"

enum { Memory = 8192, Rounds = 170 };
enum { Set, Add, Multiply, Load, Store, JumpIfLess, JumpIfEqual, Halt };
enum { Zero, One, Limit, Candidate, Multiple, Count, Flag, Registers };

typedef struct {
  uint8_t code, a, b, c;
} Instruction;

// clang-format off
static const Instruction sieve[] = {
    /*  0 */ {Set, One, 1, 0}, {Set, Candidate, 1, 0},
    /*  2 */ {Add, Candidate, Candidate, One}, {JumpIfEqual, 13, Candidate, Limit},
    /*  4 */ {Load, Flag, Candidate, 0}, {JumpIfLess, 2, Zero, Flag},
    /*  6 */ {Add, Count, Count, One}, {Multiply, Multiple, Candidate, Candidate},
    /*  8 */ {JumpIfEqual, 11, Zero, Zero},
    /*  9 */ {Store, One, Multiple, 0}, {Add, Multiple, Multiple, Candidate},
    /* 11 */ {JumpIfLess, 9, Multiple, Limit}, {JumpIfEqual, 2, Zero, Zero},
    /* 13 */ {Halt, Count, 0, 0},
};
// clang-format on

/// Read at run time, or the optimiser could specialise the machine for its one program.
static const Instruction *volatile loaded = sieve;

KERNEL uint32_t run(const Instruction *program, uint32_t limit) {
  static const void *const handlers[] = {&&set,   &&add,        &&multiply,    &&load,
                                         &&store, &&jumpIfLess, &&jumpIfEqual, &&halt};
  uint8_t memory[Memory] = {0};
  uint32_t registers[Registers] = {[Limit] = limit};
  const Instruction *now = program;
  goto *handlers[now->code];
set:
  registers[now->a] = now->b;
  goto *handlers[(++now)->code];
add:
  registers[now->a] = registers[now->b] + registers[now->c];
  goto *handlers[(++now)->code];
multiply:
  registers[now->a] = registers[now->b] * registers[now->c];
  goto *handlers[(++now)->code];
load:
  registers[now->a] = memory[registers[now->b]];
  goto *handlers[(++now)->code];
store:
  memory[registers[now->b]] = registers[now->a];
  goto *handlers[(++now)->code];
jumpIfLess:
  now = registers[now->b] < registers[now->c] ? program + now->a : now + 1;
  goto *handlers[now->code];
jumpIfEqual:
  now = registers[now->b] == registers[now->c] ? program + now->a : now + 1;
  goto *handlers[now->code];
halt:
  return registers[now->a];
}

static bool isPrime(int number) {
  for (int divisor = 2; divisor * divisor <= number; divisor++)
    if (number % divisor == 0)
      return false;
  return true;
}

int main(int argc, char **argv) {
  start(argc, argv);
  static uint32_t primesBelow[Memory];
  for (int limit = 3; limit < Memory; limit++)
    primesBelow[limit] = primesBelow[limit - 1] + isPrime(limit - 1);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const uint32_t limit = Memory - 1 - randomBelow(2000), count = run(loaded, limit);
    correct &= count == primesBelow[limit];
    mix(count);
  }
  return finish(correct);
}
