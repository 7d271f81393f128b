// Cells that win at once are never visited.
#define CELL uint32_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), half = (n - 1) / 2;
  Cell **rows = calloc(half + 1, sizeof(Cell *));
#define AT(a, b) ((a) * (b) > half ? W1 : rows[a][b])
  long cells = 0;
  for (long a = 1; a <= half; a++)
    cells += half / a + 1;
  Cell *free_cells = new_table(cells);
  for (long a = half; a >= 1; a--) {
    long last = half / a;
    rows[a] = free_cells;
    free_cells += last + 1;
    for (long b = last; b >= 1; b--)
      rows[a][b] = above(best(best(AT(a + 1, b), AT(a, b + 1)), best(AT(2 * a, b), AT(a, 2 * b))));
    tally(rows[a], 1, last, 10);
  }
  return report();
}
