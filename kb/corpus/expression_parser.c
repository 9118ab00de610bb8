// A tokeniser and a precedence-climbing parser that evaluates arithmetic modulo 2^32.
#include "corpus.h"

enum { Depth = 7, Formulas = 600, LongestFormula = 12 << Depth, Rounds = 30 };
enum { Number = 256 };

typedef struct {
  const char *next;
  int token;
  uint32_t number;
} Scanner;

static char text[Formulas * LongestFormula];
static uint32_t expected[Formulas], values[Formulas];

static void scan(Scanner *in) {
  while (*in->next == ' ')
    in->next++;
  if (*in->next < '0' || *in->next > '9') {
    in->token = (unsigned char)*in->next++;
    return;
  }
  in->token = Number;
  for (in->number = 0; *in->next >= '0' && *in->next <= '9'; in->next++)
    in->number = in->number * 10 + (*in->next - '0');
}

/// 0 for a token that is not an operator.
static int precedence(int token) {
  switch (token) {
  case '^':
    return 1;
  case '+':
  case '-':
    return 2;
  case '*':
    return 3;
  default:
    return 0;
  }
}

static uint32_t apply(int symbol, uint32_t a, uint32_t b) {
  return symbol == '^' ? a ^ b : symbol == '+' ? a + b : symbol == '-' ? a - b : a * b;
}

static uint32_t parse(Scanner *in, int weakest) {
  scan(in);
  uint32_t value = in->token == '(' ? parse(in, 1) : in->number;
  scan(in);
  while (precedence(in->token) >= weakest) {
    const int symbol = in->token;
    value = apply(symbol, value, parse(in, precedence(symbol) + 1));
  }
  return value;
}

KERNEL void evaluateAll(void) {
  Scanner in = {text, 0, 0};
  for (int i = 0; i < Formulas; i++)
    values[i] = parse(&in, 1);
}

/// Writes a random formula with no more brackets than it needs, and returns its value.
static uint32_t compose(char **out, int depth, int weakest) {
  if (depth == 0 || randomBelow(6) == 0) {
    uint32_t value = 0;
    for (int digits = 1 + randomBelow(5); digits > 0; digits--) {
      const int digit = randomBelow(10);
      *(*out)++ = (char)('0' + digit);
      value = value * 10 + digit;
    }
    return value;
  }
  const char symbol = "^+-*"[randomBelow(4)];
  const bool brackets = precedence(symbol) < weakest;
  *(*out)++ = brackets ? '(' : ' ';
  const uint32_t left = compose(out, depth - 1, precedence(symbol));
  *(*out)++ = symbol;
  const uint32_t right = compose(out, depth - 1, precedence(symbol) + 1);
  *(*out)++ = brackets ? ')' : ' ';
  return apply(symbol, left, right);
}

int main(int argc, char **argv) {
  start(argc, argv);
  char *out = text;
  for (int i = 0; i < Formulas; i++) {
    expected[i] = compose(&out, Depth, 1);
    *out++ = ';';
  }
  for (int round = 0; round < Rounds; round++) {
    evaluateAll();
    mixBytes(values, sizeof values);
  }
  return finish(memcmp(values, expected, sizeof values) == 0);
}
