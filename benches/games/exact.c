#define CELL uint32_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments);
  Cell *table = new_table(n + 1);
  for (long heap = 0; heap < 2; heap++)
    table[heap] = OVER;
  for (long heap = 2; heap <= n; heap++)
    table[heap] = above(best(table[heap - 1], best(heap % 2 ? W1 : table[heap / 2], heap % 3 ? W1 : table[heap / 3])));
  tally(table, 2, n, 10);
  return report();
}
