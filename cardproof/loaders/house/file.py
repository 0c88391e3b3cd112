"""Loading a house rule's file, and validating what it defines."""

import ast
import inspect
import re
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from functools import cache

from cardproof.core.rule_hooks import RuleHook
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import REQUIRED, brief
from cardproof.loaders.file.source import Source
from cardproof.loaders.house.calls import RuleFunction
from cardproof.loaders.house.suits import reads_suits
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose

_MARK = "BASED_ON"
_LIKE_THE_MARK = re.compile(r"^based_?on\b", re.IGNORECASE | re.MULTILINE)


@cache
def house_file(source: Source) -> "HouseFile | None":
    """None if the file defines a whole game, even if it also has a variable named BASED_ON."""
    if not _LIKE_THE_MARK.search(source.text or ""):
        return None
    try:
        tree = ast.parse(source.text or "")
    except (SyntaxError, ValueError):
        return None  # running it will report the line
    if any(isinstance(node, ast.FunctionDef) and node.name in ("deck", "start") for node in tree.body):
        return None
    file = HouseFile(source, tree)
    return file if file.mark and not all(name in file.names for name in REQUIRED) else None


def _is_goal(function: object) -> bool:
    """A function of the state is a goal for `search`, since no hook takes a state."""
    return inspect.isfunction(function) and next(iter(inspect.signature(function).parameters), "") == "state"


class HouseFile:
    def __init__(self, source: Source, tree: ast.Module) -> None:
        self.source, self._tree = source, tree
        module, self._call = source.load()
        self.names: dict[str, object] = vars(module)
        marks = [name for name in self.names if _LIKE_THE_MARK.match(name)]
        self.mark = _MARK if _MARK in marks else next(iter(marks), None)

    def based_on(self, games: Collection[str]) -> str:
        if self.mark != _MARK:
            raise self._fault(str(self.mark), f"write {_MARK}, not {self.mark}")
        if not isinstance(name := self.names[_MARK], str):
            raise self._fault(_MARK, f'{_MARK} is the name of a game, such as "tichu", not {brief(name)}')
        try:
            return choose(name, games, "built-in game")
        except BadInput as error:
            raise self._fault(_MARK, str(error)) from None

    def rules(self, game: str, hooks: Sequence[RuleHook]) -> dict[str, RuleFunction]:
        forms = {rule.name: f"{rule.name}({rule.parameters}, usual)" for rule in hooks}
        choices = "define one of " + ", ".join(forms.values())
        for name in self._unused_functions(forms):
            close = get_close_matches(name.lower(), forms, n=1)
            hint = f"did you mean {forms[close[0]]}?" if close else choices
            raise self._fault(name, f"{game} has no rule {name}(), and nothing in the file uses it; {hint}")
        found = {rule.name: self._rule(rule) for rule in hooks if rule.name in self.names}
        if not found:
            raise self._fault(_MARK, f"the file replaces no rule of {game}; {choices}")
        return found

    def reads_suits(self, hooks: Sequence[RuleHook]) -> bool:
        rules = {rule.name: rule.parameters for rule in hooks if rule.name in self.names}
        return reads_suits(self._tree, rules)

    def _unused_functions(self, rules: Collection[str]) -> Iterator[str]:
        """These are probably misspelt hooks, which would silently leave the usual rule in force."""
        nodes = ast.walk(self._tree)
        used = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}
        for name, value in self.names.items():
            is_theirs = callable(value) and self._call.place_of(value).startswith(f"{self._call.file}, ")
            if is_theirs and name not in {*rules, *used} and not name.startswith("_") and not _is_goal(value):
                yield name

    def _rule(self, rule: RuleHook) -> RuleFunction:
        function, due = self.names[rule.name], rule.parameters.split(", ")
        form = f"{rule.name}({rule.parameters}, usual)"
        if not callable(function) or isinstance(function, type):
            raise self._fault(rule.name, f"{rule.name} must be a function, {form}")
        try:
            taken = inspect.signature(function).parameters.values()
        except (TypeError, ValueError):
            raise self._fault(rule.name, f"{rule.name} must be a function, {form}") from None
        named = [
            each.name for each in taken if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
        ]
        takes_usual = named[-1:] == ["usual"]
        # Parameters may be renamed, but a documented name in the wrong position is a mistake.
        is_mixed_up = any(
            name in (*due, "usual") and name != own for name, own in zip(named, due, strict=False)
        )
        if len(named) != len(taken) or len(named) - takes_usual != len(due) or is_mixed_up:
            raise self._fault(rule.name, f"write {form}; it may leave out usual")
        return RuleFunction(rule.name, function, takes_usual, self._call)

    def _fault(self, name: str, problem: str) -> GameFault:
        """An error, reported at the line where the file last defines `name`."""
        lines = [
            node.lineno
            for node in ast.walk(self._tree)
            if (isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == name)
            or (isinstance(node, ast.Name) and node.id == name and node.col_offset == 0)
        ]
        return GameFault("interface", self._call.file + (f", line {max(lines)}" if lines else ""), problem)
