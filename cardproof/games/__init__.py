"""The registry. A game is a folder here, and two lines below: its import, and its place in the list."""

from functools import cache, partial
from typing import cast

from cardproof.core.game import SomeGame
from cardproof.entry import Entry, SomeEntry
from cardproof.games.teech.entry import ENTRY as TEECH
from cardproof.games.tichu.entry import ENTRY as TICHU
from cardproof.games.tower_siege.entry import ENTRY as TOWER_SIEGE
from cardproof.loaders.file import source as loading
from cardproof.loaders.house.file import house_file
from cardproof.loaders.house.game import HouseGame, house_entry
from cardproof.native.checks import checks_of
from cardproof.native.engine import compiled_game
from cardproof.tools.study.policies import Playing
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, tidy

_LISTED = [
    TICHU,
    TOWER_SIEGE,
    TEECH,
]
ENTRIES = {entry.game.name: entry for entry in cast(list[SomeEntry], _LISTED)}
GAMES = {name: entry.game for name, entry in ENTRIES.items()}


def find_entry(name: str) -> SomeEntry:
    """A built-in game, one that a package adds, or the game or house rule in a Python file, which is run."""
    if loading.is_path(name):
        source = loading.with_helpers(loading.file_source(name))
        return _house(source) or _own(source)
    if name in GAMES:
        return ENTRIES[name]
    spellings = {tidy(added): added for added in loading.installed()} | {known: known for known in GAMES}
    try:
        found = spellings[choose(name, sorted(spellings, key=lambda other: other not in GAMES), "game")]
    except BadInput as error:
        raise BadInput(f"{error} (your own game goes by its file, FILE.py)") from None
    return ENTRIES.get(found) or _own(loading.with_helpers(loading.Source(found)))


def find_game(name: str) -> SomeGame:
    return find_entry(name).game


def playing_of(game: SomeGame) -> Playing[object, object]:
    """A study's workers are sent a game, and look this up."""
    playing = game.playing if isinstance(game, HouseGame) else ENTRIES[game.name].playing
    if not playing:
        raise BadInput(f"{game.name} has no random play by which to compare two rules")
    return playing


@cache
def _house(source: loading.Source) -> SomeEntry | None:
    file = house_file(source)
    return house_entry(file, ENTRIES, _house_game) if file else None


def _house_game(source: loading.Source) -> SomeGame:
    entry = _house(source)
    assert entry
    return entry.game


def _own(source: loading.Source) -> SomeEntry:
    game = compiled_game(source)
    return cast(SomeEntry, Entry(game, checks=partial(checks_of, game)))
