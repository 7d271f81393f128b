// The divisors come from a sieve of prime factors, and the search stops at the first winning move.
#include <stdio.h>
#include <stdlib.h>

static char *is_winning;
static unsigned short *prime_factor;

static int has_winning_move(unsigned heap) {
  unsigned divisors[2048], count = 1;
  divisors[0] = 1;
  for (unsigned rest = heap; rest > 1;) {
    unsigned prime = prime_factor[rest] ? prime_factor[rest] : rest, coprime_count = count;
    for (; rest % prime == 0; rest /= prime)
      for (unsigned end = count + coprime_count; count < end; count++) {
        unsigned divisor = divisors[count] = divisors[count - coprime_count] * prime;
        if (divisor < heap && !is_winning[heap - divisor]) return 1;
      }
  }
  return 0;
}

int main(int count, char **arguments) {
  unsigned n = atol(arguments[count - 1]), lost = 0;
  is_winning = calloc(n + 1, 1), prime_factor = calloc(n + 1, sizeof *prime_factor);
  for (unsigned prime = 2; prime * prime <= n; prime++)
    if (!prime_factor[prime])
      for (unsigned multiple = prime * prime; multiple <= n; multiple += prime) prime_factor[multiple] = prime;
  for (unsigned heap = 1; heap <= n; heap++) lost += !(is_winning[heap] = has_winning_move(heap));
  return printf("%u\n", lost) < 0;
}
