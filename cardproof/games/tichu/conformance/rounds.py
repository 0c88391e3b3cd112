"""Cases from scripted rounds that start at a deal or an endgame, and from positions within them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from cardproof.games.tichu.conformance.scripts import PlayStyle, choice, script
from cardproof.games.tichu.positions import deal_with_bombs, endgame
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.corpus import Family, repeatedly
from cardproof.tools.conform.protocol import Level
from cardproof_spec import tichu as spec
from cardproof_spec.cards import put
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.scoring import STAKES
from cardproof_spec.tichu.state import (
    SEATS,
    Call,
    Move,
    Phase,
    State,
    partner,
)


def families(rules: spec.Rules, level: Level) -> Sequence[Family[State, Move]]:
    if level == "score":
        return [Family("last plays", 600, repeatedly(partial(_last_play, rules)))]
    return [
        Family("deals", 160, repeatedly(partial(_from_deal, rules))),
        Family("endgames", 700, repeatedly(partial(_from_endgame, rules))),
    ]


def moments(rules: spec.Rules, level: Level) -> Sequence[Family[State, Move]]:
    """Move lists in every phase of a round, including calls, exchanges and takes."""
    return [Family("list moments", 300, repeatedly(partial(_moments, rules)))] if level == "list" else []


def _moments(rules: spec.Rules, rng: Random) -> Iterator[Case[State, Move]]:
    [case] = _from_deal(rules, rng) if rng.random() < 0.15 else _from_endgame(rules, rng)
    state, by_sort = case.start, {}
    for move in (move for move in case.moves if is_legal(state, move)):
        by_sort[state.phase, type(move), rng.random() < 0.5] = state
        state = spec.apply(state, move)
    for state in rng.sample(list(by_sort.values()), min(len(by_sort), 6 if case.deal else 2)):
        seat = rng.choice([spec.to_act(state) or 0, rng.choice(SEATS)])
        if state.table or state.phase is not Phase.PLAY or len(state.hands[seat]) < 10:  # a long lead is slow
            yield Case("list", replace(state, gifts=((),) * 4) if all(state.gifts) else state, seat=seat)


def _from_deal(rules: spec.Rules, rng: Random) -> Iterator[Case[State, Move]]:
    deal = deal_with_bombs(rng)
    start = spec.start(deal, rules)
    yield Case("round", start, tuple(script(start, rng)), deal=deal)


def ruled_endgame(rules: spec.Rules, rng: Random) -> State:
    """An endgame with no call that the house rules forbid."""
    state = endgame(rules, rng)
    for seat in SEATS:
        is_second = rules.one_call_a_team and state.calls[partner(seat)] in STAKES
        if is_second or (rules.no_grand and state.calls[seat] is Call.GRAND):
            state = replace(state, calls=put(state.calls, seat, Call.NONE))
    return state


def _from_endgame(rules: spec.Rules, rng: Random) -> Iterator[Case[State, Move]]:
    start = ruled_endgame(rules, rng)
    yield Case("round", start, tuple(script(start, rng)))


def _last_play(rules: spec.Rules, rng: Random) -> Iterator[Case[State, Move]]:
    """Half of these bring the totals to the target or next to it, and to a tie or next to one."""
    state, style = ruled_endgame(rules, rng), PlayStyle.drawn(rng)
    while spec.to_act(then := spec.apply(state, move := choice(state, style, rng))) is not None:
        state = then
    if rng.random() < 0.5:
        target = rules.target + -rules.target % 5
        totals = [rng.choice([target - 5, target, target, target + 5, target // 25 * 15]) for _ in range(2)]
        scores = [
            total - new + old for total, new, old in zip(totals, then.scores, state.scores, strict=True)
        ]
        if max(scores) < target or scores[0] == scores[1]:
            state = replace(state, scores=(scores[0], scores[1]))
    yield Case("score", state, (move,))
