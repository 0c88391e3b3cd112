"""Guesses numeric house rules and conventions from an engine's failures."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardproof.games.tichu.conformance.conventions import OPENING
from cardproof.tools.conform.cases import Case, Finding, verdict
from cardproof.tools.conform.conformance import Attempt
from cardproof.tools.conform.protocol import Message
from cardproof_spec import tichu as spec
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.scoring import is_double_win
from cardproof_spec.tichu.state import Move, Phase, State, team

_TOTALS = range(5, 100_005, 5)


def guesses(
    findings: Sequence[Finding[State, Move]], attempt: Attempt[State, Move]
) -> Iterator[tuple[str, object]]:
    opening = [finding for finding in findings if finding.before.phase in OPENING]
    if any(each.before == each.case.start and each.check != "accepts" for each in opening):
        yield "skips_opening", True
    if any(each.before.phase is Phase.GRAND and not _shows_eight_cards(each) for each in opening):
        yield from (("deals_singly", True), ("deals_at_once", True))

    ends = [(finding, end) for finding in findings if finding.fields and (end := _end_of(finding))]
    yield from (("double_win", points) for points, _ in Counter(_double_wins(ends)).most_common(2))
    for finding, end in [
        each for each in ends if "over" in each[0].fields and "scores" not in each[0].fields
    ][:1]:
        if target := _target(finding, end, attempt):
            yield "target", target


def _shown(finding: Finding[State, Move]) -> Message:
    reply = finding.exchange[1] or {}
    return state if isinstance(state := reply.get("state"), dict) else reply


def _shows_eight_cards(finding: Finding[State, Move]) -> bool:
    hands = _shown(finding).get("hands")
    return isinstance(hands, list) and all(isinstance(hand, list) and len(hand) == 8 for hand in hands)


def _end_of(finding: Finding[State, Move]) -> State | None:
    end = verdict(spec, finding.before, finding.move) if finding.move else None
    return end if end and not isinstance(end, IllegalMove) and spec.to_act(end) is None else None


def _double_wins(ends: Sequence[tuple[Finding[State, Move], State]]) -> Iterator[int]:
    for finding, end in ends:
        scores, winners = _shown(finding).get("scores"), team(end.out[0])
        if is_double_win(end) and isinstance(scores, list) and list(map(type, scores)) == [int, int]:
            yield end.rules.double_win + scores[winners] - end.scores[winners]


def _target(finding: Finding[State, Move], end: State, attempt: Attempt[State, Move]) -> int | None:
    """The least total at which the engine ends the game, found by bisection on this round's last move."""
    before = finding.before

    def ends_the_game(total: int) -> bool:
        scores = (total - end.scores[0] + before.scores[0], before.scores[1] - end.scores[1])
        found = attempt(Case(finding.case.level, replace(before, scores=scores), finding.case.moves[-1:]))
        return (total >= end.rules.target) != any("over" in each.fields for each in found or ())

    place = bisect_left(_TOTALS, True, key=ends_the_game)
    return _TOTALS[place] if place < len(_TOTALS) else None
