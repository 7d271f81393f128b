#define CELL uint32_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments);
  Cell *table = new_table(n + 1);
  for (long heap = 0; heap < 11; heap++)
    table[heap] = OVER;
  for (long heap = 11; heap <= n; heap++)
    table[heap] = above(best(table[heap - 3], best(table[heap - 5], table[heap / 4])));
  tally(table, 11, n, 10);
  return report();
}
