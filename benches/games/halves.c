// A position wins if the last losing one in its row, or in its column, is within its range.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
  int n = atoi(arguments[count - 1]), *last_in_column = calloc(n + 1, sizeof(int));
  long lost = 0;
  for (int a = 1; a <= n; a++)
    for (int b = 1, last_in_row = 0; b <= n; b++) {
      int is_over = a + b <= 10;
      if (is_over || (last_in_row < b - b / 2 && last_in_column[b] < a - a / 2))
        last_in_row = b, last_in_column[b] = a, lost += !is_over;
    }
  return printf("%ld\n", lost) < 0;
}
