// Cells that win at once are never visited, and stay zero. For 12 <= n <= 1400.
#define CELL uint8_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), width = n / 2 + 4;
  Cell *table = new_table((width + 1) * (width + 1) * width + n), from_rows[2048];
#define ROW(a, b) (table + (least(a, width) * (width + 1) + least(b, width)) * width)
  for (long a = n / 2; a >= 1; a--)
    for (long b = n / 2; b >= 1; b--) {
      long room = n - 1 - a - b, last = least(least(room - 3, room / 2), least(room - a, room - b)), c = last;
      if (last < 1)
        continue;
      Cell *row = ROW(a, b);
      const Cell *p = ROW(a + 3, b), *q = ROW(a, b + 3), *r = ROW(2 * a, b), *s = ROW(a, 2 * b);
      for (long i = 1; i <= last; i++)
        from_rows[i] = best(best(p[i], q[i]), best(r[i], s[i]));
      for (; 2 * c > last; c--)
        row[c] = above(best(from_rows[c], row[c + 3]));
      for (; c >= 1; c--)
        row[c] = above(best(best(from_rows[c], row[2 * c]), row[c + 3]));
      tally(row, 1, last, 10);
    }
  return report();
}
