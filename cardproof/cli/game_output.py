"""Showing a game that a check or a search has played."""

import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from textwrap import shorten

from cardproof.base.files import reason
from cardproof.base.output_file import write_whole
from cardproof.cli.output import say, say_moves, say_wrapped
from cardproof.core.node import Node, Step
from cardproof.core.records import Record, save
from cardproof.core.violations import Fault, Violation
from cardproof.pages.results import result_page
from cardproof.pages.scenes import Closing, Story
from cardproof.search.space import SomeSpace

_MOST_MOVES_SHOWN = 60
_LONGEST_FIELD = 1000  # characters


def _moves(end: Node, failing: Step | None) -> list[str]:
    return [end.write(step) for step in (*end.history, failing) if step]


def game_fields(end: Node, failing: Step | None = None) -> dict[str, object]:
    """`failing` is a step that could not be made at the end."""
    return {**end.origin(), "moves": _moves(end, failing), "state": end.describe()}


def say_history(end: Node, failing: Step | None = None) -> None:
    for name, text in end.origin().items():
        say_wrapped("; ".join(text.splitlines()), "  ", f"{name}: ".ljust(7))
    if moves := _moves(end, failing):
        earlier = len(moves) - _MOST_MOVES_SHOWN
        say_moves([f"({earlier:,} earlier)", *moves[earlier:]] if earlier > 0 else moves, "  ")


def say_game(end: Node, failing: Step | None = None) -> None:
    say_history(end, failing)
    if state := end.describe():
        say("  state before the last move:" if failing else "  state:")
    for name, value in state.items():
        say_wrapped(shorten(value or "-", _LONGEST_FIELD, placeholder=" ..."), "    ", f"{name}: ")


def say_failing_game(violation: Violation[Node, Step], game: str, record: Path | None) -> None:
    say_game(violation.history.start, violation.history.offer)
    if record:
        say(f"  again: {shlex.join(['cardproof', 'check', game, '--replay', str(record)])}")


def violation_title(violation: Fault) -> str:
    kind = "A limit was passed" if violation.is_undecided else "A violation"
    return f"{kind}: {violation.rule or violation.check}"


def violation_story(space: SomeSpace, title: str, violation: Violation[Node, Step]) -> Story:
    end, failing = violation.history.start, violation.history.offer
    move = f"{end.write(failing)} fails" if failing else ""
    return space.story(title, end, Closing(violation.message, move))


def write_games(path: Path | None, title: str, sentences: Sequence[str], games: Iterable[Story]) -> None:
    """Writes a page of games to step through. `games` is read only if there is a path."""
    if path:
        write_whole(path, result_page(title, sentences, games))


def say_fallback(remark: str | None) -> None:
    if remark:
        say(f"cardproof: {remark}", err=True)


def saved(record: Record, folder: Path) -> Path | None:
    try:
        return save(record, folder)
    except OSError as error:
        say(f"cardproof: cannot save the game in {folder}: {reason(error)}", err=True)
        return None
