// Totals a ledger in comma-separated form: a small application with a state machine for quoting,
// and a callback for each column that converts its field.
#include "corpus.h"

enum { Rows = 6000, LongestRow = 80, Regions = 6, Columns = 4, Rounds = 20 };

typedef enum { FieldStart, Bare, Quoted, AfterQuote } State;

typedef struct {
  int region;
  int64_t quantity, quotes, takings[Regions];
} Report;

static const char *const regionNames[Regions] = {"north",   "south", "east",
                                                 "central", "west",  "overseas"};
static char text[Rows * LongestRow];

static void readRegion(Report *report, const char *field) {
  report->region = 0;
  while (report->region < Regions - 1 && strcmp(field, regionNames[report->region]) != 0)
    report->region++;
}

static void readRemark(Report *report, const char *field) {
  for (; *field; field++)
    report->quotes += *field == '"';
}

static void readQuantity(Report *report, const char *field) {
  const bool refund = *field == '-';
  int64_t size = 0;
  for (field += refund; *field; field++)
    size = size * 10 + (*field - '0');
  report->quantity = refund ? -size : size;
}

static void readPrice(Report *report, const char *field) {
  int64_t cents = 0;
  for (; *field; field++)
    if (*field != '.')
      cents = cents * 10 + (*field - '0');
  report->takings[report->region] += cents * report->quantity;
}

static void (*const readers[Columns])(Report *, const char *) = {readRegion, readRemark,
                                                                 readQuantity, readPrice};

KERNEL void readLedger(Report *report, const char *in) {
  char field[LongestRow];
  int length = 0, column = 0;
  for (State state = FieldStart; *in; in++) {
    if (state == Quoted) {
      if (*in == '"')
        state = AfterQuote;
      else
        field[length++] = *in;
    } else if (*in == ',' || *in == '\n') {
      field[length] = 0;
      readers[column](report, field);
      column = *in == ',' ? column + 1 : 0;
      length = 0;
      state = FieldStart;
    } else if (*in == '"' && state == FieldStart) {
      state = Quoted;
    } else {
      field[length++] = *in;
      state = state == AfterQuote ? Quoted : Bare;
    }
  }
}

static char *writeRow(char *out, Report *expected) {
  const int region = randomBelow(Regions), quantity = randomBelow(200) - 20;
  const int cents = randomBelow(50000);
  out += sprintf(out, "%s,\"", regionNames[region]);
  for (int left = randomBelow(24); left > 0; left--) {
    const char c = "etaoinshrdlu  ,\""[randomBelow(16)];
    *out++ = c;
    if (c == '"') {
      *out++ = c;
      expected->quotes++;
    }
  }
  expected->takings[region] += cents * quantity;
  return out + sprintf(out, "\",%d,%d.%02d\n", quantity, cents / 100, cents % 100);
}

int main(int argc, char **argv) {
  start(argc, argv);
  Report expected = {0};
  char *out = text;
  for (int row = 0; row < Rows; row++)
    out = writeRow(out, &expected);
  bool correct = true;
  for (int round = 0; round < Rounds; round++) {
    Report report = {0};
    readLedger(&report, text);
    correct &= report.quotes == expected.quotes &&
               memcmp(report.takings, expected.takings, sizeof report.takings) == 0;
    mixBytes(report.takings, sizeof report.takings);
  }
  return finish(correct);
}
