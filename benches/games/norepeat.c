// Only the positions after doubling are read from far away, so only they are stored.
#define CELL uint32_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), half = (n - 1) / 2;
  Cell *after_doubling = new_table(half + 2);
  // The positions one stone on after +1 and after +2, and two stones on after +2.
  Cell next_by1 = W1, next_by2 = W1, second_by2 = W1;
  for (long heap = half; heap >= 1; heap--) {
    // Past half, doubling wins at once, unless it has just been used.
    Cell doubled = 2 * heap <= half ? after_doubling[2 * heap] : 2 * heap >= n - 2 ? W1 : (Cell)~1;
    Cell added = best(next_by1, second_by2), start = above(best(added, doubled));
    Cell by1 = above(best(second_by2, doubled)), by2 = above(best(next_by1, doubled));
    after_doubling[heap] = above(added);
    next_by1 = by1;
    second_by2 = next_by2;
    next_by2 = by2;
    lost += start >> TOP_BIT;
    lost_deep += start == (Cell)~10;
  }
  return report();
}
