"""Keeps the machine code of users' games on disk, beside that of the built-in engines."""

from collections.abc import Callable

from cardproof_engine.cache import Item, Store

_PROGRAMS = 500  # each edit of a game makes new ones, of about 50 kB each


def cached_code(name: str, make: Callable[[], bytes]) -> bytes:
    return Store("games", is_announced=False, most_items=_PROGRAMS)[Item(name, make, is_shared=True)]
