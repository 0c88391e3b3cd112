"""Checks on the arguments of the Python API."""

from collections.abc import Mapping
from operator import index
from random import getrandbits

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof_spec.errors import BadInput


def rules_from(game: Game[R, S, M], variant: str | None, switches: Mapping[str, object]) -> R:
    name = None if variant is None else checked_text(variant)
    return game.rules(name, [f"{switch}={setting}" for switch, setting in switches.items()])


def checked_seat(seat: int, players: int = 4) -> int:
    if not 0 <= index(seat) < players:
        others = f"{', '.join(map(str, range(players - 1)))} or " if players > 1 else ""
        raise BadInput(f"a seat is {others}{players - 1}, not {seat}")
    return index(seat)


def seed_or_chance(seed: int | None) -> int:
    return getrandbits(64) if seed is None else index(seed)


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {type(text).__name__}")
    return text
