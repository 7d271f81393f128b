// Cells that win at once are never visited, and stay zero.
#define CELL uint16_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), width = n / 2 + 1;
  Cell *table = new_table((width + 1) * width + n);
  for (long a = (n - 2) / 2; a >= 1; a--) {
    long last = least(n - 1 - 2 * a, (n - 1 - a) / 2), b = last;
    Cell *row = table + a * width, *added = row + width, previous = W1;
    // Here (a + b, b) is W_1.
    for (; b > (n - 1 - 2 * a) / 3; b--)
      row[b] = previous = above(best(previous, best(added[b], row[least(a + b, last + 1)])));
    for (; b >= 1; b--) {
      Cell joined = best(row[b * width + b], row[least(a + b, last + 1)]);
      row[b] = previous = above(best(previous, best(added[b], joined)));
    }
    tally(row, 1, last, 10);
  }
  return report();
}
