"""Reading what people type: words, numbers and `name: value` fields."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TypeVar

from cardproof_spec.errors import BadInput

T = TypeVar("T")
D = TypeVar("D")

LONGEST_TEXT = 20_000  # characters in one field, move or list of cards

_INVISIBLE = re.compile("[\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff]")
_SEPARATORS = re.compile("[\\s,;\\[\\]\"'\u2018\u2019\u201c\u201d]+")


def tidy(text: str) -> str:
    """Lower case, with plain single spaces."""
    if len(text) > LONGEST_TEXT:
        raise BadInput(f"{quote(text)} is longer than the limit of {LONGEST_TEXT:,} characters")
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).lower().split())


def words(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(tidy(text)) if word]


def quote(text: str) -> str:
    """A user's text, short and safe enough to put in a message."""
    return repr(text if len(text) <= 60 else text[:57] + "...")


@contextmanager
def within(place: str) -> Iterator[None]:
    """Say where bad input was found."""
    try:
        yield
    except BadInput as error:
        error.args = (f"{place}: {error.args[0]}", *error.args[1:])
        raise


def choose(name: str, choices: Collection[str], what: str) -> str:
    """The choice that `name` spells, in any case and with hyphens, underscores or spaces."""
    if name in choices:
        return name
    spellings = {re.sub("[-_ ]", "", choice): choice for choice in choices}
    typed = re.sub("[-_ ]", "", tidy(name))
    if typed in spellings:
        return spellings[typed]
    close = get_close_matches(typed, spellings, n=1)
    hint = f"did you mean {spellings[close[0]]}?" if close else "choose from " + ", ".join(choices)
    raise BadInput(f"there is no {what} {quote(name.strip())}; {hint}")


def read_number(text: str, low: int, high: int, what: str) -> int:
    typed = tidy(text).replace("\u2212", "-")
    if not re.fullmatch(r"[-+]?[0-9]{1,18}", typed) or not low <= int(typed) <= high:
        raise BadInput(f"{what} is a whole number from {low} to {high}, not {quote(text.strip())}")
    return int(typed)


def write_fields(fields: Mapping[str, object]) -> str:
    """One line for each field that has a value."""
    return "\n".join(f"{name}: {value}" for name, value in fields.items() if value not in ("", None))


class Fields:
    """The `name: value` fields of a position, one to a line or set apart by semicolons."""

    def __init__(self, text: str, known: Collection[str]) -> None:
        self._fields: dict[str, tuple[int, str]] = {}
        for number, line in enumerate(re.split("\r\n|\r|\n", _INVISIBLE.sub("", text)), start=1):
            for field in filter(str.strip, line.partition("#")[0].split(";")) if line else ():
                with within(f"line {number}"):
                    typed, colon, value = tidy(field).partition(":")
                    if not colon:
                        raise BadInput(f"expected 'name: value', not {quote(field.strip())}")
                    name = choose(typed, known, "field")
                    if name in self._fields:
                        raise BadInput(f"{name} is given twice")
                    self._fields[name] = number, value.strip()
        if not self._fields:
            raise BadInput("the position is empty")

    def take_gaps(self, places: Collection[str], otherwise: str) -> dict[str, int]:
        """Take each `?` out of these fields, and count them. `otherwise` is why no other may have one."""
        gaps = {}
        for name, (number, value) in self._fields.items():
            if "?" in value:
                if name not in places:
                    raise BadInput(f"line {number}: {name} has a ?, but {otherwise}")
                gaps[name], self._fields[name] = value.count("?"), (number, value.replace("?", " ").strip())
        return dict(sorted(gaps.items()))

    def read(self, name: str, reader: Callable[[str], T], default: D) -> T | D:
        number, value = self._fields.get(name, (0, ""))
        with within(f"line {number}"):
            return reader(value) if value else default
