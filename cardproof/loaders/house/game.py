"""A house rule as a function from a game's entry to another, which has no engine, solver or theorem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import NoReturn, cast

from cardproof.core.game import Game, SomeGame
from cardproof.core.laws import CommonLaws
from cardproof.core.parts import Generators
from cardproof.core.rule_hooks import HouseRules, Housing
from cardproof.entry import Entry, SomeEntry
from cardproof.loaders.file.source import Source
from cardproof.loaders.house.calls import RuleFunction
from cardproof.loaders.house.cases import conformance
from cardproof.loaders.house.copying import PrivateCopy
from cardproof.loaders.house.differences import Twins
from cardproof.loaders.house.file import HouseFile
from cardproof.tools.study.policies import Playing
from cardproof_spec.errors import BadInput


@dataclass(frozen=True, eq=False, kw_only=True)
class HouseGame(Game[object, object, object]):
    source: Source
    functions: Mapping[str, RuleFunction]
    waived: Sequence[str]  # the laws that no longer hold, by their rule's id
    twins: Twins
    housing: Housing[object, object, object]
    playing: Playing[object, object] | None
    steering: Generators[object, object]  # not `generators`, which draw rules of their own for `verify`
    reload: Callable[[Source], SomeGame]

    @property
    def name(self) -> str:
        """Never that of the spec, so that no record or checkpoint is taken for one of the usual game."""
        return f"{self.spec.NAME}+{self.source.name}"

    def load_engine(self) -> NoReturn:
        raise BadInput(f"{self.name} has no engine: a house rule is played on the spec alone")

    def __reduce__(self) -> tuple[object, ...]:
        """Another process runs the very text that this one read, and needs no copy of the file."""
        return self.reload, (self.source,)


def house_entry(
    file: HouseFile, entries: Mapping[str, SomeEntry], reload: Callable[[Source], SomeGame]
) -> SomeEntry:
    """`reload` must pickle, and find the same game from its source."""
    usual = entries[file.based_on([name for name, entry in entries.items() if entry.housing])]
    assert usual.housing
    functions = file.rules(usual.game.name, usual.housing.replaceable)
    packages = [cast(ModuleType, usual.game.spec).__name__, usual.module.rpartition(".")[0]]
    copy = PrivateCopy(packages)
    entry: SomeEntry = copy.load(usual.module).ENTRY
    game, housing = entry.game, entry.housing
    assert housing
    assert game.generators
    assert isinstance(game.laws, CommonLaws)
    copy.replace(
        housing.replacements(HouseRules(functions, file.reads_suits(housing.replaceable))),
        housing.replacements.__module__,
    )

    waived = list[str]()
    for rule in housing.replaceable:
        if function := functions.get(rule.name):
            waived += map(str, rule.waives)
            for each in map(game.spec.Rule, rule.rule_ids):
                says = f": {function.text}" if function.text else "."
                each.text += f" But the house rule {rule.name}() comes first{says}"

    broken = game.laws.broken
    twins = Twins(game, usual.game, usual.housing.late)
    housed = HouseGame(
        spec=game.spec,
        laws=replace(game.laws, broken=lambda *step: (law for law in broken(*step) if law[0] not in waived)),
        coverage=game.coverage,
        rulings=game.rulings,
        amend=game.amend,
        as_dealt=game.as_dealt,
        source=file.source,
        functions=functions,
        waived=waived,
        twins=twins,
        housing=housing,
        playing=entry.playing,
        steering=game.generators,
        reload=reload,
    )
    return Entry(housed, conformance=partial(conformance, entry.conformance, twins))
