"""`cardproof ask`."""

from dataclasses import asdict
from typing import Annotated

import typer

from cardproof.cli.options import Json, Players, Settings, Variant, rules_from
from cardproof.cli.output import Exit, progress, say, say_wrapped, write_json
from cardproof.games import find_game
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose


def ask(
    question: Annotated[
        str | None, typer.Argument(metavar="[QUESTION]", help="Leave out to list them.")
    ] = None,
    variant: Variant = None,
    players: Players = None,
    settings: Settings = None,
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Then the answer is unknown.")] = 30,
    as_json: Json = False,
) -> Exit:
    """Answer a question on the rules, with a proof or a witness.

    Example: cardproof ask tower-siege.dead-deal --players 4
    """
    from cardproof_proofs import questions

    if question is None:
        if as_json:
            write_json(
                {"questions": [{"name": q.name, "text": q.text} for q in questions.QUESTIONS.values()]}
            )
        for listed in () if as_json else questions.QUESTIONS.values():
            say(listed.name)
            say_wrapped(listed.text, "    ")
        return Exit.FINE
    if not 0 < timeout <= 86_400:
        raise BadInput(f"--timeout is more than 0 and at most 86400 seconds, not {timeout:g}")
    asked = questions.QUESTIONS[choose(question, questions.QUESTIONS, "question")]
    game = find_game(asked.game)
    rules = rules_from(game, variant, settings, players)
    with progress("asking Z3"):
        answer = questions.ask(asked, rules, timeout)

    if as_json:
        fields = {name: getattr(answer, name) for name in ("answer", "evidence", "sentence", "witness")}
        write_json({"question": asked.name, **fields, "steps": [asdict(step) for step in answer.steps]})
    else:
        say_wrapped(asked.text)
        say_wrapped(f"{answer.answer.capitalize()}. {answer.sentence}")
        if answer.state is not None:
            say("\n" + game.rulings.draw(answer.state, answer.marked))
        if answer.steps:
            say(
                "\nProved by induction, for play of any length:" if answer.evidence == "proof" else "\nShown:"
            )
        for step in answer.steps:
            say_wrapped(step.claim, "  ", f"{step.by:4} {step.seconds:5.2f} s  ")
        if answer.witness and "deal" in answer.witness:
            say(f"\ndeal: {answer.witness['deal']}")
    return Exit.UNKNOWN if answer.answer == "unknown" else Exit.FINE
