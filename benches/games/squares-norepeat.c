// A sieve that keeps, for each heap, its only winning move, or that it has none or several.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { NONE = 0, SEVERAL = UINT16_MAX };

int main(int count, char **arguments) {
  long n = atol(arguments[count - 1]), lost = 0;
  uint16_t *winning_move = calloc(n + 1, sizeof *winning_move);
  for (long heap = 0; heap <= n; heap++) {
    long only = winning_move[heap];
    if (only == SEVERAL) continue;
    lost += heap > 0 && only == NONE;
    for (long k = only ? only : 1, last = only ? only : n; k <= last && heap + k * k <= n; k++)
      winning_move[heap + k * k] = winning_move[heap + k * k] ? SEVERAL : k;
  }
  return printf("%ld\n", lost) < 0;
}
