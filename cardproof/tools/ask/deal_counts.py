"""Counting the deals that meet a condition, exactly, with a binary decision diagram."""

from collections.abc import Sequence
from functools import reduce
from itertools import pairwise
from operator import or_
from time import monotonic

from oxidd.bdd import BDDFunction, BDDManager
from oxidd.util import DDMemoryError

from cardproof_proofs.circuits import Circuit
from cardproof_proofs.deck import Shuffle

MOST_NODES = 1 << 22  # about 200 MB


def count_deals(circuit: Circuit, shuffle: Shuffle, deadline: float) -> list[int] | None:
    """For each output, a number proportional to its deals. None if time or memory runs out."""

    def keep_time() -> None:
        if monotonic() > deadline:
            raise TimeoutError

    piles, cards = _piles([shuffle.unknowns[name][1] for name in circuit.unknowns]), range(len(shuffle.cards))
    manager = BDDManager(MOST_NODES, MOST_NODES // 4, 1)
    manager.add_vars(len(cards) * len(piles))
    lies = [[manager.var(card * len(piles) + pile) for pile in range(len(piles))] for card in cards]

    def unknown(name: str) -> BDDFunction:
        card, places = shuffle.unknowns[name]
        return reduce(or_, (flag for flag, pile in zip(lies[card], piles, strict=True) if pile[0] in places))

    try:
        is_deal = manager.true()
        for flags in reversed(lies):
            is_deal &= reduce(or_, _exactly(flags, 1, manager))
        for number, pile in enumerate(piles):
            keep_time()
            is_deal &= _exactly([flags[number] for flags in lies], len(pile), manager)[-1]
        outputs = circuit.run(unknown, manager.true(), keep_time)
        return [(output & is_deal).sat_count(manager.num_vars()) for output in outputs]
    except (DDMemoryError, TimeoutError):
        return None


def _piles(spans: Sequence[range]) -> list[range]:
    """Splits overlapping spans, such as a hand and its first eight cards, into disjoint pieces."""
    edges = sorted({edge for span in spans for edge in (span.start, span.stop)})
    return [range(low, high) for low, high in pairwise(edges) if any(low in span for span in spans)]


def _exactly(flags: Sequence[BDDFunction], most: int, manager: BDDManager) -> list[BDDFunction]:
    """For each number up to `most`, whether exactly that many flags are set."""
    counts = [manager.true(), *[manager.false()] * most]
    for flag in reversed(flags):
        counts = [flag.ite(fewer, same) for fewer, same in pairwise([manager.false(), *counts])]
    return counts
