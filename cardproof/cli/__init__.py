"""The `cardproof` command. Numba, Z3 and Hypothesis load only when a command needs them."""

import gc
import os
import sys
import traceback
from collections.abc import Sequence
from importlib import metadata
from itertools import takewhile
from typing import Annotated, NoReturn

import typer
from typer.exceptions import TyperException

from cardproof.base.files import reason
from cardproof.cli import (
    ask,
    bench,
    check,
    conform,
    deal,
    examples,
    judge,
    match,
    moves,
    perft,
    play,
    prove,
    replay,
    report,
    search,
    solve,
    study,
    verify,
)
from cardproof.cli.command import Command
from cardproof.cli.compile_notice import announce_compiling
from cardproof.cli.output import Exit, say, write_json
from cardproof.cli.streams import OutputLost, end_as_by_sigpipe, guard_streams
from cardproof.core.violations import Fault
from cardproof_spec.errors import BadInput

app = typer.Typer(
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)
for command in (
    verify.verify,
    conform.conform,
    moves.moves,
    judge.judge,
    play.play,
    match.match,
    replay.replay,
    ask.ask,
    prove.prove,
    check.check,
    search.search,
    report.report,
    deal.deal,
    perft.perft,
    bench.bench,
    examples.examples,
):
    app.command(cls=Command)(command)
app.add_typer(solve.group, name="solve")
app.add_typer(study.group, name="study")


@app.callback(invoke_without_command=True)
def cardproof(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Check card-game rules with a readable spec, a fast engine and Z3 proofs.

    Example: cardproof judge tichu --hand "5 5 9" --table 7j --play 9
    """
    if version:
        typer.echo(f"cardproof {metadata.version('cardproof')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


def run(arguments: Sequence[str]) -> int:
    """Run a command line, and return its exit code."""
    try:
        return int(app(list(arguments), prog_name="cardproof", standalone_mode=False) or Exit.FINE)
    except TyperException as error:
        code, message = Exit.BAD_INPUT, " ".join(error.format_message().split())
    except Exception as error:
        code, message = _diagnosis(error)
    if "--json" in takewhile(lambda word: word != "--", arguments):
        write_json({"ok": False, "error": message, "exit_code": code})
    say(f"cardproof: {message}", err=True)
    return code


def _diagnosis(error: Exception) -> tuple[Exit, str]:
    if isinstance(error, BadInput) or (isinstance(error, Fault) and error.place):  # in the user's code
        return Exit.BAD_INPUT, str(error)
    if os.environ.get("CARDPROOF_TRACEBACK"):
        traceback.print_exception(error)
    return (
        Exit.INTERNAL_ERROR,
        f"internal fault ({type(error).__name__}: {error}); CARDPROOF_TRACEBACK=1 shows where",
    )


def main() -> NoReturn:
    guard_streams()
    announce_compiling()
    gc.set_threshold(100_000)  # the specs make many small values and few cycles, beside Numba's large heap
    try:
        code = run(sys.argv[1:])
        if sys.stdout:
            sys.stdout.flush()
    except OutputLost as lost:
        if isinstance(lost.cause, BrokenPipeError):
            end_as_by_sigpipe()
        else:
            say(f"cardproof: cannot write to standard output: {reason(lost.cause)}", err=True)
        code = Exit.BAD_INPUT
    sys.exit(code)
