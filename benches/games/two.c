// Cells that win at once are never visited, and stay zero.
#define CELL uint16_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), width = n / 2 + 1;
  Cell *table = new_table((width + 1) * width + n);
  for (long a = (n - 2) / 2; a >= 1; a--) {
    long last = least(n - 1 - 2 * a, (n - 1 - a) / 2), b = last;
    Cell *row = table + a * width, *added = row + width, previous = W1;
    const Cell *doubled = table + least(2 * a, width) * width;
    for (; b >= 1 && 2 * b > last; b--)
      row[b] = previous = above(best(previous, best(added[b], doubled[b])));
    for (; b >= 1; b--)
      row[b] = previous = above(best(previous, best(best(added[b], doubled[b]), row[2 * b])));
    tally(row, 1, last, 50);
  }
  return report();
}
