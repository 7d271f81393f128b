// A plane for each player to move.
#define CELL uint16_t
#include "table.h"

static long n;
static Cell *table;

static inline Cell *cell(long a, long b, int plane) { return table + (a * 2 + plane) * n + b; }
static inline Cell at(long a, long b, int plane) { return a + b >= n ? OVER : *cell(a, b, plane); }

int main(int count, char **arguments) {
  n = size_given(count, arguments);
  table = new_table(2 * n * n);
  for (long a = n - 1; a >= 1; a--) {
    long last = n - 1 - a;
    for (long b = last; b >= 1; b--) {
      *cell(a, b, 0) = above(best(best(at(a + 1, b, 1), at(a, b + 1, 1)), best(at(2 * a, b, 1), at(a, 2 * b, 1))));
      Cell added = best(best(at(a + 1, b, 0), at(a, b + 1, 0)), best(at(a + 2, b, 0), at(a, b + 2, 0)));
      *cell(a, b, 1) = above(best(added, best(at(2 * a, b, 0), at(a, 2 * b, 0))));
    }
    tally(cell(a, 0, 0), 1, last, 10);
  }
  return report();
}
