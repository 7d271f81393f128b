#include <stdio.h>
#include <stdlib.h>
static unsigned compute_gcd(unsigned a, unsigned b) { return b ? compute_gcd(b, a % b) : a; }
int main(int argc, char **argv) {
  if (argc != 2) return 2;
  long N = atol(argv[1]), lost = 0;
  char *is_winning = calloc(N + 1, 1);
  for (long heap = 21; heap <= N; heap++) {
    long divisor = compute_gcd(360, heap % 360);
    is_winning[heap] = !(is_winning[heap - divisor] & is_winning[heap - 4] & is_winning[heap / 5]);
    lost += !is_winning[heap];
  }
  printf("%ld\n", lost);
}
