"""The text form of a user's rules. Every field is written, so records survive a change of defaults."""

import math
import re
import shlex
from collections.abc import Iterable
from dataclasses import Field, fields
from enum import Enum

from cardproof_spec.errors import BadInput
from cardproof_spec.switches import read_truth
from cardproof_spec.text import choose, quote, read_number, tidy, words

_LARGEST = 10**9


def is_setting(value: object) -> bool:
    if isinstance(value, tuple):
        return all(type(item) is int for item in value)
    return isinstance(value, bool | int | float | str | Enum)


def _fields(rules: object) -> tuple[Field[object], ...]:
    return fields(rules)  # type: ignore[arg-type]


def settings_of(rules: object) -> dict[str, object]:
    """The fields that a caller can set."""
    return {field.name: getattr(rules, field.name) for field in _fields(rules) if field.init}


def read_changes(rules: object, default: object, settings: Iterable[str]) -> dict[str, object]:
    """Parses settings such as `players=3` or `columns=4,4,3`. The fields' values determine the types."""
    changes, present = dict[str, object](), settings_of(rules)
    for setting in settings:
        typed, equals, text = setting.partition("=")
        name = choose(typed, present, "setting")
        old = getattr(default, name, present[name])
        if isinstance(old, bool) and not equals:
            changes[name] = True
        elif text == _plain(present[name]):
            changes[name] = present[name]
        elif type(old) is int and not re.fullmatch(r"[-+]?\d+", tidy(text)) and _takes_floats(rules, name):
            changes[name] = _read_like(0.0, text, name)
        else:
            changes[name] = _read_like(old, text, name)
    return changes


def _takes_floats(rules: object, name: str) -> bool:
    annotations = {field.name: str(field.type) for field in _fields(rules)}
    return isinstance(getattr(rules, name), float) or "float" in annotations[name]


def _read_like(old: object, text: str, name: str) -> object:
    if isinstance(old, bool):
        return read_truth(text, name)
    if isinstance(old, Enum):
        members = {member.name.lower(): member for member in type(old)}
        return members[choose(text, members, f"{name} setting")]
    if isinstance(old, int):
        return read_number(text, -_LARGEST, _LARGEST, name)
    if isinstance(old, tuple):
        return tuple(read_number(w, -_LARGEST, _LARGEST, f"each of {name}") for w in words(text.strip("() ")))
    if isinstance(old, str):
        return " ".join(text.split())
    is_number = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", tidy(text))
    if not (math.isfinite(float(tidy(text))) if is_number else re.fullmatch("[-+]?inf(inity)?", tidy(text))):
        raise BadInput(f"{name} is a number such as 0.5, not {quote(text)}")
    return float(tidy(text))


def _plain(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, Enum):
        return str(value.name).lower()
    return ",".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _write(value: object) -> str:
    return _plain(value) if isinstance(value, tuple) else shlex.quote(_plain(value))


def write_settings(rules: object) -> str:
    return " ".join(f"{name}={_write(value)}" for name, value in settings_of(rules).items())


def split_settings(text: str) -> list[str]:
    try:
        return shlex.split(re.sub(r"\s+=\s*", "=", text))
    except ValueError:
        raise BadInput(f"a quotation mark is not closed in {quote(text)}") from None
