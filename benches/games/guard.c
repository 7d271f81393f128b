// Cells that win at once are never visited, and stay zero.
#define CELL uint16_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), width = n + 4;
  Cell *table = new_table(width * width);
  for (long a = n - 2; a >= 1; a--) {
    Cell *row = table + a * width, *plus1 = row + width, *plus2 = plus1 + width, *plus3 = plus2 + width;
    const Cell *doubled = table + least(2 * a, n) * width;
    // Where b > a, add to b or double a.
    long last = least(n - 4 - a, n - 1 - 2 * a);
    Cell next1 = W1, next2 = W1, next3 = W1;
    for (long b = last; b > a; b--) {
      row[b] = above(best(next1, best(best(next2, next3), doubled[b])));
      next3 = next2;
      next2 = next1;
      next1 = row[b];
    }
    tally(row, a + 1, last, 10);
    if (2 * a + 3 < n) {
      Cell from_rows = best(best(plus1[a], plus2[a]), plus3[a]);
      row[a] = above(best(from_rows, best(best(row[a + 1], row[a + 2]), row[a + 3])));
      tally(row, a, a, 10);
    }
    // Where b < a, add to a or double b.
    last = least(a - 1, least(n - 4 - a, (n - 1 - a) / 2));
    for (long b = last; b >= 1; b--)
      row[b] = above(best(best(plus1[b], plus2[b]), best(plus3[b], row[2 * b])));
    tally(row, 1, last, 10);
  }
  return report();
}
