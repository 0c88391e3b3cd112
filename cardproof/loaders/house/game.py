"""A built-in game under a house rule. It has no engine, solver or theorem."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import cast

from cardproof.core.game import Game, SomeGame
from cardproof.core.laws import CommonLaws
from cardproof.core.rule_hooks import HouseRule, RuleHooks
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.loaders.file.source import Source
from cardproof.loaders.house.calls import RuleFunction
from cardproof.loaders.house.differences import GamePair
from cardproof.loaders.house.file import HouseFile
from cardproof.loaders.house.spec import HouseSpec, SomeSpec


@dataclass(frozen=True, eq=False, kw_only=True)
class HouseGame(Game[object, object, object]):
    source: Source
    functions: Mapping[str, RuleFunction]
    waived: Sequence[str]  # the laws that no longer hold, by rule id
    pair: GamePair
    reload: Callable[[Source], SomeGame]

    @property
    def name(self) -> str:
        """Not the spec's name, so that records and checkpoints of the two games cannot be mixed up."""
        return f"{self.spec.NAME}+{self.source.name}"

    def __reduce__(self) -> tuple[object, ...]:
        """The pickle contains the file's text, so another process does not need the file."""
        return self.reload, (self.source,)


def house_game(
    file: HouseFile, usual: SomeSpecSpace, rule_hooks: RuleHooks, reload: Callable[[Source], SomeGame]
) -> HouseGame:
    """`reload` must be picklable, and return this same game when given its source."""
    base = usual.game
    functions = file.rules(base.name, rule_hooks.hooks)
    replacements = rule_hooks.replacements(HouseRule(functions, file.reads_suits(rule_hooks.hooks)))
    notes, waived = defaultdict[str, str](str), list[str]()
    for hook in rule_hooks.hooks:
        if function := functions.get(hook.name):
            waived += map(str, hook.waives)
            says = f": {function.text}" if function.text else "."
            for rule in hook.rule_ids:
                notes[rule] += f" But the house rule {hook.name}() comes first{says}"

    spec = cast(SomeSpec, HouseSpec(base.spec, replacements, notes, partial(reload, file.source)))
    assert isinstance(base.laws, CommonLaws)
    laws = CommonLaws(spec, partial(_unwaived, base.laws.broken, waived))
    game = replace(base, spec=spec, laws=laws, engine=None)
    return HouseGame(
        **{field.name: getattr(game, field.name) for field in fields(game)},
        source=file.source,
        functions=functions,
        waived=waived,
        pair=GamePair(spec, usual),
        reload=reload,
    )


def _unwaived(
    broken: Callable[[object, object], Iterable[tuple[str, str]]],
    waived: Sequence[str],
    before: object,
    after: object,
) -> Iterator[tuple[str, str]]:
    return ((rule, message) for rule, message in broken(before, after) if rule not in waived)
