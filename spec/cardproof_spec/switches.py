"""The text form of a rules value: `name=value` for each field that differs from the default."""

import re
from collections.abc import Iterable
from dataclasses import fields, replace
from enum import StrEnum
from typing import Any, TypeVar

from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, quote, read_number, tidy, words

RulesT = TypeVar("RulesT", bound=Any)

_TRUTH = dict.fromkeys(("on", "true", "yes", "1"), True) | dict.fromkeys(("off", "false", "no", "0"), False)


def read_truth(text: str, name: str) -> bool:
    if tidy(text) not in _TRUTH:
        raise BadInput(f"{name} is on or off, not {quote(text)}")
    return _TRUTH[tidy(text)]


def with_switches(rules: RulesT, settings: Iterable[str]) -> RulesT:
    """Apply settings such as `chaos=on` or `players=3`. A bare name turns a switch on."""
    changes: dict[str, object] = {}
    known = {field.name: field for field in fields(rules)}
    for setting in settings:
        typed, equals, value = setting.partition("=")
        name = choose(typed, list(known), "switch")
        old = getattr(rules, name)
        if isinstance(old, StrEnum):
            changes[name] = type(old)(choose(value, list(type(old)), f"{name} setting"))
        elif not isinstance(old, bool):
            least, most = known[name].metadata.get("range", (0, 99))
            changes[name] = read_number(value, least, most, name)
        else:
            changes[name] = not equals or read_truth(value, name)
    changed: RulesT = replace(rules, **changes)
    return changed


def read_rules(text: str, default: RulesT) -> RulesT:
    return with_switches(default, words(re.sub(r"\s*=\s*", "=", text)))


def write_rules(rules: Any) -> str:
    values = {f.name: getattr(rules, f.name) for f in fields(rules) if getattr(rules, f.name) != f.default}
    return " ".join(f"{name}={'on' if value is True else value}" for name, value in values.items())
