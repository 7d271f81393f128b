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
    long last = n - 1 - a;
    for (long b = last; b >= 1; b--)
      *cell(a, b) = above(best(best(at(a + 1, b), at(a, b + 1)), best((a + b) % 2 ? W1 : best(at(a + 2, b), at(a, b + 2)), best(a % 2 ? at(2 * a, b) : W1, b % 2 ? at(a, 2 * b) : W1))));
    tally(cell(a, 0), 1, last, 10);
  }
  return report();
}
