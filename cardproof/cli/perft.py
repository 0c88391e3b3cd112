"""`cardproof perft`."""

from collections.abc import Callable
from dataclasses import asdict
from itertools import accumulate
from pathlib import Path
from time import perf_counter
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.base.text import count
from cardproof.cli.command import refuse_flags
from cardproof.cli.compile_notice import compile_engine
from cardproof.cli.engines import EngineCommand, Python, Timeout, connection_to, lister_of
from cardproof.cli.game_output import say_fallback
from cardproof.cli.options import GameName, Json, Settings, Variant, amender, with_players
from cardproof.cli.output import Exit, progress, say, say_wrapped, write_json
from cardproof.cli.perft_output import say_counts, say_followed
from cardproof.entry import SomeEntry
from cardproof.games import find_entry
from cardproof.search.runner import Runner
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.plan import switches_of
from cardproof.tools.perft import counts
from cardproof.tools.perft.external import Followed, follow
from cardproof.tools.perft.suite import Start, read_suite
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, within

_MOST_ASKED = 1000  # positions to request per suite position, unless a depth is given


def perft(
    context: typer.Context,
    game: GameName,
    command: EngineCommand = None,
    position: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Start here. Default: the game's suite of test positions."),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="Use only this position of the suite.")
    ] = None,
    depth: Annotated[
        int | None, typer.Option(min=1, max=counts.DEEPEST, metavar="N", help="How many moves to look ahead.")
    ] = None,
    divide: Annotated[
        bool, typer.Option("--divide", help="Also show the count for each first move.")
    ] = False,
    using: Annotated[
        str | None,
        typer.Option(
            metavar="spec|engine", help="Which implementation counts. Default: the engine, if there is one."
        ),
    ] = None,
    python: Python = None,
    timeout: Timeout = 5,
    variant: Variant = None,
    settings: Settings = None,
    as_json: Json = False,
) -> Exit:
    """Count move sequences, to test a move generator.

    Example: cardproof perft tichu --name last-dragon --depth 3 --divide
    """
    entry, connection = find_entry(game), connection_to(command, python, timeout)
    if connection:
        refuse_flags(context, "the engine's move lists are compared with the spec's", "using", "divide")
    else:
        refuse_flags(context, "no engine is named", "timeout")
    if position:
        refuse_flags(context, "--position replaces the suite", "name")
        if depth is None:
            raise BadInput("say how many moves to look ahead, with --depth")
        with document(position) as text:
            state = entry.game.spec.read_state(text, amender(entry.game, variant, settings))
        starts, variant, settings = (
            [Start(str(position), entry.game.spec.write_state(state), depth, [])],
            None,
            None,
        )
    else:
        if not connection:
            refuse_flags(
                context, "the suite's counts are for each position's own rules", "variant", "settings"
            )
        if not name:
            refuse_flags(context, "only one position can be divided, by --name or --position", "divide")
        starts = _from_the_suite(entry, name, depth, is_asked=bool(connection))
    if connection:
        return _follow(entry, starts, connection, variant, with_players(settings, None), as_json)
    return _count(entry, starts, using, divide, as_json)


def _from_the_suite(entry: SomeEntry, name: str | None, depth: int | None, is_asked: bool) -> list[Start]:
    if not entry.perft:
        raise BadInput(f"{entry.game.name} has no suite, so give --position; `deal --as-position` prints one")
    suite, starts = read_suite(entry.perft), []
    for each in [choose(name, suite, "position")] if name else suite:
        known = suite[each].nodes
        affordable = 1 + sum(total <= _MOST_ASKED for total in accumulate(known[:-1]))
        starts.append(
            Start(each, suite[each].position, depth or (affordable if is_asked else len(known)), known)
        )
    return starts


