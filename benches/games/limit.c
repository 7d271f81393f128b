// A plane for each count of doublings.
#define CELL uint16_t
#include "table.h"

static long n;
static Cell *table;

static inline Cell *cell(long a, long b, int plane) { return table + (a * 3 + plane) * n + b; }
static inline Cell at(long a, long b, int plane) { return a + b >= n ? OVER : *cell(a, b, plane); }

int main(int count, char **arguments) {
  n = size_given(count, arguments);
  table = new_table(3 * n * n);
  for (long a = n - 1; a >= 1; a--) {
    long last = n - 1 - a;
    for (long b = last; b >= 1; b--) {
      for (int used = 0; used <= 2; used++) {
        Cell added = best(best(at(a + 1, b, used), at(a, b + 1, used)), best(at(a + 3, b, used), at(a, b + 3, used)));
        Cell doubled = used < 2 ? best(at(2 * a, b, used + 1), at(a, 2 * b, used + 1)) : W1;
        *cell(a, b, used) = above(best(added, doubled));
      }
    }
    tally(cell(a, 0, 0), 1, last, 10);
  }
  return report();
}
