// Cells that win at once are never visited, and stay zero.
#define CELL uint8_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), width = n / 2 + 2;
  Cell *table = new_table((width + 1) * (width + 1) * (width + 1) * width + n), from_rows[512];
#define ROW(a, b, c) (table + ((least(a, width) * (width + 1) + least(b, width)) * (width + 1) + least(c, width)) * width)
  for (long a = n / 2; a >= 1; a--)
    for (long b = n / 2; b >= 1; b--)
      for (long c = n / 2; c >= 1; c--) {
        long room = n - 1 - a - b - c, last = least(least(least(room - 2, room / 2), room - a), least(room - b, room - c));
        if (last < 1)
          continue;
        Cell *row = ROW(a, b, c);
        const Cell *p = ROW(a + 2, b, c), *q = ROW(a, b + 2, c), *r = ROW(a, b, c + 2);
        const Cell *s = ROW(2 * a, b, c), *t = ROW(a, 2 * b, c), *u = ROW(a, b, 2 * c);
        for (long d = 1; d <= last; d++)
          from_rows[d] = best(best(best(p[d], q[d]), r[d]), best(best(s[d], t[d]), u[d]));
        for (long d = last; d >= 1; d--)
          row[d] = above(best(from_rows[d], best(row[d + 2], 2 * d > last ? W1 : row[2 * d])));
        tally(row, 1, last, 10);
      }
  return report();
}
