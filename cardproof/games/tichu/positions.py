"""Random positions biased towards rare rules. Conform's case ids depend on every draw made here."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cardproof.games.tichu.shapes import (
    LADDERS,
    SPECIALS,
    any_bomb,
    any_shape,
    any_table,
    blemished,
    cards_of,
    facing,
    neighbour,
    with_phoenix,
)
from cardproof_spec.cards import NO_CARDS, RANKS, Card, Cards
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, FULL_HAND, MAH_JONG, PHOENIX
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.state import SEATS, Call, State, after
from cardproof_spec.tichu.wish import grants


def answer(rules: Rules, rng: Random) -> State:
    """The hand has the table's shape at a nearby rank, often using the Phoenix."""
    shape = any_shape(rng, (Kind.SINGLE, Kind.STAIRS, Kind.FULL_HOUSE, Kind.STRAIGHT, *tuple(Kind)[1:]))
    ladder = LADDERS[shape]
    place = rng.choice([0, len(ladder) - 1, max(0, len(ladder) - 2), *rng.choices(range(len(ladder)), k=9)])
    table = any_table(rng, rules, shape, ladder[place])
    taken = frozenset(table.cards)
    stride = 12 if shape[0] is Kind.FULL_HOUSE else 1
    step = rng.choice([-1, 0, 1, 1, 1, 2, 3, 5]) * stride + rng.randrange(stride)
    ranks = ladder[min(max(place + step, 0), len(ladder) - 1)]
    hand = cards_of(rng, ranks, taken, shape[0] is Kind.STRAIGHT_BOMB)
    if PHOENIX not in taken and rng.random() < 0.55:
        hand = with_phoenix(rng, hand) if len(hand) == len(ranks) and rng.random() < 0.8 else hand | {PHOENIX}
    return _wished(rng, facing(rules, _padded(rng, hand, taken), table), ranks)


def _padded(rng: Random, hand: Cards, taken: Cards) -> Cards:
    hand = blemished(rng, hand, taken) if not hand or rng.random() < 0.2 else hand
    hand |= any_bomb(rng, taken) if rng.random() < 0.22 else NO_CARDS
    for _ in range(rng.choice([0, 1, 1, 2, 3]) or not hand):
        hand |= {neighbour(rng, hand, taken)}
    return frozenset(rng.sample(sorted(hand), min(len(hand), FULL_HAND)))


def _wished(rng: Random, state: State, ranks: Sequence[int]) -> State:
    """Usually wishes for a rank in hand. A wish is open only from the Mah Jong until it is granted."""
    hand, table = state.hands[0], state.table.cards if state.table else ()
    wish = rng.choice([*ranks, *(card.rank for card in sorted(hand)), rng.choice(RANKS)])
    granted = any(card.rank == wish for card in table) and MAH_JONG not in table
    stands = rng.random() < 0.65 and wish in RANKS and MAH_JONG not in hand and not granted
    return replace(state, wish=wish) if stands else state


def lead(rules: Rules, rng: Random) -> State:
    shape = any_shape(rng)
    ranks = rng.choice(LADDERS[shape])
    hand = cards_of(rng, ranks, one_suit=shape[0] is Kind.STRAIGHT_BOMB)
    hand = _padded(rng, rng.choice([hand, hand | {PHOENIX}, with_phoenix(rng, hand)]), NO_CARDS)
    if len(hand) > 9 and rng.random() < 0.9:  # the spec tries every subset of a leader's hand
        hand = frozenset(sorted(hand)[-9:])
    state = facing(rules, hand)
    return _wished(rng, state, ranks) if rng.random() < 0.6 else state


def off_turn(rules: Rules, rng: Random) -> State:
    """Seat 0 has a bomb, and is not on turn or has won the trick."""
    state = rng.choice([answer, answer, lead])(rules, rng)
    bomb = any_bomb(rng, frozenset(state.table.cards if state.table else ()))
    hand = frozenset(
        sorted(bomb | state.hands[0], key=lambda card: (card not in bomb, card))[: max(9, len(bomb))]
    )
    state = replace(facing(rules, hand, state.table), wish=state.wish)
    turn = rng.randrange(0 if state.table else 1, 4)
    owner = rng.choice([0, after(turn, -1)]) if turn else 0
    return replace(state, turn=turn, played_by=owner if state.table else None)


def full_hand(rules: Rules, rng: Random) -> State:
    """Consecutive pairs and the Phoenix have the most leads, which exposes fixed-size move buffers."""
    low = rng.randint(2, 8)
    dense = cards_of(rng, [*range(low, low + 6)] * 2 + [low + 6]) | {PHOENIX}
    return facing(rules, dense if rng.random() < 0.5 else frozenset(rng.sample(DECK, FULL_HAND)))


def endgame(rules: Rules, rng: Random) -> State:
    """A few cards in each hand, the special ones mostly among them, and the rest in tricks."""
    shape = any_shape(rng, (Kind.SINGLE, Kind.SINGLE, Kind.PAIR))
    table = any_table(rng, rules, shape, rng.choice(LADDERS[shape])) if rng.random() < 0.5 else None
    taken = frozenset(table.cards if table else ())
    first = rng.choice(SEATS)
    out = (first, after(first, rng.choice([1, 3])))[: rng.choice([0, 0, 1, 1, 2])]
    hands = [NO_CARDS] * 4
    for seat in rng.sample([seat for seat in SEATS if seat not in out], 4 - len(out)):
        free = [card for card in (*DECK, *SPECIALS * 7) if card not in taken]
        hands[seat] = frozenset(rng.choices(free, k=rng.randint(1, 3)))
        hands[seat] |= set(sorted(any_bomb(rng, taken))[:6]) if rng.random() < 0.25 else NO_CARDS
        taken |= hands[seat]
    piles: list[set[Card]] = [set() for _ in SEATS]
    for card in DECK:
        rng.choice(piles).update({card} - taken)
    turn = rng.choice([seat for seat in SEATS if hands[seat]])
    held = [card.rank for hand in hands for card in sorted(hand)]
    wish = rng.choice(held) if MAH_JONG.rank not in held and rng.random() < 0.5 else None
    granted = table and wish and grants(table, wish)
    calls = rng.choices([Call.NONE, Call.TICHU, Call.GRAND], [6, 2, 1], k=4) if rng.random() < 0.5 else None
    return State(
        rules,
        tuple(hands),
        calls=tuple(calls or [Call.NONE] * 4),
        turn=turn,
        table=table,
        played_by=after(turn, rng.choice([3, 3, 2, 1])) if table else None,
        wish=wish if wish in RANKS and not granted else None,
        tricks=tuple(map(frozenset, piles)),
        out=out,
    )


def deal_with_bombs(rng: Random) -> tuple[Card, ...]:
    """Each hand has a bomb half of the time."""
    taken, shares = NO_CARDS, []
    for _ in SEATS:
        shares.append(bomb := sorted(any_bomb(rng, taken))[:8] if rng.random() < 0.5 else [])
        taken |= set(bomb)
    rest = iter(rng.sample([card for card in DECK if card not in taken], len(DECK) - len(taken)))
    hands = [share + [next(rest) for _ in range(FULL_HAND - len(share))] for share in shares]
    return tuple(card for hand in hands for card in rng.sample(hand, FULL_HAND))
