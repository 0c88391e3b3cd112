"""A game's named positions, and the counts that its spec gives."""

from pathlib import Path
from typing import NamedTuple

import msgspec


class SuitePosition(msgspec.Struct, frozen=True):
    about: str
    position: str
    nodes: list[int]


class Start(NamedTuple):
    """A position to count from, taken from the suite or from the user."""

    name: str
    text: str
    depth: int
    known: list[int]  # as many counts as the suite has


def read_suite(path: Path) -> dict[str, SuitePosition]:
    return msgspec.toml.decode(path.read_bytes(), type=dict[str, SuitePosition])
