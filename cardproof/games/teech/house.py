"""The rules of Teech that a house rule may replace."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import product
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
from cardproof.games.teech import generators
from cardproof.games.teech.conformance import ruled
from cardproof_spec.cards import Card, put
from cardproof_spec.teech import Rule, Rules, combinations, game
from cardproof_spec.teech.cards import FULL_HAND, LADDER, Pile, pile
from cardproof_spec.teech.combinations import Combination, Kind, covers, groups, readings, stands_for
from cardproof_spec.teech.consistency import check_state
from cardproof_spec.teech.game import next_dealer, win_hand
from cardproof_spec.teech.notation import read_cards
from cardproof_spec.teech.state import Move, Play, State, other

# The functions imported by name stay the usual ones here. Those reached through a module are the house's.

_OF_KINDS = (Rule.NO_COMBINATION, Rule.SET, Rule.MULTIPLE_SEQUENCE, Rule.TWO_READINGS)
REPLACEABLE = (
    Replaceable("stands_for", "card, other", _OF_KINDS),
    Replaceable("readings", "cards", (*_OF_KINDS, Rule.SEQUENCE)),
    Replaceable("covers", "play, table", (Rule.BEAT_SAME_SHAPE,)),
    Replaceable("hand_points", "left", (Rule.HAND_END,), waives=(Rule.HAND_END,)),
    Replaceable("next_dealer", "scores, winner", (Rule.NEXT_DEALER,), waives=(Rule.NEXT_DEALER,)),
)


def replacements(house: HouseRules) -> Iterator[Replacement]:
    rules = house.by_name
    if rule := rules.get("stands_for"):
        asked = cache(partial(rule, truth, stands_for))
        yield stands_for, lambda card, other: card == other or asked(card, other)
    if rule := rules.get("readings"):
        yield readings, lru_cache(1 << 16)(partial(_readings, rule))
    if rules.keys() & {"stands_for", "readings"}:
        yield groups, _groups
    if rule := rules.get("covers"):
        yield covers, partial(rule, truth, covers)
    if rule := rules.get("hand_points"):
        yield from ((win_hand, partial(_win_hand, rule)), (check_state, _check_state))
    if rule := rules.get("next_dealer"):
        yield next_dealer, partial(rule, whole_number(0, 1), next_dealer)


def _readings(rule: HouseRule, cards: Pile, rules: Rules) -> tuple[Combination, ...]:
    """One card is always a play, so a leader always has one."""
    if len(cards) < 2:
        return readings(cards, rules)

    def usual(others: Iterable[Card]) -> list[Combination]:
        return list(readings(pile(others), rules))

    return rule(partial(_as_plays, cards), usual, cards)


def _as_plays(cards: Pile, result: object) -> tuple[Combination, ...]:
    rows = rows_of(result, Combination, ("kind", "rank"), list(Kind))
    plays = tuple(dict.fromkeys(Combination(Kind(str(kind)), cards, cast(int, rank)) for kind, rank in rows))
    if len({play.kind for play in plays}) < len(plays):
        raise Misshapen("one rank for each kind, since a play could not say which it means")
    return plays


def _groups(hand: Pile) -> Iterator[Pile]:
    """Every part of the hand, where the spec skips those with a gap."""
    choices = [[(card,) * copies for copies in range(hand.count(card) + 1)] for card in LADDER]
    return (sum(parts, ()) for parts in product(*choices))


def _win_hand(rule: HouseRule, state: State, winner: int) -> State:
    """The spec adds the last of the points."""
    points = rule(whole_number(1, 20), lambda left: 1, state.hands[other(winner)])
    return win_hand(
        replace(state, scores=put(state.scores, winner, state.scores[winner] + points - 1)), winner
    )


def _check_state(state: State) -> None:
    """The winner may pass the target. Who would deal after that is of no account."""
    scores = tuple(min(score, state.rules.points_to_win) for score in state.scores)
    if scores != state.scores and () in state.hands:
        dealer = game.next_dealer(scores, state.hands.index(()))
        state = replace(state, scores=scores, dealer=dealer, turn=other(dealer))
    check_state(state)


def _late(rules: Rules, rng: Random) -> State:
    if rng.random() < 1 / 3:
        return ruled(rules, generators.rival_plays(rng)[0])
    return ruled(rules, generators.position(rng, rng.choice([3, 6, FULL_HAND])))


def _plays_of(state: State, seat: int, cards: Pile) -> list[Move]:
    return [Play(seat, cards, play.kind) for play in combinations.readings(cards, state.rules)]


HOUSING = Housing[Rules, State, Move](
    replaceable=REPLACEABLE, replacements=replacements, read_cards=read_cards, late=_late, plays_of=_plays_of
)
