"""A user's rules values: the default, the variants, applying settings, and their text form."""

import shlex
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import partial
from typing import Protocol, cast

from cardproof.loaders.file.calls import Caller, GameFault
from cardproof.loaders.file.identity import are_same
from cardproof.loaders.file.settings import (
    is_setting,
    read_changes,
    settings_of,
    split_settings,
    write_settings,
)
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, tidy

MOST_PLAYERS = 100
_VARIANT = "variant:"  # prefix for rules that their settings alone do not identify


class Rules(Protocol):
    """A dataclass of the user's."""

    @property
    def players(self) -> int: ...


@dataclass(frozen=True)
class _TwoPlayers:
    players: int = 2


class Variants:
    """`fault` makes an error with a source location, like `Definition.fault`."""

    def __init__(self, module: object, call: Caller, fault: Callable[[str, str, str], GameFault]) -> None:
        self._module, self._call, self._fault = module, call, fault
        self._rules: dict[str, Rules] = {}  # by their text
        self._texts: dict[int, tuple[Rules, str]] = {}  # by id, which stays valid while we hold the rules
        self.default = self._default_rules()
        self.by_name = self._variants()

    def _default_rules(self) -> Rules:
        kind = getattr(self._module, "Rules", _TwoPlayers)
        if not isinstance(kind, type) or not is_dataclass(kind):
            raise self._fault(
                "interface", "Rules", "Rules must be a class with @dataclass(frozen=True) above it"
            )
        for field in fields(kind):
            if field.init and field.default is MISSING and field.default_factory is MISSING:
                raise self._fault("interface", "Rules", f"the setting {field.name} needs a default value")
        return self._checked(self._call(kind), "Rules")

    def _variants(self) -> dict[str, Rules]:
        variants = getattr(self._module, "VARIANTS", {})
        kind = type(self.default)
        if not isinstance(variants, Mapping) or not all(isinstance(v, kind) for v in variants.values()):
            raise self._fault(
                "interface", "VARIANTS", 'VARIANTS is a dict such as {"three": Rules(players=3)}'
            )
        named = {tidy(str(name)): self._checked(rules, "VARIANTS") for name, rules in variants.items()}
        return {"standard": self.default, **named}

    def _checked(self, rules: object, origin: str) -> Rules:
        for name, value in settings_of(rules).items():
            if not is_setting(value):
                kinds = "a bool, a number, a string, an enum or a tuple of whole numbers"
                raise self._fault("interface", origin, f"the setting {name} must be {kinds}, not {value!r}")
        players = getattr(rules, "players", None)
        if type(players) is not int or not 1 <= players <= MOST_PLAYERS:
            problem = f"Rules needs `players`, a whole number from 1 to {MOST_PLAYERS}; it has {players}"
            raise self._fault("interface", origin, problem)
        return cast(Rules, rules)

    def amend(self, rules: Rules, settings: Iterable[str]) -> Rules:
        changes, given = read_changes(rules, self.default, settings), settings_of(rules)
        if all(value is given[name] for name, value in changes.items()):
            return rules
        kind: Callable[..., object] = type(rules)
        for name in list(given):  # `__post_init__` must recompute derived fields
            others = {other: value for other, value in given.items() if other != name}
            with suppress(GameFault):
                given = others if are_same(self._call(partial(kind, **others)), rules) else given
        return self._checked(self._call(partial(kind, **given | changes), at=kind), "Rules")

    def write(self, rules: Rules) -> str:
        """Text from which `read` rebuilds exactly these rules, with the same class and types."""
        if id(rules) not in self._texts:
            self._texts[id(rules)] = rules, self._text_of(rules)
        return self._texts[id(rules)][1]

    def _text_of(self, rules: Rules) -> str:
        settings = write_settings(rules)
        for text in (settings, *(f"{shlex.quote(_VARIANT + name)} {settings}" for name in self.by_name)):
            with suppress(BadInput):
                if are_same(self.read(text), rules):
                    return text
        problem = f"Rules cannot be rebuilt from {settings}; `__post_init__` must leave those as they are"
        raise self._fault("interface", "Rules", problem)

    def read(self, text: str) -> Rules:
        if text not in self._rules:
            words, rules = split_settings(text), self.default
            if words and words[0].startswith(_VARIANT):
                rules = self.by_name[choose(words.pop(0).removeprefix(_VARIANT), self.by_name, "variant")]
            self._rules[text] = self.amend(rules, words)
        return self._rules[text]
