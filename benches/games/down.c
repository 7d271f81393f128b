#define CELL uint8_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), width = n + 1;
  Cell *table = new_table(width * width), *from_rows = new_table(width);
  for (long a = 0; a <= n; a++) {
    Cell *row = table + a * width;
    long b = 0;
    for (; b <= n && a + b <= 20; b++)
      row[b] = OVER;
    long first = b;
    const Cell *taken = a ? row - width : table, *halved = a > 1 ? table + a / 2 * width : taken;
    if (a)
      for (long i = first; i <= n; i++)
        from_rows[i] = best(taken[i], halved[i]);
    Cell previous = b ? row[b - 1] : W1;
    for (; b <= n && b < 2; b++)
      row[b] = previous = above(best(previous, from_rows[b]));
    for (; b <= n; b++)
      row[b] = previous = above(best(previous, best(from_rows[b], row[b / 2])));
    if (a)
      tally(row, first ? first : 1, n, 10);
  }
  return report();
}
