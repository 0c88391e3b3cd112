"""The registry. A game is a folder here, and two lines below: its import, and its place in the list."""

from typing import cast

from cardproof.core.game import SomeGame
from cardproof.entry import Entry, SomeEntry
from cardproof.games.teech.entry import ENTRY as TEECH
from cardproof.games.tichu.entry import ENTRY as TICHU
from cardproof.games.tower_siege.entry import ENTRY as TOWER_SIEGE
from cardproof.own import loading
from cardproof.own.game import load_game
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
    """A built-in game, one that a package adds, or the one in a Python file, which is then run."""
    if loading.is_path(name):
        return _own(loading.file_source(name))
    if name in GAMES:
        return ENTRIES[name]
    spellings = {tidy(added): added for added in loading.installed()} | {known: known for known in GAMES}
    try:
        found = spellings[choose(name, sorted(spellings, key=lambda other: other not in GAMES), "game")]
    except BadInput as error:
        raise BadInput(f"{error} (your own game goes by its file, FILE.py)") from None
    return ENTRIES.get(found) or _own(loading.Source(found))


def find_game(name: str) -> SomeGame:
    return find_entry(name).game


def _own(source: loading.Source) -> SomeEntry:
    return cast(SomeEntry, Entry(load_game(source)))
