"""Hashes of values and streams of random numbers that are the same in every process, and in compiled code."""

import re
from collections import Counter, deque
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from enum import Enum
from functools import cache, lru_cache
from hashlib import blake2b
from typing import TypeVar, cast

from cardproof.base.values import parts

T = TypeVar("T")

_MASK, _PRIME = (1 << 40) - 1, (1 << 40) - 87  # a product with a 21-bit number fits in compiled code
_STRIDE = 0x9E3779B97F
_ROW, _SET, _DICT = 1 << 39, 1 << 38, 1 << 37


def mixed(digest: int, part: int) -> int:
    bits = (digest * 1_664_525 + part + 1) & _MASK
    bits = ((bits ^ (bits >> 19)) * 2_097_143) & _MASK
    bits = ((bits ^ (bits >> 21)) * 1_442_695) & _MASK
    return bits ^ (bits >> 20)


@lru_cache(maxsize=1 << 16)
def text_digest(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(errors="surrogatepass"), digest_size=5).digest())


def atom_digest(value: object) -> int:
    """Of a value that `digest_of` does not look into."""
    if inside := parts(value):
        return digest_of(inside)
    if isinstance(value, Iterable) and not isinstance(value, Enum | str):
        return digest_of(dict(value) if isinstance(value, Mapping) else list(value))
    return text_digest(re.sub(r" at 0x\w+", "", repr(value)))


@cache
def class_digest(kind: type) -> tuple[int, tuple[str, ...]]:
    """With the names of its fields, if it is a dataclass."""
    return text_digest(kind.__name__), tuple(each.name for each in fields(kind)) if is_dataclass(kind) else ()


def digest_of(value: object, path: int = 0, found: dict[int, int] | None = None) -> int:
    """Ignores the order of sets and dicts. `found` gets the digest of each part, by that of its path."""
    if type(value) is int:
        digest = value % _PRIME
    elif type(value) is str:
        digest = text_digest(value)
    elif isinstance(value, tuple | list | deque | range):
        digest = _ROW
        for index, item in enumerate(value):
            digest = mixed(digest, digest_of(item, 0 if found is None else mixed(path, index), found))
    elif isinstance(value, set | frozenset):
        digest = mixed(_SET, sum([mixed(_SET, digest_of(item)) for item in value]))
    elif isinstance(value, dict):
        entries = [
            (digest_of(key), item) for key, item in value.items() if item or type(value) is not Counter
        ]
        digest = mixed(_DICT, sum([mixed(k, digest_of(item, mixed(path, k), found)) for k, item in entries]))
    else:
        digest, names = class_digest(cast(Hashable, type(value)))
        for index, name in enumerate(names):
            inner = 0 if found is None else mixed(path, index)
            digest = mixed(digest, digest_of(getattr(value, name), inner, found))
        digest = digest if names else atom_digest(value)
    if found is not None:
        found[path] = digest
    return digest


def numbers_digest(value: Hashable, but: str) -> int:
    """Of a dataclass's name, and its fields that hold an integer, but for one."""
    digest, names = class_digest(cast(Hashable, type(value)))
    numbers = [each for name in names if name != but and type(each := getattr(value, name)) is int]
    return mixed(digest, digest_of(numbers))


PURE_FUNCTIONS = text_digest, atom_digest, class_digest  # which compiled code leaves to Python


@dataclass
class Stream:
    """Random numbers that, unlike those of a `Random`, cost nothing to seed."""

    key: int

    def below(self, limit: int) -> int:
        self.key = (self.key + _STRIDE) & _MASK
        return mixed(self.key, 0) % limit

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        order = list(items)
        for place in range(1, len(order)):
            other = self.below(place + 1)
            order[place], order[other] = order[other], order[place]
        return order
