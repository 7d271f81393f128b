#define CELL uint32_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments);
  Cell *table = new_table(n + 1);
  for (long heap = 0; heap < 9; heap++)
    table[heap] = OVER;
  for (long heap = 9; heap <= n; heap++)
    table[heap] = above(best(table[heap - 1], best(table[heap - heap % 7 - 2], table[heap / 2])));
  tally(table, 9, n, 10);
  return report();
}
