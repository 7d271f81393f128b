#define CELL uint16_t
#include "table.h"

int main(int count, char **arguments) {
  long n = size_given(count, arguments), width = n + 1;
  Cell *table = new_table(width * width);
#define AT(a, b) table[(a) * width + (b)]
  for (long a = 0; a <= n; a++) {
    long first = 0;
    for (; first <= n && least(a, first) <= 10; first++)
      AT(a, first) = OVER;
    for (long b = first; b <= n; b++)
      AT(a, b) = above(best(best(AT(a - 2, b), best(AT(a - 5, b), AT((a + 2) / 3, b))), best(AT(a, b - 2), best(AT(a, b - 5), AT(a, (b + 2) / 3)))));
    if (a)
      tally(&AT(a, 0), first ? first : 1, n, 10);
  }
  return report();
}
