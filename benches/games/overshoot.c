#define CELL uint16_t
#include "table.h"

static long n;
static Cell *table;

static inline Cell *cell(long a, long b) { return table + a * n + b; }
static inline Cell at(long a, long b) { return a + b >= n ? (a + b > n + n / 4 ? W1 : OVER) : *cell(a, b); }

int main(int count, char **arguments) {
  n = size_given(count, arguments);
  table = new_table(n * n);
  for (long a = n - 1; a >= 1; a--) {
    long last = n - 1 - a;
    for (long b = last; b >= 1; b--)
      *cell(a, b) = above(best(best(at(a + 1, b), at(a, b + 1)), best(at(2 * a, b), at(a, 2 * b))));
    tally(cell(a, 0), 1, last, 10);
  }
  return report();
}
