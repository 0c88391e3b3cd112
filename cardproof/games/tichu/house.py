"""The rules of Tichu that a house rule may replace."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from random import Random
from typing import cast

from cardproof.core.rule_hooks import (
    HouseRule,
    HouseRules,
    Housing,
    Misshapen,
    Replaceable,
    Replacement,
    rows_of,
    truth,
    whole_number,
)
from cardproof.games.tichu import positions
from cardproof.games.tichu.conformance.rounds import ruled_endgame
from cardproof.games.tichu.house_plays import (
    held_in_any_shape,
    held_in_usual_shapes,
    likely_bombs,
    playable_among,
)
from cardproof.games.tichu.shapes import with_phoenix as phoenix_for_one
from cardproof_spec.cards import RANKS, Card, Cards, put
from cardproof_spec.errors import BadInput
from cardproof_spec.spellings import Typed
from cardproof_spec.tichu import Rule, Rules, combinations
from cardproof_spec.tichu.cards import PHOENIX, points
from cardproof_spec.tichu.combinations import (
    BOMBS,
    Combination,
    Kind,
    bombs,
    completions,
    covers,
    phoenix_may_be,
    playable,
    readings,
    with_phoenix,
)
from cardproof_spec.tichu.notation import read_cards
from cardproof_spec.tichu.scoring import STAKES
from cardproof_spec.tichu.state import Move, Phase, Play, State, is_on_turn
from cardproof_spec.tichu.suits import give_suits, in_straight_bomb, pick_from
from cardproof_spec.tichu.trick import legal_plays, may_bomb

# The functions imported by name stay the usual ones here. Those reached through a module are the house's.

_OF_BOMBS = (Rule.FOUR_BOMB, Rule.STRAIGHT_BOMB, Rule.PHOENIX_NO_BOMB)
_OF_KINDS = (Rule.PAIR, Rule.TRIPLE, Rule.STAIRS, Rule.FULL_HOUSE, Rule.STRAIGHT, *_OF_BOMBS)
_KINDS = [kind for kind in Kind if kind not in (Kind.DOG, Kind.SINGLE)]
REPLACEABLE = (
    Replaceable("phoenix_may_join", "play", (Rule.PHOENIX_WILD, *_OF_BOMBS)),
    Replaceable(
        "readings", "cards", (Rule.NO_COMBINATION, Rule.PHOENIX_WILD, Rule.SPECIAL_ALONE, *_OF_KINDS)
    ),
    Replaceable("is_bomb", "play", (Rule.BEAT_BOMB, Rule.BOMB_ANY_TIME, *_OF_BOMBS)),
    Replaceable(
        "covers", "play, table", (Rule.BEAT_SAME_SHAPE, Rule.BEAT_BOMB, Rule.PHOENIX_SINGLE, Rule.DOG_LEAD)
    ),
    Replaceable("points", "card", (Rule.SCORE_CARDS,), waives=(Rule.SCORE_CARDS,)),
    Replaceable("stake", "call", (Rule.SCORE_CALLS,)),
)


def replacements(house: HouseRules) -> Iterator[Replacement]:
    rules = house.by_name
    if rule := rules.get("phoenix_may_join"):
        yield with_phoenix, partial(_with_phoenix, rule)
    if rule := rules.get("readings"):
        yield readings, partial(_readings, rule)
    if rule := rules.get("is_bomb"):
        is_bomb = lru_cache(1 << 14)(partial(rule, truth, lambda play: play.kind in BOMBS))
        yield vars(Combination)["is_bomb"], property(is_bomb)
    if rule := rules.get("covers"):
        yield covers, partial(rule, truth, covers)
    if rule := rules.get("points"):
        worth = cache(partial(rule, whole_number(-1000, 1000), lambda card: points([card])))
        yield points, lambda cards: sum(map(worth, cards))
    if rule := rules.get("stake"):
        yield STAKES, {call: rule(whole_number(1, 10_000), STAKES.__getitem__, call) for call in STAKES}
    if rules.keys() - {"points", "stake"}:
        search = partial(playable_among, held_in_any_shape if "readings" in rules else held_in_usual_shapes)
        yield from ((playable, search), (legal_plays, partial(_legal_plays, search)), (bombs, likely_bombs))
    if rules.keys() & {"phoenix_may_join", "readings"}:
        yield from ((in_straight_bomb, _in_straight_bomb), (pick_from, _pick_from))
    if house.reads_suits:
        yield from ((give_suits, _given_suits), (pick_from, _pick_suited))


def _with_phoenix(rule: HouseRule, cards: tuple[Card, ...], rules: Rules) -> list[Combination]:
    """All that the cards would be with another card for the Phoenix is put to the rule, bombs too."""
    real = [card for card in cards if card != PHOENIX]
    if not (completed := completions(tuple([card.rank for card in real]))):
        return []

    def usual(play: Combination) -> bool:
        ranks = tuple(card.rank for card in play.cards if card != PHOENIX)
        return phoenix_may_be(int(play.phoenix or 0), play.kind, ranks, rules)

    plays = [Combination(kind, cards, rank, missing) for missing, kind, rank in completed]
    if len({card.suit for card in real}) == 1:
        straights = [play for play in plays if play.kind is Kind.STRAIGHT and play.phoenix in RANKS]
        plays = [replace(play, kind=Kind.STRAIGHT_BOMB) for play in straights] + plays
    return [play for play in plays if rule(truth, usual, play)]


def _readings(
    rule: HouseRule, cards: tuple[Card, ...], rules: Rules, table: Combination | None = None
) -> list[Combination]:
    """One card is always a play, so a leader always has one."""
    if len(cards) < 2:
        return readings(cards, rules, table)

    def usual(others: Iterable[Card]) -> list[Combination]:
        return readings(tuple(sorted(others)), rules)

    return rule(partial(_as_plays, cards), usual, cards)


def _as_plays(cards: tuple[Card, ...], result: object) -> list[Combination]:
    if type(result) is list and not result:  # by far the commonest
        return []
    plays: dict[object, Combination] = {}
    for kind, rank, phoenix in rows_of(result, Combination, ("kind", "rank", "phoenix"), _KINDS):
        if PHOENIX not in cards:
            phoenix = None
        elif type(phoenix) is not int or not 1 <= phoenix <= 15:
            raise Misshapen("(kind, rank, phoenix) for cards with the Phoenix, which stands for 1 to 15")
        play = Combination(Kind(str(kind)), cards, cast(float, rank), phoenix)
        if plays.setdefault((play.kind, phoenix), play) != play:
            raise Misshapen("one rank for each kind, since a play could not say which it means")
    return list(plays.values())


def _legal_plays(
    search: Callable[[Cards, Combination | None, Rules], Iterable[Combination]], state: State, seat: int
) -> list[Combination]:
    """Out of turn the spec looks for bombs under the standard switches, on which they now may depend."""
    if state.phase is not Phase.PLAY or is_on_turn(state, seat) or not may_bomb(state, seat):
        return legal_plays(state, seat)
    return [play for play in search(state.hands[seat], state.table, state.rules) if play.is_bomb]


def _in_straight_bomb(card: Card, cards: Collection[Card]) -> bool:
    gaps = [Card(rank, card.suit, "") for rank in RANKS] if PHOENIX in cards else [card]
    return any(in_straight_bomb(card, [*cards, gap]) for gap in gaps)


def _pick_from(hand: Cards, typed: Sequence[Typed], one_suit: bool = False) -> tuple[Card, ...]:
    """The Phoenix does not make the suits mixed."""
    real = [card for card in typed if card != PHOENIX]
    return tuple(sorted([*pick_from(hand, real, one_suit), *[PHOENIX] * (len(typed) - len(real))]))


def _require_suits(typed: Iterable[Typed]) -> None:
    if any(isinstance(card, int) for card in typed):
        raise BadInput("this house rule looks at suits, or may, so give each card its suit (j s p t)")


def _given_suits(groups: Sequence[Sequence[Typed]], taken: Collection[Card] = ()) -> list[tuple[Card, ...]]:
    _require_suits(card for group in groups for card in group)
    return give_suits(groups, taken)


def _pick_suited(hand: Cards, typed: Sequence[Typed], one_suit: bool = False) -> tuple[Card, ...]:
    _require_suits(typed)
    return pick_from(hand, typed, one_suit)


def _late(rules: Rules, rng: Random) -> State:
    """Some have the Phoenix for one of seat 0's cards, since the usual bombs never come with it."""
    makers: list[Callable[[Rules, Random], State]] = [positions.answer, positions.off_turn, ruled_endgame]
    make = rng.choice([*makers, *makers, positions.lead])
    state = make(rules, rng)
    if make is positions.off_turn and PHOENIX not in (state.table.cards if state.table else ()):
        hand = rng.choice([state.hands[0], phoenix_for_one(rng, state.hands[0])])
        return replace(state, hands=put(state.hands, 0, hand))
    return state


def _plays_of(state: State, seat: int, cards: tuple[Card, ...]) -> list[Move]:
    found = combinations.readings(cards, state.rules, state.table)
    return [Play(seat, cards, play.kind, play.phoenix) for play in found]


HOUSING = Housing[Rules, State, Move](
    replaceable=REPLACEABLE, replacements=replacements, read_cards=read_cards, late=_late, plays_of=_plays_of
)
