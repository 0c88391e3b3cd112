"""Sequential halving, which spends a budget of playouts on finding the best of a few moves."""

from collections.abc import Iterator


def rounds_of(totals: list[int], budget: int) -> Iterator[tuple[list[int], int, int]]:
    """Each round has an equal share of the budget, and drops the worse half. The best is among the last.

    `totals` starts with each move's prior. For each `(moves, start, stop)`, play these moves out in the
    worlds with these numbers, and add the payoffs to `totals`. Sharing the worlds cancels much of the luck.
    """
    alive, rounds, done = list(range(len(totals))), 1, 0
    while 1 << rounds < len(alive):
        rounds += 1
    for left in range(rounds, 0, -1):
        worlds = max(1, budget // left // len(alive))
        yield alive, done, done + worlds
        done, budget = done + worlds, budget - worlds * len(alive)
        alive = sorted(alive, key=lambda move: -totals[move])[: (len(alive) + 1) // 2]
