// Settles debts between accounts in streaming passes over matrices larger than the inner caches,
// each of which reads one matrix both along its rows and down its columns.
#include "corpus.h"

enum { Accounts = 640, Rounds = 14 };

static float owed[Accounts][Accounts], net[Accounts][Accounts];
static double balance[Accounts];

KERNEL void offset(void) {
  for (int i = 0; i < Accounts; i++)
    for (int j = 0; j < Accounts; j++)
      net[i][j] = owed[i][j] - owed[j][i];
}

KERNEL void settle(float share) {
  for (int creditor = 0; creditor < Accounts; creditor++)
    for (int debtor = 0; debtor < Accounts; debtor++) {
      const float payment = share * net[debtor][creditor];
      owed[debtor][creditor] -= payment;
      balance[creditor] += payment;
    }
}

int main(int argc, char **argv) {
  start(argc, argv);
  for (int i = 0; i < Accounts; i++)
    for (int j = 0; j < Accounts; j++)
      owed[i][j] = (float)(1 + randomSigned());

  const float share = 1.0F / 16;
  double expected = owed[1][2] - owed[2][1];
  for (int round = 0; round < Rounds; round++) {
    offset();
    settle(share);
    expected *= 1 - 2 * share;
  }

  // Payments only move money, and each round shrinks every net debt by the same factor.
  double total = 0;
  for (int i = 0; i < Accounts; i++)
    total += balance[i];
  mixBytes(owed, sizeof owed);
  mixBytes(balance, sizeof balance);
  return finish(within(total, 0, 1e-6) && within(owed[1][2] - owed[2][1], expected, 1e-4));
}
