"""A built-in game under a house rule. It has no engine, solver or theorem."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from types import ModuleType
from typing import cast

from cardproof.core.game import Game, SomeGame
from cardproof.core.policy import StudyPreset
from cardproof.core.rule_hooks import HouseRules, Housing
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.loaders.file.source import Source
from cardproof.loaders.house.calls import RuleFunction
from cardproof.loaders.house.copying import PrivateCopy
from cardproof.loaders.house.differences import Twins
from cardproof.loaders.house.file import HouseFile


@dataclass(frozen=True, eq=False, kw_only=True)
class HouseGame(Game[object, object, object]):
    source: Source
    functions: Mapping[str, RuleFunction]
    waived: Sequence[str]  # the laws that no longer hold, by their rule's id
    twins: Twins
    housing: Housing[object, object, object]
    preset: StudyPreset[object, object]
    reload: Callable[[Source], SomeGame]

    @property
    def name(self) -> str:
        """Never that of the spec, so that no record or checkpoint is taken for one of the usual game."""
        return f"{self.spec.NAME}+{self.source.name}"

    def __reduce__(self) -> tuple[object, ...]:
        """Another process runs the very text that this one read, and needs no copy of the file."""
        return self.reload, (self.source,)


def house_game(
    file: HouseFile,
    usual: SomeSpecSpace,
    housing: Housing[object, object, object],
    module: str,
    reload: Callable[[Source], SomeGame],
) -> tuple[HouseGame, object]:
    """Gives the copy of the entry too. `reload` must pickle, and find the same game from its source."""
    functions = file.rules(usual.game.name, housing.replaceable)
    packages = [cast(ModuleType, usual.game.spec).__name__, module.rpartition(".")[0]]
    copy = PrivateCopy(packages)
    entry = copy.load(module).ENTRY
    game, housing = entry.game, entry.housing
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
    twins = Twins(game, usual.game, usual.late)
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
        preset=entry.space.preset,
        generators=game.generators,
        reload=reload,
    )
    return housed, entry
