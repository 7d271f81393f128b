"""The recursion that students edit for each task."""

import sys

N = int(sys.argv[1])


def ends_in(a: int, b: int, moves: int) -> bool:
    """Whether the player who makes the last of so many moves wins by then."""
    if a + b >= N:
        return moves % 2 == 0
    if moves == 0:
        return False
    options = [(a + 1, b), (a * 2, b), (a, b + 1), (a, b * 2)]
    results = [ends_in(x, y, moves - 1) for x, y in options]
    return any(results) if moves % 2 else all(results)


def starts(moves: int) -> list[int]:
    """The starts that are won in so many moves of both players, and no sooner."""
    return [
        s
        for s in range(1, N - 17)
        if ends_in(17, s, moves) and not ends_in(17, s, moves - 2)
    ]


print(min(starts(2) + starts(3)))
print(len(starts(3)))
print(min(starts(4)))
