// The classroom recursion, written out for each depth so that the compiler inlines it.
#include <stdio.h>
#include <stdlib.h>

static long n;

static inline int ends_in0(long heap) { return heap >= n; }
#define MOVER_WINS(name, next) \
  static inline int name(long heap) { return heap < n && (next(heap * 3) || next(heap + 4) || next(heap + 1)); }
#define MOVER_LOSES(name, next) \
  static inline int name(long heap) { return heap >= n || (next(heap * 3) && next(heap + 4) && next(heap + 1)); }
MOVER_WINS(ends_in1, ends_in0)
MOVER_LOSES(ends_in2, ends_in1)
MOVER_WINS(ends_in3, ends_in2)
MOVER_LOSES(ends_in4, ends_in3)

int main(int count, char **arguments) {
  n = count > 1 ? atol(arguments[1]) : 0;
  long first_l1 = 0, all_w2 = 0, first_l2 = 0;
  for (long heap = 1; heap < n; heap++) {
    if (!first_l1 && ends_in2(heap))
      first_l1 = heap;
    all_w2 += !ends_in1(heap) && ends_in3(heap);
    if (!first_l2 && !ends_in2(heap) && ends_in4(heap))
      first_l2 = heap;
  }
  return printf("%ld\n%ld\n%ld\n", first_l1, all_w2, first_l2) < 0;
}
