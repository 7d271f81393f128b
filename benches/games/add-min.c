#define CELL uint16_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments);
  Cell *table = new_table(n * n);
  for (long a = n - 2; a >= 1; a--) {
    Cell *row = table + a * n;
    for (long b = n - 1 - a; b >= 1; b--) {
      long min = least(a, b);
      // Cells that win at once stay zero.
      if (a + b + 2 >= n || a + b + min >= n) continue;
      row[b] = above(best(best(row[b + 2], row[2 * n + b]), best(row[b + min], row[min * n + b])));
    }
    tally(row, 1, n - 1 - a, 10);
  }
  return report();
}
