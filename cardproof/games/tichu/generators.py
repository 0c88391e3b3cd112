"""The cases that `verify` runs for Tichu: the positions that `conform` draws, under any mix of switches."""

from collections.abc import Sequence
from dataclasses import fields, replace
from functools import partial
from random import Random

from cardproof.core.parts import ClimbingCases, Rival, Scenario
from cardproof.core.shrinkable import most_of, usually_all
from cardproof.games.tichu import positions
from cardproof.games.tichu.near_misses import near_misses as near_misses
from cardproof.games.tichu.shapes import (
    LADDERS,
    SPECIALS,
    any_bomb,
    any_shape,
    any_table,
    cards_of,
    facing,
    near_shape,
    with_phoenix,
)
from cardproof_spec import tichu as spec
from cardproof_spec.cards import NO_CARDS, RANKS, Card, put
from cardproof_spec.switches import with_switches
from cardproof_spec.tichu.cards import DECK, DRAGON, FULL_HAND, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.combinations import BOMBS, Combination, Kind, alone, readings
from cardproof_spec.tichu.rules import HOUSE_RULES, Rules
from cardproof_spec.tichu.state import SEATS, Call, Exchange, Grand, Move, Phase, Play, State, Tichu, after

_SWITCHES = [field.name for field in fields(Rules)]
_NUMBERS = {"double_win": (0, 50, 100, 149, 155, 300, 1000), "target": (1, 300, 501, 2000, 100_000)}


