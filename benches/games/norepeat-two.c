// A plane for each last move.
#define CELL uint16_t
#include "table.h"

static long n;
static Cell *table;

static inline Cell *cell(long a, long b, int plane) { return table + (a * 4 + plane) * n + b; }
static inline Cell at(long a, long b, int plane) { return a + b >= n ? OVER : *cell(a, b, plane); }

int main(int count, char **arguments) {
  n = size_given(count, arguments);
  table = new_table(4 * n * n);
  for (long a = n - 1; a >= 1; a--) {
    long last = n - 1 - a;
    for (long b = last; b >= 1; b--) {
      Cell by1 = best(at(a + 1, b, 1), at(a, b + 1, 1)), by2 = best(at(a + 2, b, 2), at(a, b + 2, 2));
      Cell doubled = best(at(2 * a, b, 3), at(a, 2 * b, 3));
      *cell(a, b, 0) = above(best(best(by1, by2), doubled));
      *cell(a, b, 1) = above(best(by2, doubled));
      *cell(a, b, 2) = above(best(by1, doubled));
      *cell(a, b, 3) = above(best(by1, by2));
    }
    tally(cell(a, 0, 0), 1, last, 10);
  }
  return report();
}
