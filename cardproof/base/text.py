"""Formatting numbers and wrapping text."""

import textwrap
from decimal import Decimal

from cardproof.base.escape import printable

_GLUE = "\u00a0"


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def unbroken(text: str) -> str:
    """Marks text that `wrapped` must keep on one line."""
    return text.replace(" ", _GLUE)


def wrapped(text: str, width: int, first: str, rest: str) -> str:
    """`first` is the prefix of the first line, and `rest` of the others."""
    lines = textwrap.fill(
        text,
        width,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return printable(lines.replace(_GLUE, " "))


def percent(chance: float, digits: int = 3) -> str:
    """Rounds to significant digits, with no exponent. Only an exact 1 is shown as 100%."""
    rounded = Decimal(f"{100 * chance:.{digits}g}")
    return percent(chance, digits + 1) if rounded == 100 != 100 * chance else f"{rounded:f}%"
