"""A log's rounds, as `replay` takes them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import IO

from cardproof.games.tichu.brettspielwelt.games import RoundLines, RunningScore, split_rounds
from cardproof.games.tichu.brettspielwelt.lines import Line, read_events, read_lines
from cardproof.games.tichu.brettspielwelt.moves import Resolved, resolve
from cardproof.tools.replay.logs import Flaw, LoggedRound
from cardproof_spec.tichu.state import Exchange, Grand, Move, State

_STRAY = "this line comes after a score, and before the next round's 'Gr.Tichukarten'"
_STAGES = ("in the deal", "before the exchange", "in the exchange", "in play")


def read_log(text: IO[str], trusts_engine: bool = False) -> Iterator[LoggedRound[State, Move]]:
    score, follows_sound, confirmed = RunningScore(), False, set[int]()
    numbered = _prefiltered(read_lines(text), confirmed) if trusts_engine else read_lines(text)
    for lines in split_rounds(read_events(numbered)):
        is_confirmed = lines.first_line in confirmed
        confirmed.discard(lines.first_line)
        resolved = Resolved(checked_to=lines.events[-1].line) if is_confirmed else resolve(lines)
        lines.complete &= not resolved.cut_line
        breach = resolved.breach
        flaw = Flaw(breach.line, breach.rule, breach.message) if breach else None
        # Lines outside a round are expected only at the start of a file, or after a misplaced score.
        if lines.headless and follows_sound:
            flaw = Flaw(lines.first_line, None, _STRAY)
        follows_sound = not flaw
        totals, note = score.follow(lines)
        yield LoggedRound(
            first_line=lines.first_line,
            start=resolved.start and replace(resolved.start, scores=totals),
            moves=resolved.moves,
            flaw=flaw,
            refused=(breach.line, breach.move) if breach and breach.move else None,
            checked_to=resolved.checked_to,
            gap=None if lines.complete else _gap(lines, resolved, flaw),
            unread=list(_unread(lines, resolved)),
            note=note,
            unordered=_unordered([move for _, move in resolved.moves]),
            is_engine_only=is_confirmed,
        )


def _prefiltered(lines: Iterable[Line], confirmed: set[int]) -> Iterator[Line]:
    from cardproof.games.tichu.brettspielwelt.prefilter import drop_confirmed

    return drop_confirmed(lines, confirmed)


def _unordered(moves: Sequence[Move]) -> set[int]:
    """The players decide on Grand Tichu at the same time, and likewise choose their gifts."""
    pairs = enumerate(pairwise(moves), start=1)
    return {
        at for at, (one, other) in pairs if isinstance(one, Grand | Exchange) and type(other) is type(one)
    }


def _gap(lines: RoundLines, resolved: Resolved, flaw: Flaw | None) -> str:
    if lines.headless:
        return "its start is missing"
    if flaw:
        return f"it has no score, and a problem on line {flaw.line}"
    if resolved.played_out:
        return "it is played out, but has no score"
    return f"it breaks off {_STAGES[lines.section]}"


def _unread(lines: RoundLines, resolved: Resolved) -> Iterator[str]:
    if resolved.cut_line:
        yield f"line {resolved.cut_line} has no line ending, and is treated as truncated"
    if lines.marker and not lines.headless:
        yield f"line {lines.marker} is not a valid log line, and is ignored"
