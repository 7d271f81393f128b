// Rows, columns and diagonals are each kept in one piece, so that scanning them vectorises.
#define CELL uint16_t
#include "table.h"

static inline Cell best_of(const Cell *cells, long length) {
  Cell found = W1;
  for (long i = 0; i < length; i++)
    found = best(found, cells[i]);
  return found;
}

int main(int count, char **arguments) {
  long n = size_given(count, arguments), width = n + 1;
  Cell *row = new_table(width), *columns = new_table(width * width), *diagonals = new_table(2 * width * width);
  for (long a = 0; a <= n; a++) {
    for (long b = 0; b <= n; b++) {
      Cell *column = columns + b * width, *diagonal = diagonals + (a - b + n) * width;
      long both = least(a, b);
      Cell child = best(best_of(row, b), best(best_of(column, a), best_of(diagonal, both)));
      row[b] = column[a] = diagonal[both] = a + b ? above(child) : OVER;
    }
    if (a)
      tally(row, 1, n, 10);
  }
  return report();
}
