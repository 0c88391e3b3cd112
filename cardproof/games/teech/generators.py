"""The cases that `verify` runs for Teech."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from cardproof.core.parts import ClimbingCases, Rival, Scenario
from cardproof.core.shrinkable import most_of, usually_all
from cardproof.games.teech.rulings import facing
from cardproof_spec import teech as spec
from cardproof_spec.cards import Card
from cardproof_spec.climbing import Deal, Pass
from cardproof_spec.teech.cards import DECK, FULL_HAND, LADDER, WILD, Pile, pile, without
from cardproof_spec.teech.combinations import Combination, Kind, leads, readings
from cardproof_spec.teech.state import Move, Play, State


def _rules(rng: Random, kind: type[spec.Rules] = spec.Rules) -> spec.Rules:
    """Random switches. Under a house rule, `kind` is its subclass of `Rules`."""
    return kind(rng.choice([1, 3, 3, 5]), multiple_sequences=rng.random() < 0.5)


def _within(cards: Pile, stock: Pile) -> Pile:
    return without(cards, without(cards, stock))[:FULL_HAND]


def _shape(rng: Random, stock: Pile = DECK) -> Pile:
    """Cards that form a combination or nearly do. Biased to the top ranks, where the wild cards are."""
    length, copies = rng.choice([(1, rng.randint(1, 7)), (rng.randint(2, 12), 1), (3, 1), *_MULTIPLES])
    top = rng.choice([12, 12, 11, rng.randint(length, 12), rng.randint(length, 12)])
    cards = list(LADDER[max(0, top - length) : top] * copies)
    for place in range(length, len(cards)):
        if rng.random() < 0.25 or cards[: place + 1].count(cards[place]) > 3:
            cards[place] = rng.choice(WILD)
    if rng.random() < 0.25:
        cards[rng.randrange(len(cards))] = rng.choice(DECK)
    return _within(pile(cards), stock) or stock[:1]


_MULTIPLES = [(3, 2), (3, 3), (4, 2), (4, 3), (6, 2)]


def named_groups(rng: Random) -> tuple[State, Sequence[Move]]:
    cards = _shape(rng)
    return facing(_rules(rng), cards), [Play(0, cards, kind) for kind in (None, *Kind)]


def rival_plays(rng: Random, kind: type[spec.Rules] = spec.Rules) -> tuple[State, Sequence[Move]]:
    """A hand's longest leads, offered against a play of a similar shape."""
    rules = _rules(rng, kind)
    plays = sorted(leads(_shape(rng), rules), key=lambda play: -len(play.cards))
    table = rng.choice(plays[:3])
    step = rng.choice([-1, 0, 1, 1, 3, 4])
    moved = (c if c in WILD else LADDER[(LADDER.index(c) + step) % len(LADDER)] for c in table.cards)
    hand = _within(pile([*moved, *rng.sample(DECK, 2)]), without(DECK, table.cards))
    hand = hand or without(DECK, table.cards)[:1]
    near = sorted(leads(hand, rules), key=lambda play: abs(len(play.cards) - len(table.cards)))[:6]
    return facing(rules, hand, table), [Play(0, play.cards, play.kind) for play in near]


def rivals(rng: Random, count: int, spread: int) -> list[Rival[State, Move]]:
    """The longest leads in one group of cards, moved up by a few ranks each time."""
    rules, usual, stock, found = _rules(rng), _shape(rng), DECK, []
    for _ in range(count):
        step = rng.randint(0, spread)
        moved = (c if c in WILD else LADDER[(LADDER.index(c) + step) % len(LADDER)] for c in usual)
        plays = leads(_within(pile(moved), stock) or stock[:1], rules)
        longest = max(len(play.cards) for play in plays)
        play = rng.choice([play for play in plays if len(play.cards) == longest])
        move = Play(0, play.cards, play.kind)
        found.append(Rival[State, Move](play.kind, play.cards, play.rank, move, partial(_under, rules, play)))
        stock = without(stock, play.cards)
    return found


def _under(rules: spec.Rules, table: Combination, hand: Sequence[Card]) -> State:
    return facing(rules, pile(hand), table)


def position(rng: Random, most_cards: int = FULL_HAND, kind: type[spec.Rules] = spec.Rules) -> State:
    """Whatever hands the deck can supply, at any score."""
    rules, stock, hands = _rules(rng, kind), DECK, []
    table = rng.choice([None, *readings(_shape(rng), rules)])
    stock = without(stock, table.cards if table else ())
    for _ in range(2):
        mixed = _within(pile(_shape(rng, stock) + tuple(rng.sample(stock, 6))), stock)
        hands.append(pile(rng.sample(mixed, min(len(mixed), rng.randint(1, most_cards + 5), most_cards))))
        stock = without(stock, hands[-1])
    scores = (rng.randrange(rules.points_to_win), rng.randrange(rules.points_to_win))
    aside = tuple(card for card in stock if card not in WILD)[::4]
    return State(rules, tuple(hands), scores, rng.randrange(2), rng.randrange(2), table, aside=aside)


def new_game(rng: Random) -> State:
    return spec.start(rng.sample(DECK, len(DECK)), _rules(rng))


def endgame(rng: Random, kind: type[spec.Rules] = spec.Rules) -> State:
    return position(rng, most_cards=6, kind=kind)


def any_start(rng: Random) -> State:
    makers: list[Callable[[Random], State]] = [endgame, position, new_game]
    return rng.choice(makers)(rng)


def _shrinkable(make: Callable[[Random], State], rng: Random) -> State:
    state = make(rng)
    hands = tuple(pile(most_of(hand, rng)) for hand in state.hands)
    return replace(state, hands=hands, aside=pile(usually_all(state.aside, rng)))


CLIMBING = ClimbingCases(
    Scenario("card-sets", "agree on what a group of cards is", named_groups, 200),
    Scenario("covering", "agree on which play covers which", rival_plays, 120),
    rivals,
)
POSITIONS = [
    Scenario("move-lists", "list the same moves, and refuse near misses", partial(_shrinkable, position), 70)
]
PLAYOUTS = [
    Scenario(
        "endgames", "stay in step from mid-hand to the next deal", partial(_shrinkable, endgame), 45, 14
    ),
    Scenario("hands", "stay in step from the deal to the point", new_game, 4, 50),
]
LAWS_SHARE = 7


def weight(state: State, move: Move) -> float:
    return len(move.cards) ** 2 if isinstance(move, Play) else 2


def near_misses(state: State, legal: Sequence[Move], rng: Random) -> list[Move]:
    seat = rng.choice([state.turn, state.turn, state.turn, 1 - state.turn])
    hand = state.hands[seat] or DECK[:1]
    held = rng.choice(leads(hand, state.rules))
    kept, extra = rng.sample(held.cards, len(held.cards) - 1), rng.choice(hand * 5 + LADDER)
    return [
        Pass(seat),
        Deal(DECK),
        Play(seat, held.cards, rng.choice([None, held.kind, *Kind])),
        Play(seat, pile([*held.cards, extra])),
        Play(seat, pile([*kept, extra])),
    ]
