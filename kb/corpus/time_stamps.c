// Writes instants as dates and times in several zones and parses them again: a small application
// full of divisions by constants, short digit loops and checks that always pass.
#include "corpus.h"

enum { Stamps = 2000, StampSize = 25, FirstYear = 1970, SecondsPerDay = 86400, Rounds = 110 };

typedef struct {
  int year, month, day;
} Date;

static int64_t instants[Stamps], parsed[Stamps];
static char text[Stamps * StampSize];

static int daysBeforeYear(int year) {
  const int past = year - 1;
  return 365 * past + past / 4 - past / 100 + past / 400 - 719162;
}

static int daysBeforeMonth(int year, int month) {
  static const int common[12] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
  const bool leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
  return common[month - 1] + (leap && month > 2);
}

static Date dateOf(int days) {
  Date date = {FirstYear + days / 366, 1, 1};
  while (daysBeforeYear(date.year + 1) <= days)
    date.year++;
  days -= daysBeforeYear(date.year);
  date.month += days / 31;
  if (date.month < 12 && daysBeforeMonth(date.year, date.month + 1) <= days)
    date.month++;
  date.day += days - daysBeforeMonth(date.year, date.month);
  return date;
}

static char *putField(char *out, int value, int digits, char after) {
  for (int i = digits - 1; i >= 0; i--, value /= 10)
    out[i] = (char)('0' + value % 10);
  out[digits] = after;
  return out + digits + 1;
}

/// As in "2001-02-03T04:05:06+0730\n". The zone is in minutes east of Greenwich.
static void format(char *out, int64_t instant, int zone) {
  const int64_t local = instant + 60 * zone;
  const Date date = dateOf(local / SecondsPerDay);
  const int seconds = local % SecondsPerDay;
  out = putField(out, date.year, 4, '-');
  out = putField(out, date.month, 2, '-');
  out = putField(out, date.day, 2, 'T');
  out = putField(out, seconds / 3600, 2, ':');
  out = putField(out, seconds / 60 % 60, 2, ':');
  out = putField(out, seconds % 60, 2, zone < 0 ? '-' : '+');
  putField(out, abs(zone) / 60 * 100 + abs(zone) % 60, 4, '\n');
}

static int takeField(const char **in) {
  int value = 0;
  for (; **in >= '0' && **in <= '9'; ++*in)
    value = value * 10 + (**in - '0');
  ++*in;
  return value;
}

/// -1 for a field out of range.
static int64_t parse(const char *in) {
  const int year = takeField(&in), month = takeField(&in), day = takeField(&in);
  if (year < FirstYear || month < 1 || month > 12 || day < 1 || day > 31)
    return -1;
  const int hour = takeField(&in), minute = takeField(&in), second = takeField(&in);
  if (hour > 23 || minute > 59 || second > 59)
    return -1;
  const int sign = in[-1] == '-' ? -1 : 1, zone = takeField(&in);
  const int64_t days = daysBeforeYear(year) + daysBeforeMonth(year, month) + day - 1;
  return ((days * 24 + hour) * 60 + minute - sign * (zone / 100 * 60 + zone % 100)) * 60 + second;
}

KERNEL void formatAll(int round) {
  for (int i = 0; i < Stamps; i++)
    format(text + i * StampSize, instants[i], ((i + round) % 47 - 23) * 30);
}

KERNEL void parseAll(void) {
  for (int i = 0; i < Stamps; i++)
    parsed[i] = parse(text + i * StampSize);
}

int main(int argc, char **argv) {
  start(argc, argv);
  format(text, 1000000000, 90);
  bool correct = memcmp(text, "2001-09-09T03:16:40+0130\n", StampSize) == 0;
  for (int round = 0; round < Rounds; round++) {
    for (int i = 0; i < Stamps; i++)
      instants[i] = SecondsPerDay + (int64_t)randomBits() * 3;
    formatAll(round);
    parseAll();
    correct &= memcmp(instants, parsed, sizeof parsed) == 0;
    mixBytes(text, 40 * StampSize);
  }
  return finish(correct);
}
