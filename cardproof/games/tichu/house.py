"""The rules of Tichu that a house rule may replace."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import cast

from cardproof.core.rule_hooks import (
    HouseRule,
    InvalidResult,
    Replacement,
    RuleHook,
    RuleHooks,
    UserFunction,
    as_bool,
    overriding,
    rows_of,
    whole_number,
)
from cardproof.games.tichu.house_plays import (
    held_in_any_shape,
    held_in_usual_shapes,
    house_play,
    is_bomb,
    playable_among,
)
from cardproof_spec.cards import RANKS, Card, Cards
from cardproof_spec.errors import BadInput
from cardproof_spec.hooks import usual
from cardproof_spec.spellings import Typed
from cardproof_spec.tichu import Rule, Rules
from cardproof_spec.tichu.cards import PHOENIX, points
from cardproof_spec.tichu.combinations import (
    BOMBS,
    Combination,
    Kind,
    completions,
    covers,
    phoenix_may_be,
    playable,
    playable_bombs,
    readings,
    with_phoenix,
)
from cardproof_spec.tichu.scoring import STAKES, stake
from cardproof_spec.tichu.suits import give_suits, in_straight_bomb, pick_from

_OF_BOMBS = (Rule.FOUR_BOMB, Rule.STRAIGHT_BOMB, Rule.PHOENIX_NO_BOMB)
_OF_KINDS = (Rule.PAIR, Rule.TRIPLE, Rule.STAIRS, Rule.FULL_HOUSE, Rule.STRAIGHT, *_OF_BOMBS)
_KINDS = [kind for kind in Kind if kind not in (Kind.DOG, Kind.SINGLE)]
_HOOKS = (
    RuleHook("phoenix_may_join", "play", (Rule.PHOENIX_WILD, *_OF_BOMBS)),
    RuleHook("readings", "cards", (Rule.NO_COMBINATION, Rule.PHOENIX_WILD, Rule.SPECIAL_ALONE, *_OF_KINDS)),
    RuleHook("is_bomb", "play", (Rule.BEAT_BOMB, Rule.BOMB_ANY_TIME, *_OF_BOMBS)),
    RuleHook(
        "covers", "play, table", (Rule.BEAT_SAME_SHAPE, Rule.BEAT_BOMB, Rule.PHOENIX_SINGLE, Rule.DOG_LEAD)
    ),
    RuleHook("points", "card", (Rule.SCORE_CARDS,), waives=(Rule.SCORE_CARDS,)),
    RuleHook("stake", "call", (Rule.SCORE_CALLS,)),
)


def _replacements(house: HouseRule) -> Iterator[Replacement]:
    functions = house.functions
    if rule := functions.get("phoenix_may_join"):
        yield with_phoenix, partial(_with_phoenix, rule)
    if rule := functions.get("is_bomb"):
        ask = lru_cache(1 << 14)(partial(rule, as_bool, lambda play: play.kind in BOMBS))
        yield from ((is_bomb, lambda play, rules: ask(play)), (readings, _usual_readings))
    if rule := functions.get("readings"):
        yield readings, partial(_readings, rule)
    if rule := functions.get("covers"):
        yield covers, overriding(covers, rule, as_bool)
    if rule := functions.get("points"):
        worth = cache(partial(rule, whole_number(-1000, 1000), lambda card: points([card], Rules())))
        yield points, lambda cards, rules: sum(map(worth, cards))
    if rule := functions.get("stake"):
        stakes = {call: rule(whole_number(1, 10_000), STAKES.__getitem__, call) for call in STAKES}
        yield stake, lambda call, rules: stakes.get(call, 0)
    if functions.keys() - {"points", "stake"}:
        held = held_in_any_shape if "readings" in functions else held_in_usual_shapes
        yield from ((playable, partial(playable_among, held)), (playable_bombs, _playable_bombs))
    if functions.keys() & {"phoenix_may_join", "readings"}:
        yield from ((in_straight_bomb, _in_straight_bomb), (pick_from, _pick_from))
    if house.reads_suits:
        yield from ((give_suits, _given_suits), (pick_from, _pick_suited))


def _with_phoenix(rule: UserFunction, cards: tuple[Card, ...], rules: Rules) -> list[Combination]:
    """Asks the rule about every combination that the Phoenix could complete, including bombs."""
    real = [card for card in cards if card != PHOENIX]
    if not (completed := completions(tuple([card.rank for card in real]))):
        return []

    def original(play: Combination) -> bool:
        ranks = tuple(card.rank for card in play.cards if card != PHOENIX)
        return phoenix_may_be(int(play.phoenix or 0), play.kind, ranks, rules)

    plays = [house_play(Combination(kind, cards, rank, missing), rules) for missing, kind, rank in completed]
    if len({card.suit for card in real}) == 1:
        straights = [play for play in plays if play.kind is Kind.STRAIGHT and play.phoenix in RANKS]
        plays = [replace(play, kind=Kind.STRAIGHT_BOMB) for play in straights] + plays
    return [play for play in plays if rule(as_bool, original, play)]


_spec_readings = usual(readings)


def _usual_readings(
    cards: tuple[Card, ...], rules: Rules, table: Combination | None = None
) -> list[Combination]:
    plays = _spec_readings(cards, rules, table)
    return plays and [house_play(play, rules) for play in plays]


def _readings(
    rule: UserFunction, cards: tuple[Card, ...], rules: Rules, table: Combination | None = None
) -> list[Combination]:
    """A single card is always a play, so that the leader always has a move."""
    if len(cards) < 2:
        return _usual_readings(cards, rules, table)

    def original(others: Iterable[Card]) -> list[Combination]:
        return _usual_readings(tuple(sorted(others)), rules)

    return rule(partial(_as_plays, cards, rules), original, cards)


def _as_plays(cards: tuple[Card, ...], rules: Rules, result: object) -> list[Combination]:
    if type(result) is list and not result:  # by far the most common result
        return []
    plays: dict[object, Combination] = {}
    for kind, rank, phoenix in rows_of(result, Combination, ("kind", "rank", "phoenix"), _KINDS):
        if PHOENIX not in cards:
            phoenix = None
        elif type(phoenix) is not int or not 1 <= phoenix <= 15:
            raise InvalidResult("(kind, rank, phoenix) for cards with the Phoenix, which stands for 1 to 15")
        play = Combination(Kind(str(kind)), cards, cast(float, rank), phoenix)
        if plays.setdefault((play.kind, phoenix), play) != play:
            raise InvalidResult("one rank for each kind, since a play could not say which it means")
    return [house_play(play, rules) for play in plays.values()]


def _playable_bombs(hand: Cards, table: Combination | None, rules: Rules) -> list[Combination]:
    return [play for play in playable(hand, table, rules) if play.is_bomb]


def _in_straight_bomb(card: Card, cards: Collection[Card], rules: Rules) -> bool:
    """The Phoenix may fill a gap."""
    gaps = [Card(rank, card.suit, "") for rank in RANKS] if PHOENIX in cards else [card]
    return any(usual(in_straight_bomb)(card, [*cards, gap], rules) for gap in gaps)


def _pick_from(hand: Cards, typed: Sequence[Typed], rules: Rules, one_suit: bool = False) -> tuple[Card, ...]:
    """The Phoenix does not count as a second suit."""
    real = [card for card in typed if card != PHOENIX]
    picked = usual(pick_from)(hand, real, rules, one_suit)
    return tuple(sorted([*picked, *[PHOENIX] * (len(typed) - len(real))]))


def _require_suits(typed: Iterable[Typed]) -> None:
    if any(isinstance(card, int) for card in typed):
        raise BadInput("this house rule looks at suits, or may, so give each card its suit (j s p t)")


def _given_suits(
    groups: Sequence[Sequence[Typed]], rules: Rules, taken: Collection[Card] = ()
) -> list[tuple[Card, ...]]:
    _require_suits(card for group in groups for card in group)
    return usual(give_suits)(groups, rules, taken)


def _pick_suited(
    hand: Cards, typed: Sequence[Typed], rules: Rules, one_suit: bool = False
) -> tuple[Card, ...]:
    _require_suits(typed)
    return usual(pick_from)(hand, typed, rules, one_suit)


RULE_HOOKS = RuleHooks(_HOOKS, _replacements)
