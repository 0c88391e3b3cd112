"""The possible arrangements of the cards that a seat cannot see."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, islice
from math import comb, prod
from random import Random
from typing import Generic

from cardproof.core.parts import M, R, S
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec
from cardproof_spec.unseen import Places, Sketch

_MOST_WAYS = 50_000
_MOST_MISFITS = 5000  # in a row
_NONE_FITS = "the unseen cards can hardly lie in a way that fits the play so far"


def hidden_from(spec: Spec[R, S, M], sketch: Sketch[S], seat: int) -> Places:
    """The cards typed as `?`. If there are none, all that the rules hide from the seat."""
    if (hand := f"hand {seat}") in sketch.stand_ins:
        raise BadInput(f"seat {seat} sees its own hand, so {hand} cannot have a ?")
    hidden: dict[str, tuple[Card, ...]] = {}
    for zone in spec.zones(sketch.state):
        if zone.cards and seat not in zone.seen_by:
            hidden[zone.place] = hidden.get(zone.place, ()) + zone.cards
    return sketch.stand_ins or hidden


@dataclass(frozen=True)
class Redeals(Generic[S]):
    """Each way to fill the places from the pool is as likely as any other."""

    pool: Sequence[Card]  # sorted, so that nothing depends on where the cards really are
    sizes: dict[str, int]
    fill: Callable[[Places], S]
    fits: Callable[[S], bool] = field(default=lambda state: True)  # what the seat has seen of the play

    def are_at_most(self, limit: int) -> bool:
        """Whether `each` has at most this many distinct states. Equal cards may cause many repeats."""
        hands = [1]  # how many differ, by their size
        for copies in Counter(self.pool).values():
            hands = [sum(hands[max(0, size - copies) : size + 1]) for size in range(len(hands) + copies)]
        ways, left = 1, len(self.pool)
        for size in self.sizes.values():
            ways, left = ways * comb(left, size), left - size
        return ways <= limit or (ways <= _MOST_WAYS and prod(hands[n] for n in self.sizes.values()) <= limit)

    def each(self) -> list[S]:
        """A state comes as often as there are ways to deal it."""

        def shares(pool: Sequence[Card], places: list[str]) -> Iterator[Places]:
            if not places:
                yield {}
                return
            for picks in combinations(range(len(pool)), self.sizes[places[0]]):
                rest = [card for index, card in enumerate(pool) if index not in picks]
                for others in shares(rest, places[1:]):
                    yield {places[0]: tuple(pool[index] for index in picks), **others}

        if fitting := list(filter(self.fits, map(self.fill, shares(self.pool, sorted(self.sizes))))):
            return fitting
        raise BadInput(_NONE_FITS)

    def draw(self, rng: Random) -> S:
        for _ in range(_MOST_MISFITS):
            cards = iter(rng.sample(self.pool, len(self.pool)))
            state = self.fill(
                {place: tuple(islice(cards, size)) for place, size in sorted(self.sizes.items())}
            )
            if self.fits(state):
                return state
        raise BadInput(_NONE_FITS)
