// Emulates an eight-bit accumulator processor through a table of function pointers: many small
// handlers that update flags in a shared structure. Its program multiplies by shifting and adding.
#include "corpus.h"

enum { Rounds = 59000 };
enum { Literal, Load, Store, AddWithCarry, ClearCarry, Rotate, Decrement, IfClear, IfNot0, Stop };
enum { Left = 64, Low, High, Counter, MemorySize = 256 };

typedef struct {
  uint8_t memory[MemorySize], accumulator, next;
  bool carry, zero, running;
  uint32_t cycles;
} Processor;

static void literal(Processor *cpu, uint8_t value) {
  cpu->accumulator = value;
  cpu->zero = value == 0;
}

static void load(Processor *cpu, uint8_t address) {
  literal(cpu, cpu->memory[address]);
}

static void store(Processor *cpu, uint8_t address) {
  cpu->memory[address] = cpu->accumulator;
}

static void addWithCarry(Processor *cpu, uint8_t address) {
  const int sum = cpu->accumulator + cpu->memory[address] + cpu->carry;
  cpu->carry = sum > UINT8_MAX;
  literal(cpu, (uint8_t)sum);
}

static void clearCarry(Processor *cpu, uint8_t unused) {
  (void)unused;
  cpu->carry = false;
}

/// To the right, through the carry.
static void rotate(Processor *cpu, uint8_t address) {
  const uint8_t old = cpu->memory[address];
  cpu->memory[address] = old >> 1 | cpu->carry << 7;
  cpu->carry = old & 1;
}

static void decrement(Processor *cpu, uint8_t address) {
  cpu->zero = --cpu->memory[address] == 0;
}

static void branchIf(Processor *cpu, bool condition, uint8_t target) {
  if (condition) {
    cpu->next = target;
    cpu->cycles++;
  }
}

static void ifClear(Processor *cpu, uint8_t target) {
  branchIf(cpu, !cpu->carry, target);
}

static void ifNot0(Processor *cpu, uint8_t target) {
  branchIf(cpu, !cpu->zero, target);
}

static void stop(Processor *cpu, uint8_t restart) {
  cpu->running = false;
  cpu->next = restart;
}

static const struct {
  void (*execute)(Processor *, uint8_t);
  int cycles;
} operations[] = {{literal, 2}, {load, 3},      {store, 3},   {addWithCarry, 3}, {clearCarry, 2},
                  {rotate, 5},  {decrement, 5}, {ifClear, 2}, {ifNot0, 2},       {stop, 1}};

KERNEL void run(Processor *cpu) {
  for (cpu->running = true; cpu->running;) {
    const uint8_t code = cpu->memory[cpu->next++], operand = cpu->memory[cpu->next++];
    cpu->cycles += operations[code].cycles;
    operations[code].execute(cpu, operand);
  }
}

int main(int argc, char **argv) {
  start(argc, argv);
  // clang-format off
  Processor cpu = {.memory = {
      /*  0 */ Literal, 8, Store, Counter, Literal, 0, Store, High, Rotate, Low,
      /* 10 */ IfClear, 20, ClearCarry, 0, Load, High, AddWithCarry, Left, Store, High,
      /* 20 */ Rotate, High, Rotate, Low, Decrement, Counter, IfNot0, 10, Stop, 0}};
  // clang-format on
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    const int a = randomBelow(256), b = randomBelow(256);
    cpu.memory[Left] = a;
    cpu.memory[Low] = b;
    run(&cpu);
    correct &= cpu.memory[High] * 256 + cpu.memory[Low] == a * b;
    mix(cpu.cycles);
  }
  return finish(correct);
}
