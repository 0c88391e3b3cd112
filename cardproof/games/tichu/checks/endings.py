"""Compares the engine with the spec on every way in which a round can end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations, product
from random import Random

from cardproof.core.lockstep import Lockstep, Subject
from cardproof.core.parts import Check
from cardproof.games.tichu.adapter import Adapter
from cardproof.games.tichu.game import GAME
from cardproof_spec.cards import Card
from cardproof_spec.tichu import Rules, apply
from cardproof_spec.tichu.cards import DECK, DOG, DRAGON, PHOENIX, SUITED, points
from cardproof_spec.tichu.combinations import Combination, Kind
from cardproof_spec.tichu.state import SEATS, Call, Move, Play, State, Take, after, partner

_ORDERS = [
    *((seat, partner(seat)) for seat in SEATS),
    *(order for order in permutations(SEATS, 3) if order[1] != partner(order[0])),
]
_CALLS = list(product((Call.NONE, Call.TICHU, Call.GRAND), repeat=4))
_TARGET = Rules().target
_NEAR = (-5, _TARGET - 1, _TARGET, _TARGET + 1)  # a typed score need not be a multiple of five
_TOTALS = list(product(_NEAR, _NEAR))
_KEPT = [*{points([card], Rules()): card for card in SUITED}.values(), DRAGON, PHOENIX]  # one of each worth
_JOBS = 4


def _endings(order: Sequence[int], rng: Random) -> Iterator[tuple[Card, list[Move]]]:
    """The last card, and the moves that end the round with it."""
    seat = order[-1]
    card = rng.choice([*SUITED, *[DOG, PHOENIX] * 8])
    yield card, [Play(seat, (card,))]
    if len(order) == 2:
        yield DRAGON, [Play(seat, (DRAGON,))]
    else:
        for steps in (1, 3):
            yield DRAGON, [Play(seat, (DRAGON,)), Take(seat, after(seat, steps))]


def _position(order: Sequence[int], last: Card, kept: Card | None, rng: Random) -> State:
    """The other cards fall at random: in tricks, in the hands that will be left, or in an open trick."""
    rest = [card for card in DECK if card not in (last, kept)]
    rng.shuffle(rest)
    hands: list[list[Card]] = [[] for _ in SEATS]
    hands[order[-1]] = [last]
    for seat in sorted(set(SEATS).difference(order)):
        hands[seat], kept = [kept] if kept else [rest.pop() for _ in range(rng.randint(1, 14))], None
    lower = [card for card in rest if card.suit and card.rank < last.rank]
    table = lower[0] if lower and rng.randrange(2) else None
    piles: list[set[Card]] = [set() for _ in range(5 if table else 4)]
    for card in rest:
        if card != table:
            rng.choice(piles).add(card)
    tricks = tuple(map(frozenset, piles[:4]))
    state = State(Rules(), tuple(map(frozenset, hands)), turn=order[-1], tricks=tricks, out=tuple(order[:-1]))
    if not table:
        return state
    single = Combination(Kind.SINGLE, (table,), table.rank, None)
    return replace(state, table=single, played_by=order[-2], beneath=frozenset(piles[4]))


def _end_on(totals: tuple[int, int], start: State, moves: Sequence[Move]) -> None:
    """Starts from the scores that lead to these totals on the spec."""
    end = start
    for move in moves:
        end = apply(end, move)
    start = replace(start, scores=(totals[0] - end.scores[0], totals[1] - end.scores[1]))
    lockstep = Lockstep(Subject(GAME, Adapter, step_laws=False), start)
    for move in moves:
        lockstep.make_legal(move, "the check")


def _run(number: int, rng: Random) -> int:
    count = 0
    for order in _ORDERS[number::_JOBS]:
        cases = [
            *((calls, rng.choice(_TOTALS), None) for calls in _CALLS),
            *((rng.choice(_CALLS), totals, None) for totals in _TOTALS),
            *((rng.choice(_CALLS), rng.choice(_TOTALS), kept) for kept in _KEPT),
        ]
        for calls, totals, kept in cases:
            for last, moves in _endings(order, rng):
                start = _position(order, last, None if kept == last else kept, rng)
                _end_on(totals, replace(start, calls=calls), moves)
                count += 1
    return count


SCORING = Check(
    "endings",
    "a round is scored as on the spec for every order of going out, with or without the Dragon's last trick: "
    "under every pattern of calls, and for totals just under, at and just over the target; "
    "the cards are drawn",
    "ending",
    _run,
    jobs=_JOBS,
    is_exhaustive=True,
)
