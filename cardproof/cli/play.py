"""`cardproof play`."""

import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from io import TextIOWrapper
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import LONGEST_DOCUMENT, document, reason
from cardproof.cli.command import refuse_flags
from cardproof.cli.opponents import Opponents
from cardproof.cli.options import GameName, Players, Settings, Variant, amender, rules_from, with_players
from cardproof.cli.output import say, say_wrapped
from cardproof.cli.repl import Repl
from cardproof.cli.seated_repl import SeatedRepl
from cardproof.core.game import SomeGame
from cardproof.core.records import read_record
from cardproof.games import find_entry
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote, within

_PROMPT = "> "


def play(
    context: typer.Context,
    game: GameName,
    position: Annotated[Path | None, typer.Option(metavar="FILE", help="Start from this position.")] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Load a saved game. Type 'next' to step through its moves."),
    ] = None,
    seed: Annotated[
        int | None,
        typer.Option(metavar="S", help="Random seed for the deal, shuffles, rolls and random moves."),
    ] = None,
    policies: Annotated[
        list[str] | None,
        typer.Option(
            "--policy",
            metavar="[SEAT=]NAME",
            help="Play against this policy, such as search or BOT.py:NAME, with hidden cards. Repeatable.",
        ),
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option(min=0, metavar="N", help="Your seat, with --policy. Default: the lowest that is free."),
    ] = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
) -> None:
    """Step through a game at the terminal, with open cards and undo, or play against a policy.

    Example: cardproof play teech --seed 7
    """
    entry, seed = find_entry(game), random.randrange(10**6) if seed is None else seed
    found, spec, ahead = entry.game, entry.game.spec, list[str]()
    if policies:
        refuse_flags(context, "a policy must see the game from its deal", "position", "record")
    else:
        refuse_flags(context, "without --policy you play every seat", "seat")
    if record:
        reason_given = "a record has its own position and rules"
        refuse_flags(context, reason_given, "position", "variant", "settings", "players")
        start, ahead = _recorded(found, record)
    elif position:
        with document(position) as text:
            start = spec.read_state(text, amender(found, variant, with_players(settings, players)))
    else:
        rules = rules_from(found, variant, settings, players)
        start = spec.start(found.deal(rules, seed), rules)
    rng = random.Random(f"play {seed}")  # seeded apart from the deal
    if policies:
        opponents = Opponents(entry, spec.rules_of(start), policies, seat, seed)
        others = "".join(f" Seat {other} is {name}." for other, name in opponents.names.items())
        say_wrapped(f"{found.name}. You are seat {opponents.human}.{others} Type a move, hint or help.")
        (seated := SeatedRepl(found, start, opponents, rng)).begin()
        _read_input(seated)
        say(f"The seed was {seed}.")  # not before, since it gives away the deal
    else:
        say(f"{found.name}, seed {seed}. Type a move, or help.")
        (repl := Repl(found, start, ahead, rng)).show()
        _read_input(repl)


def _read_input(repl: Repl) -> None:
    for line in _typed_lines() if sys.stdin and sys.stdin.isatty() else _piped_lines():
        if not repl.take(line):
            break


def _recorded(game: SomeGame, path: Path) -> tuple[object, list[str]]:
    with document(path) as text:
        record = read_record(text)
        if record.game != game.name:
            raise BadInput(f"it is a record of {quote(record.game)}, not of {game.name}")
        with within("position"):
            start = game.spec.read_state("\n".join(record.position))
    return start, [*record.moves, *filter(None, [record.offer])]


def _typed_lines() -> Iterator[str]:
    with suppress(ImportError):
        import_module("readline")  # gives input() editing and a history, where there is one
    _tolerate_any_bytes()
    try:
        while True:
            yield input(_PROMPT)
    except (EOFError, KeyboardInterrupt) as end:
        say()
        if isinstance(end, KeyboardInterrupt):
            raise


def _piped_lines() -> Iterator[str]:
    """Echoes each line, so that the output looks like a terminal session."""
    _tolerate_any_bytes()
    try:
        while sys.stdin and (line := sys.stdin.readline(LONGEST_DOCUMENT + 1)):
            if len(line) > LONGEST_DOCUMENT:
                raise BadInput(f"a line of input is longer than the limit of {LONGEST_DOCUMENT:,} characters")
            if line.strip():
                say(_PROMPT + line.strip().removeprefix("\ufeff"))
                yield line
    except OSError as error:
        raise BadInput(f"cannot read standard input: {reason(error)}") from None


def _tolerate_any_bytes() -> None:
    if isinstance(sys.stdin, TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
