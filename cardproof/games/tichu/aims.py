"""The cases that `verify` runs for Tichu."""

from dataclasses import replace

from hypothesis import strategies as st

from cardproof.games.parts import Aim
from cardproof.games.tichu.near_misses import near_misses
from cardproof.games.tichu.strategies import (
    SPECIALS,
    card_sets,
    deals,
    draw_blemish,
    draw_cards,
    draw_shape,
    draw_table,
    one_in,
    pick,
    positions,
    rule_sets,
)
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS, Cards, put
from cardproof_spec.tichu.cards import DECK, FULL_HAND, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.combinations import BOMBS, Combination, Kind, readings
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import Exchange, Grand, Move, Phase, Play, State, Tichu

__all__ = ["LAWS_SHARE", "NEW_GAMES", "OFFERS", "POSITIONS", "STARTS", "WALKS", "appeal", "near_misses"]


def _facing(rules: Rules, hand: Cards, table: Combination | None = None) -> State:
    spare = [frozenset([card]) for card in DECK if card not in hand.union(table.cards if table else ())]
    return State(rules, (hand, *spare[-3:]), table=table, played_by=3 if table else None)


@st.composite
def named_sets(draw: st.DrawFn) -> tuple[State, list[Move]]:
    """A set of cards, led with nothing said, as each kind, and with each rank for its Phoenix."""
    cards = draw(card_sets())
    play = Play(0, tuple(sorted(cards)))
    offers: list[Move] = [play, *(replace(play, kind=kind) for kind in Kind)]
    if PHOENIX in cards:
        offers += [replace(play, phoenix=rank) for rank in (1, 1.5, *RANKS, 15)]
    return _facing(draw(rule_sets), cards), offers


@st.composite
def rival_plays(draw: st.DrawFn) -> tuple[State, list[Move]]:
    rules = draw(rule_sets)
    table = draw_table(draw, rules)
    shape = pick(
        draw,
        [(table.kind, table.length)] * 2
        + [draw_shape(draw, kinds) for kinds in ((table.kind,), BOMBS)]
        + [draw_shape(draw)],
    )
    taken = frozenset(table.cards)
    cards = draw_cards(draw, shape, taken) or draw_blemish(draw, frozenset(), taken)
    plays = readings(tuple(sorted(cards)), rules, table)
    offers: list[Move] = [Play(0, play.cards, play.kind, play.phoenix) for play in plays]
    offers = offers or [Play(0, tuple(sorted(cards)))]
    specials = [card for card in SPECIALS if card not in taken | cards][: FULL_HAND - len(cards)]
    return _facing(rules, cards.union(specials), table), offers + [Play(0, (card,)) for card in specials]


@st.composite
def wishes_at_the_edge(draw: st.DrawFn) -> State:
    """The seat on turn holds the wished rank, within or just outside a shape that might cover the table."""
    rules = draw(rule_sets)
    table = None if draw(one_in(6)) else draw_table(draw, rules)
    taken = frozenset(table.cards if table else ())
    hand = draw_blemish(
        draw, draw_cards(draw, (table.kind, table.length) if table else draw_shape(draw), taken), taken
    )
    bomb = draw_cards(draw, draw_shape(draw, BOMBS), taken)
    hand |= bomb if draw(st.booleans()) and len(hand | bomb) <= FULL_HAND else frozenset()
    ranks = sorted({card.rank for card in hand}.intersection(RANKS))
    return replace(_facing(rules, hand, table), wish=pick(draw, ranks or RANKS))


