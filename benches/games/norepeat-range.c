// A table over the heap and the last move, with a search that stops at the first winning move.
#include <stdio.h>
#include <stdlib.h>
enum { MOST = 100 };
int main(int argc, char **argv) {
  if (argc != 2) return 2;
  long N = atol(argv[1]), lost = 0;
  char(*is_winning)[MOST + 1] = calloc(N + 1, sizeof *is_winning);
  for (long heap = 1; heap <= N; heap++) {
    // The second winning move is needed only after the first.
    int first = 0, second = 0;
    for (int k = 1; k <= MOST && k <= heap && !second; k++)
      if (!is_winning[heap - k][k]) *(first ? &second : &first) = k;
    for (int last = 0; last <= MOST; last++) is_winning[heap][last] = first != 0;
    if (first && !second) is_winning[heap][first] = 0;
    lost += !first;
  }
  printf("%ld\n", lost);
}
