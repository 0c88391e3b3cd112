"""Case families that enumerate classes of positions. The other families only sample them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from random import Random
from typing import NamedTuple, TypeVar

from cardproof.games.tichu.conformance.offers import spelt
from cardproof.games.tichu.shapes import LADDERS, SPECIALS, Shape, cards_of, facing, near_shape, with_phoenix
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.corpus import Family, in_turn
from cardproof.tools.conform.protocol import Level
from cardproof_spec.cards import NO_CARDS, RANKS, Card, Cards, put
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, DOG, FULL_HAND, MAH_JONG, PHOENIX
from cardproof_spec.tichu.combinations import BOMBS, Combination, Kind, playable, readings
from cardproof_spec.tichu.state import SEATS, Move, Pass, State, after
from cardproof_spec.tichu.wish import grants

T = TypeVar("T")
Offer = tuple[State, Sequence[Move]]  # a position, and what its seat is to try there

SHAPES = sorted(LADDERS)
_SINGLE, _DOG = (Kind.SINGLE, 1), (Kind.DOG, 1)
_SHORT = 6  # cards; longer shapes share their code in an engine, and so get fewer cases each
_TRIES = 12  # some classes have no member, such as a straight above one of 14 cards
_EDGE_TABLES = (1, 1.5, 2, 2.5, 13.5, 14, 14.5, 15)  # a half is the Phoenix
_EDGE_PLAYS = (1, 2, 3, 14, 15, None)  # None is the Phoenix


class Rivals(NamedTuple):
    table: Shape
    play: Shape
    step: int  # the sign of the play's rank minus the table's
    phoenix: str  # where it is


class Wish(NamedTuple):
    table: Shape
    play: Shape  # that would grant it
    missing: int  # cards of that play
    phoenix: bool  # in the hand
    covers: bool  # by its rank
    place: int  # of the wished rank in the play: 0 lowest, 1 between, -1 highest
    padded: bool  # with cards next to it, which may cover without granting


class Intruder(NamedTuple):
    distance: int  # from the seat on turn
    table: str
    play: Shape | None
    held: str


def _rivals() -> Iterator[Rivals]:
    for table, play in product(SHAPES, [*SHAPES, _DOG]):
        is_short, has_bomb = max(table[1], play[1]) <= _SHORT, bool({table[0], play[0]} & {*BOMBS})
        steps = (-1, 0, 1) if table == play else (-1, 1) if has_bomb else (1,)
        places = (
            ("nowhere", "play", "table")
            if table == play
            else ("nowhere", "play")
            if is_short
            else ("either",)
        )
        times = (8 if is_short else 2) if table == play else (4 if has_bomb else 7) if is_short else 1
        yield from [Rivals(table, play, *each) for each in product(steps, places)] * times


def _wishes() -> Iterator[Wish]:
    # Whole, whole with the Phoenix, one card short with and without it, and whole but too low.
    hands = [
        (0, False, True),
        (1, True, True),
        (1, False, True),
        (2, True, True),
        (0, False, False),
        (1, True, False),
    ]
    for play, (missing, phoenix, covers), place in product(SHAPES, hands, (0, 1, -1)):
        if play[0] in BOMBS:
            tables = [
                table for table in SHAPES if max(table[1], play[1]) <= _SHORT and missing < 2 and place < 1
            ]
            yield from (Wish(table, play, missing, phoenix, covers, place, False) for table in tables)
        else:
            times = 1 if play[1] > _SHORT or not covers else 2 if play[1] < 4 else 7
            yield from [
                Wish(play, play, missing, phoenix, covers, place, padded) for padded in (False, True)
            ] * times


def _intruders() -> Iterator[Intruder]:
    plays = [_SINGLE, (Kind.PAIR, 2), (Kind.FOUR_BOMB, 4), (Kind.STRAIGHT_BOMB, 5)]
    for distance, table in product(SEATS, ("empty", "another's", "its own")):
        yield Intruder(distance, table, None, "all")
        yield from [Intruder(distance, table, *each) for each in product(plays, ("all", "some", "none"))] * 2


def families(rules: Rules, level: Level) -> Sequence[Family[State, Move]]:
    def family(
        name: str, classes: Sequence[T], make: Callable[[Rules, T, Random], Offer | None]
    ) -> Family[State, Move]:
        cases = in_turn(classes, partial(_cases, level, partial(make, rules)))
        return Family(f"{level} {name}", len(classes), cases, edition=2, share=2)

    found = [family("every rival", list(_rivals()), _rival), family("every wish", list(_wishes()), _wished)]
    if level == "judge":
        found.append(family("every wish, evaded", [each for each in _wishes() if each.padded], _evaded))
        found.append(family("every seat", list(_intruders()), _intruding))
    else:
        found.append(family("crowded hands", range(10), _crowded))
    leads: list[Shape | Card] = [*(shape for shape in SHAPES if shape[1] <= _SHORT), *SPECIALS]
    found.append(family("every lead under a wish", [*product(leads, (True, False))] * 12, _led))
    found.append(family("every edge of the singles", [*product(_EDGE_TABLES, _EDGE_PLAYS)] * 12, _single))
    return found


def _cases(
    level: Level, make: Callable[[T, Random], Offer | None], of: T, rng: Random
) -> Iterator[Case[State, Move]]:
    if offer := next(filter(None, (make(of, rng) for _ in range(_TRIES))), None):
        state, moves = offer
        yield Case("list", state) if level == "list" else Case(level, state, tuple(moves))


def _rank(shape: Shape, ranks: Sequence[int]) -> int:
    return ranks[0] if shape[0] is Kind.FULL_HOUSE else max(ranks)


def _whole(rng: Random, shape: Shape, ranks: Sequence[int], taken: Cards = NO_CARDS) -> Cards | None:
    cards = cards_of(rng, ranks, taken, one_suit=shape[0] is Kind.STRAIGHT_BOMB)
    return cards if len(cards) == len(ranks) else None


def _beside(rng: Random, shape: Shape, rank: int, step: int) -> list[int] | None:
    """The ranks of a shape on that side of a rank, half of the time the nearest."""
    found = [
        each for each in LADDERS[shape] if (_rank(shape, each) > rank) - (_rank(shape, each) < rank) == step
    ]
    if found and rng.random() < 0.5:
        nearest = min(abs(_rank(shape, each) - rank) for each in found)
        found = [each for each in found if abs(_rank(shape, each) - rank) == nearest]
    return rng.choice(found) if found else None


def _table(
    rules: Rules, rng: Random, shape: Shape, ranks: Sequence[int], taken: Cards, wild: bool
) -> Combination | None:
    if not (cards := _whole(rng, shape, ranks, taken)):
        return None
    if wild and shape == _SINGLE:
        return readings((PHOENIX,), rules, readings(tuple(cards), rules)[0])[0]
    found = readings(
        tuple(sorted(with_phoenix(rng, cards) if wild and shape[0] not in BOMBS else cards)), rules
    )
    return next((each for each in found if (each.kind, each.rank) == (shape[0], _rank(shape, ranks))), None)


def _rival(rules: Rules, of: Rivals, rng: Random) -> Offer | None:
    ranks = [DOG.rank] if of.play == _DOG else rng.choice(LADDERS[of.play])
    under = _beside(rng, of.table, _rank(of.play, ranks), -of.step)
    if not under and of.table != of.play and rng.random() < 0.3:
        under = rng.choice(LADDERS[of.table])  # each pair of shapes must meet, whatever their ranks
    hand = frozenset([DOG]) if of.play == _DOG else _whole(rng, of.play, ranks)
    if not under or not hand:
        return None
    is_wild = of.phoenix == "play" or (of.phoenix == "either" and rng.random() < 0.5)
    if is_wild and of.play[0] not in (*BOMBS, Kind.DOG):
        hand = with_phoenix(rng, hand)
    if not (table := _table(rules, rng, of.table, under, hand, of.phoenix == "table")):
        return None
    state = facing(rules, hand, table)
    return state, [spelt(state, 0, hand, rng)]


def _wished(rules: Rules, of: Wish, rng: Random) -> Offer | None:
    ranks = rng.choice(LADDERS[of.play])
    apart = [rank for rank in sorted(set(ranks)) if rank in RANKS]
    under = _beside(rng, of.table, _rank(of.play, ranks), -1 if of.covers else rng.choice([0, 1]))
    if not apart or not under or not (cards := _whole(rng, of.play, ranks)):
        return None
    wish = rng.choice(apart[1:-1] or apart) if of.place == 1 else apart[of.place]
    gap = rng.choice([wish, wish, max(ranks), max(ranks), min(ranks), None])  # where a card goes first
    gone = sorted(sorted(cards), key=lambda card: rng.random() - (card.rank == gap))
    hand = cards.difference(gone[: of.missing]) | ({PHOENIX} if of.phoenix else NO_CARDS)
    if of.padded:
        next_to = [rank for rank in (min(ranks) - 1, max(ranks) + 1) if rank in RANKS]
        hand |= cards_of(rng, rng.sample(next_to, min(1, len(next_to))) * max(map(ranks.count, ranks)), cards)
    table = _table(rules, rng, of.table, under, hand, wild=False)
    is_granted = table and grants(table, wish) and MAH_JONG not in table.cards
    if not table or is_granted or MAH_JONG in hand or not 0 < len(hand) <= FULL_HAND:
        return None
    return replace(facing(rules, hand, table), wish=wish), [Pass(0)]


def _evaded(rules: Rules, of: Wish, rng: Random) -> Offer | None:
    """A cover that lacks the wished rank."""
    if not (offer := _wished(rules, of, rng)):
        return None
    state = offer[0]
    others = [play for play in playable(state.hands[0], state.table, rules) if not grants(play, state.wish)]
    return (state, [spelt(state, 0, rng.choice(others).cards, rng)]) if others else None


def _led(rules: Rules, of: tuple[Shape | Card, bool], rng: Random) -> Offer | None:
    """A lead of a shape or a special card, from a hand that has the wished rank or lacks it."""
    lead, is_held = of
    cards = frozenset([lead]) if isinstance(lead, Card) else near_shape(rng, lead)
    wish, other = rng.sample(RANKS, 2)
    hand = cards | cards_of(rng, [wish if is_held else other], cards)
    if MAH_JONG in hand:  # there is no wish before it is played
        return None
    state = replace(facing(rules, hand), wish=wish)
    return state, [spelt(state, 0, cards, rng)]


def _single(rules: Rules, of: tuple[float, int | None], rng: Random) -> Offer | None:
    def card_of(rank: float | None) -> Card:
        return rng.choice([card for card in DECK if card.rank == rank and card != PHOENIX] or [PHOENIX])

    top, under, card = card_of(of[0]), card_of(int(of[0])), card_of(of[1])
    if card == top:
        return None
    table = readings((top,), rules, readings((under,), rules)[0])[0]
    state = facing(rules, cards_of(rng, rng.sample(RANKS, 2), frozenset([top])) | {card}, table)
    return state, [spelt(state, 0, frozenset([card]), rng)]


def _crowded(rules: Rules, of: int, rng: Random) -> Offer:
    """Four ranks in a row and the Phoenix have the longest lists, of some 1,800 leads."""
    low = rng.randint(2, 11)
    ranks = [low] * 2 + [low + 1] * 4 + [low + 2] * 4 + [low + 3] * 3
    return facing(rules, cards_of(rng, ranks) | {PHOENIX}), []


def _intruding(rules: Rules, of: Intruder, rng: Random) -> Offer | None:
    """Some seat offers a play that would cover the table, with cards that it may not hold."""
    shape = of.play or _SINGLE
    low = (Kind.PAIR, 2) if shape[0] is Kind.PAIR else _SINGLE
    table = None if of.table == "empty" else _table(rules, rng, low, [2] * low[1], NO_CARDS, wild=False)
    taken = frozenset(table.cards if table else ())
    cards = _whole(rng, shape, rng.choice(LADDERS[shape][2:]), taken)
    if not cards:
        return None
    lacking = frozenset(rng.sample(sorted(cards), {"all": 0, "some": 1, "none": len(cards)}[of.held]))
    spare = rng.sample(sorted(cards_of(rng, RANKS, taken | cards)), 4)
    seat, hands = rng.choice(SEATS), tuple(frozenset([card]) for card in spare)
    hands = put(hands, seat, hands[seat] | cards - lacking)
    if rng.random() < 0.5:
        hands = put(hands, holder := after(seat, rng.randint(1, 3)), hands[holder] | lacking)
    turn = after(seat, -of.distance)
    owner = (
        seat if of.table == "its own" else rng.choice([each for each in SEATS if each not in (seat, turn)])
    )
    state = State(rules, hands, turn=turn, table=table, played_by=owner if table else None)
    return state, [spelt(state, seat, cards, rng) if of.play else Pass(seat)]
