"""`cardproof ask`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from cardproof import catalogue
from cardproof.base.writing import write_whole
from cardproof.cli.command import refuse_flags
from cardproof.cli.options import Json, Players, Settings, Variant, complete_question, rules_from
from cardproof.cli.output import Exit, progress, say, say_moves, say_wrapped, write_json
from cardproof.core.game import SomeGame
from cardproof.games import find_game
from cardproof.questions.asking import inquiry, posed
from cardproof.questions.files import read_question
from cardproof_proofs import asking
from cardproof_proofs.answers import Answer
from cardproof_spec.text import choose

_HEADINGS = {"proof": "Proved:", "witness": "Shown by example:", "bounded": "Shown so far:"}


def ask(
    context: typer.Context,
    question: Annotated[
        str | None,
        typer.Argument(
            metavar="[QUESTION]",
            help="A name, or your own FILE.py. Leave out to list the names.",
            autocompletion=complete_question,
        ),
    ] = None,
    variant: Variant = None,
    players: Players = None,
    settings: Settings = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Then the answer is unknown. For most questions, 30."),
    ] = None,
    smt2: Annotated[Path | None, typer.Option(metavar="FILE", help="Write Z3's queries here.")] = None,
    as_json: Json = False,
) -> Exit:
    """Answer a question on the rules, with a proof or a witness.

    Example: cardproof ask tower-siege.dead-deal --players 4
    """
    named = catalogue.questions()
    if question is None:
        refuse_flags(context, "with no question, it only lists the names", but=("as_json",))
        if as_json:
            write_json({"questions": [{"name": q.name, "text": q.text} for q in named.values()]})
        for listed in () if as_json else named.values():
            say(listed.name)
            say_wrapped(listed.text, "    ")
        return Exit.FINE
    if timeout is not None:
        asking.check_timeout(timeout, "--timeout")
    own = read_question(Path(question)) if question.lower().endswith(".py") else None
    asked = posed(own) if own else named[choose(question, named, "question")]
    game = find_game(asked.game)
    rules = rules_from(game, variant, settings, players)
    with progress("asking Z3"), _query_writer(smt2) as on_query:
        answer = asking.ask(asked, inquiry(own, rules) if own else rules, timeout or asked.seconds, on_query)

    if as_json:
        fields = {
            name: getattr(answer, name) for name in ("answer", "evidence", "sentence", "witness", "details")
        }
        write_json(
            {
                "question": question if own else asked.name,
                **fields,
                "steps": [asdict(step) for step in answer.steps],
            }
        )
    else:
        say_wrapped(asked.text)
        _say_answer(game, answer)
    return Exit.UNKNOWN if answer.answer == "unknown" else Exit.FINE


@contextmanager
def _query_writer(path: Path | None) -> Iterator[Callable[[str], None] | None]:
    """The queries go into one script, each with its own check-sat."""
    queries: list[str] = []
    yield queries.append if path else None
    if path:
        write_whole(path, "".join(f"(set-logic ALL)\n{query}(reset)\n" for query in queries))


def _say_answer(game: SomeGame, answer: Answer) -> None:
    say_wrapped(f"{answer.answer.capitalize()}. {answer.sentence}")
    if answer.state is not None:
        say("\n" + game.rulings.draw(answer.state, answer.marked))
    if answer.details:
        say()
    for line in answer.details:
        say_wrapped(line)
    if answer.steps:
        say("\n" + _HEADINGS[answer.evidence])
    for step in answer.steps:
        say_wrapped(step.claim, "  ", f"{step.by:6} {step.seconds:5.2f} s  ")
    witness = answer.witness or {}
    if "deal" in witness:
        say(f"\ndeal: {witness['deal']}")
    if witness.get("moves"):
        say_moves(witness["moves"])