def any_rules(rng: Random) -> Rules:
    """The standard rules, one switch, or any mix."""
    count = rng.choice([0, 1, len(_SWITCHES) // 2])
    return _with(rng.sample(_SWITCHES, count if count < 2 else rng.randint(2, 2 * count)), rng)


def _with(switches: Sequence[str], rng: Random) -> Rules:
    on = [name for name in switches if name != "no_grand" or "chaos" not in switches]
    return with_switches(Rules(), [f"{n}={rng.choice(_NUMBERS[n])}" if n in _NUMBERS else n for n in on])


def _house_rules(rng: Random) -> Rules:
    """Rules with most house rules switched on."""
    return _with([name for name in _SWITCHES if rng.random() < (0.6 if name in HOUSE_RULES else 0.1)], rng)


def _scores(rng: Random) -> tuple[int, int]:
    lowest, highest = rng.choice([(0, 0), (160, 199), (-60, 199)])
    return 5 * rng.randint(lowest, highest), 5 * rng.randint(lowest, highest)


def _shrinkable(state: State, rng: Random) -> State:
    hands = tuple(frozenset(most_of(hand, rng)) for hand in state.hands)
    tricks = tuple(won and frozenset(usually_all(won, rng)) for won in state.tricks)
    return replace(state, hands=hands, tricks=tricks)


def named_sets(rng: Random) -> tuple[State, Sequence[Move]]:
    """A set of cards, led with no kind stated, as each kind, and with each rank for its Phoenix."""
    chance = rng.random()
    if chance < 0.1:
        cards = frozenset(rng.sample(DECK, rng.randint(1, FULL_HAND)))
    elif chance < 0.2:
        cards = frozenset(rng.sample(SPECIALS, rng.randint(1, 2)))
    else:
        cards = near_shape(rng, blemish=chance < 0.6)
    play = Play(0, tuple(sorted(cards))[:FULL_HAND])
    offers = [play, *(replace(play, kind=kind) for kind in Kind)]
    if PHOENIX in cards:
        offers += [replace(play, phoenix=rank) for rank in (1, 1.5, *RANKS, 15)]
    return facing(any_rules(rng), frozenset(play.cards)), offers


def rival_plays(rng: Random) -> tuple[State, Sequence[Move]]:
    """Plays against a table: a similar shape, another shape or a bomb, and each special card."""
    rules, shape = any_rules(rng), any_shape(rng, (Kind.SINGLE, *tuple(Kind)[1:]))
    ladder = LADDERS[shape]
    table = any_table(rng, rules, shape, ladder[-1] if rng.random() < 1 / 6 else rng.choice(ladder))
    taken = frozenset(table.cards)
    rival = any_bomb(rng) if rng.random() < 1 / 4 else near_shape(rng, rng.choice([shape, shape, None]))
    cards = tuple(sorted(rival - taken)) or (min(frozenset(DECK) - taken),)
    offers = [Play(0, play.cards, play.kind, play.phoenix) for play in readings(cards, rules, table)]
    specials = [card for card in SPECIALS if card not in taken.union(cards)][: FULL_HAND - len(cards)]
    singles = [Play(0, (card,)) for card in specials]
    return facing(rules, frozenset([*cards, *specials]), table), [*(offers or [Play(0, cards)]), *singles]


def rivals(rng: Random, count: int, spread: int) -> list[Rival[State, Move]]:
    """The lone Phoenix is left out, since its rank depends on the table. So is the Dog, which has none."""
    rules, usual = any_rules(rng), any_shape(rng, tuple(Kind)[1:])
    lowest, taken, found = rng.choice(LADDERS[usual])[0], NO_CARDS, []
    for _ in range(count):
        shape = any_shape(rng, (*BOMBS, *tuple(Kind)[1:])) if spread and rng.random() < 0.3 else usual
        near = [ranks for ranks in LADDERS[shape] if 0 <= ranks[0] - lowest <= spread] or LADDERS[shape]
        cards = cards_of(rng, ranks := rng.choice(near), taken, shape[0] is Kind.STRAIGHT_BOMB)
        if len(ranks) > 1 and PHOENIX not in taken and (len(cards) < len(ranks) or rng.random() < 0.2):
            cards = cards | {PHOENIX} if len(cards) < len(ranks) else with_phoenix(rng, cards)
        plays = readings(tuple(sorted(cards)), rules) if cards - {PHOENIX} else []
        play = rng.choice(plays) if plays else alone(min(set(SUITED) - taken))
        move = Play(0, play.cards, play.kind, play.phoenix)
        found.append(Rival[State, Move](play.kind, play.cards, play.rank, move, partial(_under, rules, play)))
        taken |= set(play.cards)
    return found


def _under(rules: Rules, table: Combination, hand: Sequence[Card]) -> State:
    return facing(rules, frozenset(hand), table)


def any_position(rng: Random) -> State:
    """A hand that only just can or cannot answer, at any seat."""
    make = rng.choice([positions.answer, positions.answer, positions.lead, positions.off_turn])
    state, steps = _shrinkable(make(any_rules(rng), rng), rng), rng.choice(SEATS)
    return replace(
        state,
        hands=tuple(state.hands[after(seat, -steps)] for seat in SEATS),
        turn=after(state.turn, steps),
        played_by=None if state.played_by is None else after(state.played_by, steps),
    )


def wish_at_the_edge(rng: Random) -> State:
    """The seat on turn holds the wished rank, within or just outside a shape that might cover the table."""
    state = rng.choice([positions.answer] * 5 + [positions.lead])(any_rules(rng), rng)
    wish = rng.choice(sorted({card.rank for card in state.hands[0]}.intersection(RANKS)) or RANKS)
    return _shrinkable(replace(state, wish=wish), rng)


def where_a_switch_matters(rng: Random) -> State:
    """A hand with exactly the cards that one switch affects. That switch is usually on."""
    length = rng.choice([5, 5, 6, 7])
    four = cards_of(rng, [rng.choice(RANKS[1:] + RANKS[-4:] * 2)] * 4)
    from_two = cards_of(rng, range(2, length + 1))
    flush = cards_of(rng, rng.choice(LADDERS[Kind.STRAIGHT_BOMB, length]), one_suit=True)
    switch, cards, shape = rng.choice(
        [
            ("five_as_full_house", four | {PHOENIX}, (Kind.FULL_HOUSE, 5)),
            ("phoenix_as_one", from_two | {PHOENIX}, (Kind.STRAIGHT, length)),
            ("wish_on_single_only", from_two | {MAH_JONG}, (Kind.STRAIGHT, length)),
            ("flush_as_straight", flush, (Kind.STRAIGHT, length)),
            ("wish_binds_bombs", four | from_two, (Kind.SINGLE, 1)),
            ("wish_frees_bomb_lead", four | from_two, (Kind.SINGLE, 1)),
            ("bomb_on_empty_table", four | flush, (Kind.PAIR, 2)),
        ]
    )
    rules = replace(any_rules(rng), **{switch: rng.random() < 7 / 8})
    lying = cards_of(rng, rng.choice(LADDERS[shape]), cards) if rng.random() < 2 / 3 else frozenset()
    table = next(iter(readings(tuple(sorted(lying)), rules)), None)
    wish = rng.choice([None, rng.choice(sorted({card.rank for card in cards}.intersection(RANKS)))])
    state = replace(facing(rules, cards, table), wish=wish, turn=int(switch == "bomb_on_empty_table"))
    return _shrinkable(state, rng)


def endgame(rng: Random) -> State:
    return _shrinkable(replace(positions.endgame(any_rules(rng), rng), scores=_scores(rng)), rng)


def last_play(rng: Random) -> State:
    """A lead of one last card. If it ends the round, both totals land on the target or next to it."""
    state = replace(endgame(rng), wish=None)
    turn, loose = state.turn, state.table.cards if state.table else ()
    last, *others = rng.sample(sorted(state.hands[turn]), len(state.hands[turn]))
    hands = put(state.hands, turn, frozenset([last]))
    tricks = put(state.tricks, turn, state.tricks[turn].union(loose, others))
    state = replace(state, hands=hands, tricks=tricks, table=None, played_by=None)
    won = spec.apply(replace(state, scores=(0, 0)), Play(turn, (last,))).scores
    totals = [state.rules.target + rng.choice([0, -5, 5]) for _ in won]
    return replace(state, scores=(totals[0] - won[0], totals[1] - won[1]))


def new_game(rng: Random) -> State:
    return spec.start(positions.deal_with_bombs(rng), any_rules(rng))


def new_round(rng: Random) -> State:
    return replace(new_game(rng), scores=_scores(rng))


def opening(rng: Random) -> State:
    """Partway through the Grand Tichu calls or the exchange, which occur only once per round."""
    state = new_round(rng)
    for seat in [*rng.sample(SEATS, 4), *rng.sample(SEATS, 4)][: rng.choice([1, 2, 2, 3, 3, 3, 5, 7])]:
        if not (moves := spec.legal_moves(state, seat)):
            break
        [move] = rng.choices(moves, [weight(state, move) for move in moves])
        state = spec.apply(state, move)
    return state


def house_rule_calls(rng: Random) -> State:
    """Under house rules, some have called: on eight cards, or with a seat out and the others' hands full."""
    rules, deal = _house_rules(rng), rng.sample(DECK, len(DECK))
    state = replace(spec.start(deal, Rules()), rules=rules)
    if rng.random() < 0.5:
        calls = rng.choices([Call.UNDECIDED, Call.NONE, Call.GRAND], k=4)
        return replace(state, calls=put(tuple(calls), rng.choice(SEATS), Call.UNDECIDED))
    hands = [seen | rest for seen, rest in zip(state.hands, state.undealt, strict=True)]
    out = (3,) * rng.randrange(2)
    table = readings((max(hands[3] - set(SPECIALS)),), rules)[0]  # a lead from 14 cards is slow on the spec
    hands[3] = frozenset() if out else hands[3].difference(table.cards)
    calls = rng.choices([Call.NONE, Call.TICHU, Call.GRAND], [3, 1, 1], k=4)
    tricks = put((NO_CARDS,) * 4, 3, frozenset(DECK).difference(table.cards, *hands))
    return State(rules, tuple(hands), calls=tuple(calls), table=table, played_by=3, tricks=tricks, out=out)


def house_rule_ending(rng: Random) -> State:
    """Under house rules, seat 0 leads its last card, often the Dragon: for a double win, or as third out."""
    rules, out = _house_rules(rng), rng.choice([(2,), (1, 2), (2, 3)])
    cards = rng.sample(SUITED, 4)
    cards[0] = rng.choice([cards[0], DRAGON])
    hands = tuple(frozenset([card] * (seat not in out)) for seat, card in enumerate(cards))
    tricks = put((NO_CARDS,) * 4, out[0], frozenset(usually_all(frozenset(DECK).difference(*hands), rng)))
    near = [rules.target - points for points in (rules.double_win, rules.double_win + 1, 100, 5)]
    return State(rules, hands, scores=(rng.choice(near), rng.choice([0, *near])), tricks=tricks, out=out)


def any_start(rng: Random) -> State:
    return rng.choice([endgame, endgame, new_round])(rng)


CLIMBING = ClimbingCases(
    Scenario("card-sets", "agree on what a set of cards is", named_sets, 300),
    Scenario("covering", "agree on which play covers which", rival_plays, 400),
    rivals,
)
POSITIONS = [
    Scenario("openings", "agree on the calls and the exchange", opening, 30),
    Scenario("move-lists", "list the same moves for each seat, and refuse near misses", any_position, 170),
    Scenario("wishes", "agree on what a wish forces", wish_at_the_edge, 300),
    Scenario("switches", "agree where each switch makes a difference", where_a_switch_matters, 220),
    Scenario("house-calls", "agree on who may call under house rules", house_rule_calls, 30),
]
PLAYOUTS = [
    Scenario("endgames", "stay in step from mid-round to the score", endgame, 75, 30),
    Scenario("scoring", "agree on scores, and on when the game is won", last_play, 60, 12),
    Scenario("house-endings", "agree on how a round ends under house rules", house_rule_ending, 30, 4),
    Scenario("rounds", "stay in step from the deal to the score", new_round, 4, 200),
]
LAWS_SHARE = 5


def weight(state: State, move: Move) -> float:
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
