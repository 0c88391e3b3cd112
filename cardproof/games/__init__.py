"""The registry. A built-in game is a folder here, an import below, and a place in the list."""

from functools import cache, partial
from typing import cast

from cardproof.core.game import SomeGame
from cardproof.entry import Entry, SomeEntry
from cardproof.games.teech.entry import ENTRY as TEECH
from cardproof.games.tichu.entry import ENTRY as TICHU
from cardproof.games.tower_siege.entry import ENTRY as TOWER_SIEGE
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.loaders.file.source import Source, file_source, installed, is_path, with_helpers
from cardproof.loaders.house.file import house_file
from cardproof.loaders.house.game import house_game
from cardproof.loaders.house.space import house_space
from cardproof.native.checks import checks_of, left_unchecked
from cardproof.native.engine import compiled_game
from cardproof.native.space import NativeSpace
from cardproof.search.space import SomeSpace
from cardproof.tools.bench import random_games
from cardproof.tools.check.fuzzer import FileFuzz, fuzzed_games, fuzzed_violations
from cardproof.tools.conform import file_games, house_cases
from cardproof.tools.env.file_encoding import FileEncoding
from cardproof.tools.env.house_encoding import HouseEncoding
from cardproof.tools.prove.claims import Inquiry
from cardproof.tools.study.file_match import FileMatch
from cardproof.tools.study.spec_match import SpecMatch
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
    if is_path(name):
        source = with_helpers(file_source(name))
        return _house_entry(source) or _file_entry(source)
    if name in GAMES:
        return ENTRIES[name]
    spellings = {tidy(added): added for added in installed()} | {known: known for known in GAMES}
    try:
        found = spellings[choose(name, sorted(spellings, key=lambda other: other not in GAMES), "game")]
    except BadInput as error:
        raise BadInput(f"{error} (for your own game, give its file: FILE.py)") from None
    return ENTRIES.get(found) or _file_entry(with_helpers(Source(found)))


def find_game(name: str) -> SomeGame:
    return find_entry(name).game


@cache
def _house_entry(source: Source) -> SomeEntry | None:
    if not (file := house_file(source)):
        return None
    usual = ENTRIES[file.based_on([name for name, entry in ENTRIES.items() if entry.rule_hooks])]
    assert usual.rule_hooks
    assert usual.encoding
    game = house_game(file, cast(SomeSpecSpace, usual.space), usual.rule_hooks, _house_game)
    entry = Entry(
        space := house_space(game),
        match=SpecMatch,
        kind="a house rule",
        file=source.file,
        original=usual,
        state_encoding=partial(HouseEncoding, cast(SomeSpace, space), usual.encoding),
        conformance=partial(house_cases.conformance, usual.conformance, game.pair),
    )
    return cast(SomeEntry, entry)


def _house_game(source: Source) -> SomeGame:
    entry = _house_entry(source)
    assert entry
    return entry.game


def _file_entry(source: Source) -> SomeEntry:
    game = compiled_game(source)
    entry = Entry(
        space := NativeSpace(game),
        match=FileMatch,
        kind="a game of your own",
        file=source.file or source.name,
        benchmark=partial(random_games.measure, game.definition),
        checks=partial(checks_of, game),
        unverified=partial(left_unchecked, game),
        state_encoding=partial(FileEncoding, space),
        inquiry=lambda rules: Inquiry(space, space.write_rules(rules), fuzz=fuzzed_violations),
        fuzzer=FileFuzz,
        conformance=partial(file_games.conformance, partial(fuzzed_games, space)),
    )
    return cast(SomeEntry, entry)