def _count(entry: SomeEntry, starts: list[Start], using: str | None, divide: bool, as_json: bool) -> Exit:
    spec, side = entry.game.spec, "engine" if entry.game.engine else "spec"
    side = side if using is None else choose(using, ("spec", "engine"), "--using")
    lines, runner = counts.on_the_spec(spec), Runner()
    if side == "engine":
        entry.require("--using engine")
        if entry.speed:
            lines = entry.speed().bulk.lines
            compile_engine(entry.game)
        else:
            runner = entry.space.runner(entry.game.rules(), [counts.count_lines])
            lines = counts.compiled(entry.space, runner, lines)
    results = []
    for start in starts:
        state, began = spec.read_state(start.text), perf_counter()
        with progress(start.name) as tell:
            nodes = counts.perft(lines, state, start.depth, _teller(tell, start.name, "line"))
            seconds = perf_counter() - began
            shares = counts.divide(spec, lines, state, start.depth) if divide else None
        expected = start.known[: start.depth]
        agrees = nodes[: len(expected)] == expected
        result = {"name": start.name, "ok": agrees, "nodes": nodes, "expected": expected, "seconds": seconds}
        results.append(result | ({} if shares is None else {"divide": shares}))
        if not as_json:
            say_counts(start, nodes, shares, seconds, len(starts) == 1)
    if runner.remark:
        side = "spec"
        say_fallback(runner.remark)
    right = sum(bool(result["ok"]) for result in results)
    is_fine = right == len(results)
    if as_json:
        write_json(
            {**(results[0] if len(results) == 1 else {}), "ok": is_fine, "using": side, "positions": results}
        )
    elif len(starts) > 1:
        say(f"On the {side}, {right} of {len(starts)} positions have the known counts.")
    return Exit.FINE if is_fine else Exit.FOUND_WRONG


def _teller(tell: Callable[[str], None], name: str, noun: str) -> Callable[[int], None]:
    return lambda number: tell(f"{name}: {count(number, noun)}")


def _follow(
    entry: SomeEntry,
    starts: list[Start],
    connection: Connection,
    variant: str | None,
    settings: list[str],
    as_json: bool,
) -> Exit:
    game, results = entry.game, dict[str, Followed]()
    for start in starts:
        switches = switches_of(game, game.spec.rules_of(game.spec.read_state(start.text)))
        if switches and len(starts) > 1:
            results[start.name] = Followed()
            if not as_json:
                say(f"{'-':<6}{start.name:<22} skipped, as it needs other switches; --name runs it")
            continue
        asked = [*(f"{switch}={value}" for switch, value in switches.items()), *settings]
        with lister_of(entry, connection, variant, asked) as lister, progress(start.name) as tell:
            with within(f"{start.name}, under the engine's switches"):
                state = game.spec.read_state(start.text, lambda rules: lister.rules)
            results[start.name] = follow(
                game.spec, lister, state, start.depth, _teller(tell, start.name, "list")
            )
        if not as_json:
            say_followed(start.name, results[start.name])
    lists, not_asked = (
        sum(getattr(each, field) for each in results.values()) for field in ("lists", "not_asked")
    )
    failed = sum(bool(each.first) for each in results.values())
    if not (lists or failed):
        raise BadInput("no move list could be requested from the engine, so nothing was checked")
    if as_json:
        rows = [
            {"name": name, "ok": not each.first if each.first or each.lists else None} | asdict(each)
            for name, each in results.items()
        ]
        write_json(
            {**(rows[0] if len(rows) == 1 else {}), "ok": not failed, "using": "command", "positions": rows}
        )
    else:
        verdict = (
            f"The engine is wrong in the search from {count(failed, 'position')}."
            if failed
            else f"All {lists:,} of its lists agree."
        )
        others = count(not_asked, "other list")
        unasked = f" It declined, or its conventions ruled out, {others}." if not_asked else ""
        say_wrapped(f"{verdict}{unasked} The spec applied each move, and supplied the moves that lists omit.")
    return Exit.FOUND_WRONG if failed else Exit.FINE
