"""The `KeyedRandom` of a study, which gives the same numbers in Python and compiled."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b
from random import Random
from typing import TypeVar, cast

from cardproof.native.runtime import splitmix
from cardproof_spec.cards import Card

T = TypeVar("T")

_BITS, _BASE = 51, 1021  # of a digest, and its multiplier, so that their product fits in compiled code


def seed_key(seed: int) -> int:
    return Random(str(seed)).getrandbits(64) & splitmix.KEY_MASK


def key_at(key: int, index: int) -> int:
    return splitmix.word(key, index) & splitmix.KEY_MASK


@lru_cache(maxsize=None, typed=True)
def digest_of_atom(value: object) -> int:
    text = value.__name__ if isinstance(value, type) else repr(value)
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest()) >> (64 - _BITS)


def extended(digest: int, part: int) -> int:
    return (digest * _BASE + part) & ((1 << _BITS) - 1)


def move_digest(value: object) -> int:
    """Of a dataclass of atoms and tuples of them. The games that a seed gives depend on it."""
    found = digest_of_atom(cast(Hashable, type(value)))
    for name in getattr(value, "__match_args__"):  # noqa: B009
        field = getattr(value, name)
        for atom in field if type(field) is tuple else (field,):
            found = extended(found, digest_of_atom(atom))
    return found


@dataclass(frozen=True)
class KeyedStream:
    key: int

    def pick(self, options: Iterable[T], purpose: str = "") -> T:
        key = key_at(self.key, digest_of_atom(purpose))
        return min(options, key=lambda option: key_at(key, move_digest(option)))

    def coin(self, name: str) -> bool:
        return key_at(self.key, digest_of_atom(name)) & 1 == 1

    def shuffled(self, cards: Iterable[Card]) -> list[Card]:
        ordered = sorted(cards)
        numbers = [
            key_at(self.key, digest_of_atom(card) + place - ordered.index(card))
            for place, card in enumerate(ordered)
        ]
        return [ordered[place] for place in sorted(range(len(ordered)), key=lambda place: numbers[place])]
