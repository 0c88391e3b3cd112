"""The results of many deals as arrays, and their exact sums."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cardproof.tools.study import measures
from cardproof.tools.study.match import (
    BOOL,
    COLUMNS,
    KIND_BITS,
    TOTALS,
    WINS,
    MatchTerms,
    NumberGroup,
    PlayedDeal,
    PlayedDeals,
)
from cardproof.tools.study.pairs import Measures
from cardproof.tools.study.ranges import Extremes

Numbers = NDArray[np.int64]  # one for each deal, of at most 2**20 deals

_LIMB = 21  # bits; the products of two limbs can be summed over all deals without overflow


def in_columns(games: Sequence[PlayedDeal]) -> PlayedDeals:
    def group(found: Sequence[Measures | None]) -> NumberGroup:
        names = next(filter(None, found), {})
        numbers = {name: np.array([each[name] if each else 0 for each in found], np.int64) for name in names}
        return NumberGroup(np.array([each is not None for each in found]), numbers)

    return PlayedDeals(group([g.wins for g in games]), group([g.totals for g in games]), games=games)


def _sums(numbers: Numbers) -> tuple[int, int, int]:
    """Of the numbers, of their absolute values and of their squares, which may all exceed 64 bits."""
    sizes, signs = np.abs(numbers), np.sign(numbers)
    shifts = range(0, int(sizes.max(initial=0)).bit_length(), _LIMB)
    limbs = [(shift, (sizes >> shift) & ((1 << _LIMB) - 1)) for shift in shifts]
    return (
        sum(int(limb @ signs) << shift for shift, limb in limbs),
        sum(int(limb.sum()) << shift for shift, limb in limbs),
        sum(int(one @ other) << (first + second) for first, one in limbs for second, other in limbs),
    )


def _with_change(sides: Sequence[NumberGroup]) -> Sequence[NumberGroup]:
    """Leaves out the numbers of the deals that have none."""
    if len(sides) == 2:
        a, b = sides
        changes = {name: b.numbers[name] - each for name, each in a.numbers.items() if name in b.numbers}
        sides = [a, b, NumberGroup(a.has & b.has, changes)]
    return [
        NumberGroup(has, numbers if has.all() else {name: each[has] for name, each in numbers.items()})
        for has, numbers in sides
    ]


def _add_extremes(extremes: Extremes, name: str, numbers: Numbers) -> None:
    for end in numbers.min(), numbers.max():
        extremes.add({name: int(end)})


def add_deals(
    counts: Counter[str], extremes: Extremes, terms: MatchTerms, sides: Sequence[PlayedDeals]
) -> None:
    for group, found in ((WINS, [each.wins for each in sides]), (TOTALS, [each.totals for each in sides])):
        for column, (has, numbers) in zip(COLUMNS, _with_change(found), strict=False):
            counts[f"{column} {group} finished"] += (games := int(np.count_nonzero(has)))
            for name, each in numbers.items() if games else ():
                total, _, squares = _sums(each)
                counts.update({(key := f"{column} {group} {name}"): total, f"{key} squared": squares})
                if group == TOTALS and column != COLUMNS[-1]:
                    _add_extremes(extremes, name, each)
    for row in dict.fromkeys(row for side in sides for row in side.measures):
        codes = [side.measures.get(row, np.zeros(len(side.wins.has), np.int64)) for side in sides]
        _add_measure(counts, extremes, measures.label_in(row, list(terms.measures)), row, codes)
    pairs = zip(sides[0].games, sides[-1].games, strict=True) if terms.compares_moves else ()
    counts["differ"] += sum(a != b for a, b in pairs)


def _add_measure(
    counts: Counter[str], extremes: Extremes, label: str, row: str, codes: Sequence[Numbers]
) -> None:
    groups = _with_change([NumberGroup(each != 0, {row: each >> KIND_BITS}) for each in codes])
    for side, (_, numbers) in enumerate(groups):
        if games := len(units := numbers[row]):
            bools = 0
            if side < len(codes):
                bools = int(np.count_nonzero(codes[side] & BOOL == BOOL))
                _add_extremes(extremes, measures.extreme_name(label), units)
            names = measures.count_names(COLUMNS[side], row)
            counts.update(dict(zip(names, (games, bools, *_sums(units)), strict=True)))