@st.composite
def where_switches_bite(draw: st.DrawFn) -> State:
    """A hand with the very cards that one switch is about. That switch is mostly on."""
    rank, length, suit = (
        pick(draw, RANKS[:0:-1] + RANKS[-4:] * 2),
        pick(draw, (5, 5, 6, 7)),
        pick(draw, range(4)),
    )
    four = {card for card in SUITED if card.rank == rank}
    from_two = {SUITED[4 * step + pick(draw, range(4))] for step in range(length - 1)}
    low = pick(draw, range(2, 16 - length))
    flush = {card for card in SUITED if card.suit == suit and low <= card.rank < low + length}
    switch, cards, shape = pick(
        draw,
        [
            ("five_as_full_house", four | {PHOENIX}, (Kind.FULL_HOUSE, 5)),
            ("phoenix_as_one", from_two | {PHOENIX}, (Kind.STRAIGHT, length)),
            ("wish_on_single_only", from_two | {MAH_JONG}, (Kind.STRAIGHT, length)),
            ("flush_as_straight", flush, (Kind.STRAIGHT, length)),
            ("wish_binds_bombs", four | from_two, (Kind.SINGLE, 1)),
            ("wish_frees_bomb_lead", four | from_two, (Kind.SINGLE, 1)),
            ("bomb_on_empty_table", four | flush, (Kind.PAIR, 2)),
        ],
    )
    rules = replace(draw(rule_sets), **{switch: not draw(one_in(8))})
    lying = draw_cards(draw, shape, frozenset(cards)) if not draw(one_in(3)) else ()
    table = next(iter(readings(tuple(sorted(lying)), rules)), None)
    wish = (
        pick(draw, sorted({card.rank for card in cards}.intersection(RANKS))) if draw(st.booleans()) else None
    )
    turn = 1 if switch == "bomb_on_empty_table" else 0
    return replace(_facing(rules, frozenset(cards), table), wish=wish, turn=turn)


@st.composite
def last_plays(draw: st.DrawFn) -> State:
    """A lead of one last card. If it ends the round, the totals land on, or next to, 1000 and each other."""
    state = replace(draw(positions(most_cards=2)), wish=None)
    loose = state.beneath.union(state.table.cards if state.table else ())
    turn = next(seat for seat, hand in enumerate(state.hands) if hand)
    last, *others = draw(st.permutations(sorted(state.hands[turn])))
    hands = put(state.hands, turn, frozenset([last]))
    tricks = put(state.tricks, turn, state.tricks[turn].union(loose, others))
    state = replace(
        state, hands=hands, tricks=tricks, turn=turn, table=None, played_by=None, beneath=frozenset()
    )
    won = spec.apply(replace(state, scores=(0, 0)), Play(turn, (last,))).scores
    totals = [pick(draw, [1000, 995, 1005]) for _ in won]
    return replace(state, scores=(totals[0] - won[0], totals[1] - won[1]))


OFFERS = [
    Aim("card-sets", "agree on what a set of cards is", named_sets(), 300),
    Aim("covering", "agree on which play covers which", rival_plays(), 400),
]
POSITIONS = [
    Aim("move-lists", "list the same moves for each seat, and refuse near misses", positions(), 170),
    Aim("wishes", "agree on what a wish forces", wishes_at_the_edge(), 300),
    Aim("switches", "agree where each switch makes a difference", where_switches_bite(), 220),
]
WALKS = [
    Aim("endgames", "stay in step from mid-round to the score", positions(most_cards=7), 75),
    Aim("scoring", "agree on scores, and on when the game is won", last_plays(), 60),
    Aim("rounds", "stay in step from the deal to the score", deals(), 4),
]
STARTS = st.one_of(positions(most_cards=9), positions(most_cards=5), deals())
LAWS_SHARE = 5
NEW_GAMES = deals().map(lambda state: replace(state, scores=(0, 0)))


def appeal(state: State, move: Move) -> float:
    """Long plays are rare, so they are favoured. Calls are held back, or all would be made at once."""
    match move:
        case Play():
            return len(move.cards) ** 2 if move.seat == state.turn else 2
        case Grand():
            return 0.25 if move.called else 1
        case Tichu():
            return 0.03 if state.phase is Phase.EXCHANGE else 0.05
        case Exchange():
            return 1 / 2184
    return 2
