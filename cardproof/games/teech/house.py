"""The rules of Teech that a house rule may replace."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product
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
from cardproof_spec.cards import Card
from cardproof_spec.hooks import usual
from cardproof_spec.teech import Rule, Rules
from cardproof_spec.teech.cards import LADDER, Pile, pile
from cardproof_spec.teech.combinations import Combination, Kind, covers, groups, readings, stands_for
from cardproof_spec.teech.consistency import check_state
from cardproof_spec.teech.game import hand_points, next_dealer
from cardproof_spec.teech.state import State, other

_OF_KINDS = (Rule.NO_COMBINATION, Rule.SET, Rule.MULTIPLE_SEQUENCE, Rule.TWO_READINGS)
_HOOKS = (
    RuleHook("stands_for", "card, other", _OF_KINDS),
    RuleHook("readings", "cards", (*_OF_KINDS, Rule.SEQUENCE)),
    RuleHook("covers", "play, table", (Rule.BEAT_SAME_SHAPE,)),
    RuleHook("hand_points", "left", (Rule.HAND_END,), waives=(Rule.HAND_END,)),
    RuleHook("next_dealer", "scores, winner", (Rule.NEXT_DEALER,), waives=(Rule.NEXT_DEALER,)),
)


def _replacements(house: HouseRule) -> Iterator[Replacement]:
    functions = house.functions
    if rule := functions.get("stands_for"):
        ask = cache(overriding(stands_for, rule, as_bool))
        yield stands_for, lambda card, other, rules: card == other or ask(card, other, rules)
    if rule := functions.get("readings"):
        yield readings, partial(_readings, rule)
    if functions.keys() & {"stands_for", "readings"}:
        yield groups, _every_subset
    if rule := functions.get("covers"):
        yield covers, overriding(covers, rule, as_bool)
    if rule := functions.get("hand_points"):
        yield hand_points, overriding(hand_points, rule, whole_number(1, 20))
        yield check_state, _check_state
    if rule := functions.get("next_dealer"):
        yield next_dealer, overriding(next_dealer, rule, whole_number(0, 1))


def _readings(rule: UserFunction, cards: Pile, rules: Rules) -> tuple[Combination, ...]:
    """A single card is always a play, so that the leader always has a move."""
    if len(cards) < 2:
        return usual(readings)(cards, rules)

    def original(others: Iterable[Card]) -> list[Combination]:
        return list(usual(readings)(pile(others), rules))

    return rule(partial(_as_plays, cards), original, cards)


def _as_plays(cards: Pile, result: object) -> tuple[Combination, ...]:
    rows = rows_of(result, Combination, ("kind", "rank"), list(Kind))
    plays = tuple(dict.fromkeys(Combination(Kind(str(kind)), cards, cast(int, rank)) for kind, rank in rows))
    if len({play.kind for play in plays}) < len(plays):
        raise InvalidResult("one rank for each kind, since a play could not say which it means")
    return plays


def _every_subset(hand: Pile, rules: Rules) -> Iterator[Pile]:
    choices = [[(card,) * copies for copies in range(hand.count(card) + 1)] for card in LADDER]
    return (sum(parts, ()) for parts in product(*choices))


def _check_state(state: State) -> None:
    """The winner's score may exceed the target. The next dealer does not matter in that case."""
    scores = tuple(min(score, state.rules.points_to_win) for score in state.scores)
    if scores != state.scores and () in state.hands:
        dealer = next_dealer(scores, state.hands.index(()), state.rules)
        state = replace(state, scores=scores, dealer=dealer, turn=other(dealer))
    usual(check_state)(state)


RULE_HOOKS = RuleHooks(_HOOKS, _replacements)
