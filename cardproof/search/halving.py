"""Sequential halving, which spends a budget of playouts on finding the best of a few moves."""

from collections.abc import Callable


def best_of(totals: list[int], budget: int, try_each: Callable[[list[int], int, int], None]) -> int:
    """The index of the best move. Each round has an equal share of the budget, and drops the worse half.

    `totals` starts with each move's prior. `try_each(moves, start, stop)` plays these moves out in the worlds
    with these numbers, and adds the payoffs to `totals`. Sharing the worlds cancels much of the luck.
    """
    alive, rounds, done = list(range(len(totals))), 0, 0
    while 1 << rounds < len(alive):
        rounds += 1
    for left in range(rounds, 0, -1):
        worlds = max(1, budget // left // len(alive))
        try_each(alive, done, done + worlds)
        done, budget = done + worlds, budget - worlds * len(alive)
        alive = sorted(alive, key=lambda move: -totals[move])[: (len(alive) + 1) // 2]
    return alive[0]
