"""Showing a game that was played under a user's rules."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import shorten

from cardproof.base.files import reason
from cardproof.base.output_file import write_whole
from cardproof.cli.output import say, say_moves, say_wrapped
from cardproof.core.records import Record, save
from cardproof.loaders.file.position import Position, Step
from cardproof.loaders.file.stories import story_to
from cardproof.pages.results import result_page
from cardproof_spec.cards import names

_MOST_MOVES_SHOWN = 60
_LONGEST_FIELD = 1000  # characters


def game_fields(position: Position, steps: Sequence[object]) -> dict[str, object]:
    """`state` is that of `position`, which may be a step short of the end."""

    return {
        "rules": position.definition.write_rules(position.rules),
        "deal": names(position.deal),
        "moves": list(map(str, steps)),
        "state": position.describe(),
    }


def say_handed_back(remark: str | None) -> None:
    if remark:
        say(f"cardproof: {remark}", err=True)


def write_games(
    path: Path | None, title: str, sentences: Sequence[str], ends: Sequence[tuple[str, Position, Step | None]]
) -> None:
    """A page of games to step through. Each has a title, its end, and perhaps a move that failed there."""
    if path:
        write_whole(path, result_page(title, sentences, [story_to(*end) for end in ends]))


def saved(record: Record, folder: Path) -> Path | None:
    try:
        return save(record, folder)
    except OSError as error:
        say(f"cardproof: cannot save the game in {folder}: {reason(error)}", err=True)
        return None


def say_game(position: Position, steps: Sequence[object]) -> None:
    state = position.describe()
    say_wrapped(position.definition.write_rules(position.rules), "  ", "rules: ")
    say_wrapped(names(position.deal), "  ", "deal:  ")
    if moves := list(map(str, steps)):
        earlier = len(moves) - _MOST_MOVES_SHOWN
        say_moves([f"({earlier:,} earlier)", *moves[earlier:]] if earlier > 0 else moves, "  ")
    if state:
        say("  state before the last move:" if len(steps) > position.depth else "  state:")
    for name, value in state.items():
        say_wrapped(shorten(value or "-", _LONGEST_FIELD, placeholder=" ..."), "    ", f"{name}: ")
