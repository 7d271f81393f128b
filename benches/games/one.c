// Cells that win at once are never visited, and stay zero.
#define CELL uint32_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), last = (n - 1) / 3, heap = last;
  Cell *table = new_table(last + 8), previous = W1;
  for (; heap >= 1 && 3 * heap > last; heap--)
    table[heap] = previous = above(best(previous, table[heap + 4]));
  for (; heap >= 1; heap--)
    table[heap] = previous = above(best(previous, best(table[heap + 4], table[3 * heap])));
  tally(table, 1, last, 1000);
  return report();
}
