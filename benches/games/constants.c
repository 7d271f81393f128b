// Cells that win at once are never visited, and stay zero.
#define CELL uint16_t
#include "table.h"

static long n;
static Cell *table;

static inline Cell *cell(long a, long b) { return table + a * n + b; }
static inline Cell at(long a, long b) { return a + b >= n ? OVER : *cell(a, b); }

int main(int count, char **arguments) {
  n = size_given(count, arguments);
  table = new_table(n * n);
  for (long a = n - 1; a >= 1; a--) {
    long last = least(n - 12 - a, least(n - 1 - 5 * a, (n - 1 - a) / 5));
    for (long b = last; b >= 1; b--)
      *cell(a, b) = above(best(best(at(a + 11, b), at(a, b + 11)), best(at(5 * a, b), at(a, 5 * b))));
    tally(cell(a, 0), 1, last, 10);
  }
  return report();
}
