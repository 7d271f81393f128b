// What the baselines share. A program sets CELL to its type of cell before it includes this.
//
// W_n is coded as n - 1, so that calloc's zero is W_1, and L_n as ~n. The best child of a position
// is then the one with the largest code. The programs answer "how many starts are lost" and "how
// many are lost in exactly so many moves".
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef CELL Cell;

#define TOP_BIT (8 * sizeof(Cell) - 1)
static const Cell W1 = 0;
static const Cell OVER = (Cell)~0;

static inline Cell best(Cell one, Cell another) { return one > another ? one : another; }
static inline long least(long one, long another) { return one < another ? one : another; }

// The code of a position whose best child has this code.
static inline Cell above(Cell child) { return (Cell)(~child - 1 + (child >> TOP_BIT)); }

static inline Cell *new_table(long cells) { return calloc(cells, sizeof(Cell)); }
static inline long size_given(int count, char **arguments) { return atol(arguments[count - 1]); }

static long lost, lost_deep;

static inline void tally(const Cell *row, long first, long last, int moves) {
  unsigned any = 0, deep = 0;
  for (long i = first; i <= last; i++) {
    any += row[i] >> TOP_BIT;
    deep += row[i] == (Cell)~moves;
  }
  lost += any;
  lost_deep += deep;
}

static inline int report(void) { return printf("%ld\n%ld\n", lost, lost_deep) < 0; }
