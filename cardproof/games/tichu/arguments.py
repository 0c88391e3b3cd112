"""Checks on the arguments of the Python API."""

from operator import index
from random import getrandbits

from cardproof.games.tichu.entry import GAME
from cardproof_spec import tichu as spec
from cardproof_spec.errors import BadInput
from cardproof_spec.tichu.state import SEATS


def rules_from(variant: str, switches: dict[str, int]) -> spec.Rules:
    return GAME.rules(checked_text(variant), [f"{name}={on}" for name, on in switches.items()])


def checked_seat(seat: int) -> int:
    if index(seat) not in SEATS:
        raise BadInput(f"a seat is 0, 1, 2 or 3, not {seat}")
    return index(seat)


def seed_or_chance(seed: int | None) -> int:
    return getrandbits(64) if seed is None else index(seed)


def checked_text(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected text, not {type(text).__name__}")
    return text
