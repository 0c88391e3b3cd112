"""The games, and what each adds to its spec. The additions are slow to import, so they load on use."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from random import Random
from typing import Any

from cardproof.checking import laws
from cardproof.games.parts import Aims, Coverage, LoadEngine, Rulings
from cardproof_spec import teech, tichu, tower_siege
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import AnyGame
from cardproof_spec.switches import with_switches
from cardproof_spec.teech.cards import as_dealt
from cardproof_spec.text import choose, tidy


@dataclass(frozen=True, eq=False)
class Entry:
    spec: AnyGame
    as_dealt: Callable[[Sequence[Card]], list[Card]] = (
        list  # where several orders make one deal, the plainest
    )

    @property
    def name(self) -> str:
        return self.spec.NAME

    @property
    def folder(self) -> str:
        """The same in each package."""
        return self.name.replace("-", "_")

    @property
    def has_engine(self) -> bool:
        return find_spec(f"{__name__}.{self.folder}.adapter") is not None

    @property
    def aims(self) -> Aims:
        aims: Aims = self._part("aims")
        return aims

    @property
    def coverage(self) -> Coverage:
        coverage: Coverage = self._part("coverage")
        return coverage

    @property
    def rulings(self) -> Rulings:
        rulings: Rulings = self._part("rulings")
        return rulings

    def engine(self) -> LoadEngine:
        if not self.has_engine:
            raise BadInput(f"{self.name} has a spec but no engine")
        load: LoadEngine = self._part("adapter").Adapter
        return load

    def rules(self, variant: str | None = None, settings: Iterable[str] = ()) -> Any:
        variants = self.spec.VARIANTS
        name = next(iter(variants)) if variant is None else choose(variant, variants, f"{self.name} variant")
        return self.amend(variants[name], settings)

    def amend(self, rules: Any, settings: Iterable[str]) -> Any:
        return with_switches(rules, settings)

    def check_position(self, state: Any, legal: laws.MovesBySeat) -> None:
        laws.position_is_lawful(self.spec, state, legal)

    def deal(self, rules: Any, seed: int | None) -> list[Card]:
        cards = list(self.spec.deck(rules))
        Random(seed).shuffle(cards)
        return self.as_dealt(cards)

    def __reduce__(self) -> tuple[object, ...]:
        """A spec is a module, which does not pickle."""
        return find_game, (self.name,)

    def _part(self, name: str) -> Any:
        return import_module(f"{__name__}.{self.folder}.{name}")


GAMES = {entry.name: entry for entry in (Entry(tichu), Entry(tower_siege), Entry(teech, as_dealt))}


def find_game(name: str) -> Entry:
    """A built-in game, one that a package adds, or the one in a Python file, which is then run."""
    from cardproof.own import loading

    if loading.is_path(name):
        return _own(loading.file_source(name))
    if name in GAMES:
        return GAMES[name]
    spellings = {tidy(added): added for added in loading.installed()} | {known: known for known in GAMES}
    try:
        found = spellings[choose(name, sorted(spellings, key=lambda other: other not in GAMES), "game")]
    except BadInput as error:
        raise BadInput(f"{error} (your own game goes by its file, FILE.py)") from None
    return GAMES.get(found) or _own(loading.Source(found))


def _own(source: Any) -> Entry:
    from cardproof.own.entry import load

    return load(source)
