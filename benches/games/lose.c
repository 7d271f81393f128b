#define CELL uint16_t
#include "table.h"

static long n;
static Cell *table;

// A move that loses on the spot is never better than another.
static inline Cell at(long a, long b) { return a + b >= n ? W1 : table[a * n + b]; }

int main(int count, char **arguments) {
  n = size_given(count, arguments);
  table = new_table(n * n);
  for (long a = n - 2; a >= 1; a--) {
    Cell *row = table + a * n;
    row[n - 1 - a] = OVER;
    for (long b = n - 2 - a; b >= 1; b--)
      row[b] = above(best(best(at(a + 1, b), at(a, b + 1)), best(at(2 * a, b), at(a, 2 * b))));
    tally(row, 1, n - 1 - a, 10);
  }
  return report();
}
