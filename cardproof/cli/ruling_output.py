"""Printing rulings and scores."""

from cardproof.cli.output import say, say_table, say_wrapped
from cardproof.core.judge import Ruling
from cardproof.core.scores import Score


def say_rule(ruling: Ruling[object], indent: str = "") -> None:
    if ruling.rule:
        say_wrapped(ruling.rule.text, indent, f"{ruling.rule}  ")


def say_step(number: int, ruling: Ruling[object]) -> None:
    """One move of a sequence, with the score that it settled."""
    label = f"{number:>2}. "
    if ruling.legal:
        say_wrapped(f"Legal: {ruling.move}" + (f"  ({ruling.rule})" if ruling.rule else ""), label=label)
    else:
        is_rule = ruling.rule and ruling.reason == ruling.rule.text  # an engine gives no further reason
        say_wrapped(f"Illegal: {ruling.move}" + ("." if is_rule else f": {ruling.reason}."), label=label)
        say_rule(ruling, " " * len(label))
    if ruling.score:
        say()
        say_table(ruling.score.table)


def say_score_so_far(score: Score | None) -> None:
    if score and score.items and not score.settled:
        say()
        say_table(score.table)
