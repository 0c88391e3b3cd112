"""`cardproof ask`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from cardproof import catalogue
from cardproof.base.output_file import write_whole
from cardproof.cli.command import refuse_flags
from cardproof.cli.options import Json, Players, Settings, Variant, complete_question, rules_from
from cardproof.cli.output import Exit, progress, say, say_moves, say_wrapped, write_json
from cardproof.core.game import SomeGame
from cardproof.games import find_game
from cardproof.questions.chance import Chance, odds_of
from cardproof.questions.files import read_question
from cardproof.questions.question import answer_to
from cardproof.questions.subject import SECONDS
from cardproof_proofs import deadline
from cardproof_proofs.answers import Answer
from cardproof_proofs.questions import NamedQuestion
from cardproof_proofs.second_solver import as_one_script
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, quote

_FOR_A_CHANCE = ("question", "variant", "players", "settings", "timeout", "as_json")
_HEADINGS = {"proof": "Proved:", "witness": "Shown by example:", "bounded": "Shown so far:"}


def ask(
    context: typer.Context,
    question: Annotated[
        str | None,
        typer.Argument(
            metavar="[QUESTION]",
            help="A question's name, or your own FILE.py. Omit it to list the questions.",
            autocompletion=complete_question,
        ),
    ] = None,
    variant: Variant = None,
    players: Players = None,
    settings: Settings = None,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help="Time limit, after which the answer is unknown. Usually 30."),
    ] = None,
    smt2: Annotated[Path | None, typer.Option(metavar="FILE", help="Save the Z3 queries as SMT-LIB.")] = None,
    as_json: Json = False,
) -> Exit:
    """Answer a question about the rules with a proof or an example.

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
        deadline.check_timeout(timeout, "--timeout")
    asked = read_question(Path(question)) if question.lower().endswith(".py") else _named(question, named)
    game = find_game(asked.game if isinstance(asked, NamedQuestion) else asked.condition.game)
    rules = rules_from(game, variant, settings, players)
    if isinstance(asked, Chance):
        refuse_flags(context, "a chance is computed without Z3", but=_FOR_A_CHANCE)
        with progress("counting"):
            odds = odds_of(asked, rules, timeout or SECONDS)
        if as_json:
            write_json({"question": question, **odds.to_json()})
        for text in () if as_json else (asked.text, odds.sentence):
            say_wrapped(text)
        return Exit.UNKNOWN if odds.chance is None else Exit.FINE

    with progress("asking Z3"), _query_writer(smt2) as on_query:
        if isinstance(asked, NamedQuestion):
            question, answer = asked.name, deadline.ask(asked, rules, timeout or asked.seconds, on_query)
        else:
            answer = answer_to(asked, rules, timeout or SECONDS, on_query)
    if as_json:
        fields = {
            name: getattr(answer, name) for name in ("answer", "evidence", "sentence", "witness", "details")
        }
        write_json({"question": question, **fields, "steps": [asdict(step) for step in answer.steps]})
    else:
        say_wrapped(asked.text)
        _say_answer(game, answer)
    return Exit.UNKNOWN if answer.answer == "unknown" else Exit.FINE


def _named(typed: str, named: Mapping[str, NamedQuestion]) -> NamedQuestion:
    with suppress(BadInput):
        return named[choose(typed, named, "question")]
    near = catalogue.nearest(typed, named)
    hint = (
        f"the nearest {'is' if len(near) == 1 else 'are'} {', '.join(near)}" if near else "no name is similar"
    )
    raise BadInput(
        f"there is no question {quote(typed.strip())}; {hint}. `cardproof ask` lists the names, and "
        "`cardproof ask FILE.py` answers one that you write: see docs/ask-your-own.md"
    )


@contextmanager
def _query_writer(path: Path | None) -> Iterator[Callable[[str], None] | None]:
    queries: list[str] = []
    yield queries.append if path else None
    if path:
        write_whole(path, as_one_script(queries))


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
    _say_witness(witness := answer.witness or {})
    if natural := witness.get("natural"):
        say("\nA round of random play in which it happened:")
        _say_witness(natural)


def _say_witness(witness: Mapping[str, Any]) -> None:
    if "deal" in witness:
        say(f"\ndeal: {witness['deal']}")
    moves, first_lead = witness.get("moves", []), witness.get("first_lead", 0)
    for part in filter(None, (moves[:first_lead], moves[first_lead:])):
        say_moves(part)
