// A sieve: each losing position marks its parents as winning.
#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
  if (argc != 2) return 2;
  long N = atol(argv[1]), lost = 0;
  char *is_winning = calloc(N + 1, 1);
  for (long heap = N; heap >= 1; heap--) {
    if (is_winning[heap]) continue;
    lost += heap < N;
    for (long k = 1; k * k < heap; k++) is_winning[heap - k * k] = 1;
  }
  printf("%ld\n", lost);
}
