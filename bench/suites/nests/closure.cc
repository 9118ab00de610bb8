#include "common.h"

void close(Table<char> &reaches) {
  for (size_t via = 0; via < reaches.size(); ++via)
    for (size_t from = 0; from < reaches.size(); ++from)
      for (size_t to = 0; to < reaches.size(); ++to)
        reaches[from][to] |= reaches[from][via] & reaches[via][to];
}

void run(int more) {
  auto reaches = randomTable<char>(400 + more, 400 + more, 1.003);
  close(reaches);
  keep(reaches);
}
