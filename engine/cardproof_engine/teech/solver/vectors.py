"""Operations on a few words of an array at once, as vector instructions. Places count words, unchecked."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.extending import intrinsic

LANES = 8
_VECTOR = ir.VectorType(ir.IntType(64), LANES)
_ZERO = ir.Constant(_VECTOR, None)


class _Memory:
    def __init__(self, builder: Any, data: Any) -> None:
        self.builder, self.data = builder, data

    def _pointer(self, place: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(self.data, [place]), _VECTOR.as_pointer())

    def __getitem__(self, place: Any) -> Any:
        return self.builder.load(self._pointer(place), align=8, typ=_VECTOR)

    def __setitem__(self, place: Any, value: Any) -> None:
        self.builder.store(value, self._pointer(place), align=8)


def _instruction(emit: Callable[[Any, _Memory, list[Any]], Any]) -> Callable[[Any, tuple[int, ...]], bool]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        places = numba.core.cgutils.unpack_tuple(builder, arguments[1])
        return emit(builder, _Memory(builder, array.data), places) or numba.core.cgutils.false_bit

    def declare(typing_context: Any, words: Any, places: Any) -> Any:
        return numba.boolean(words, numba.types.UniTuple(numba.int64, len(places))), generate

    return cast(Callable[[Any, tuple[int, ...]], bool], intrinsic(declare))


@_instruction
def unite(builder: Any, words: _Memory, places: list[Any]) -> None:
    """target = one | other"""
    target, one, other = places
    words[target] = builder.or_(words[one], words[other])


@_instruction
def drain(builder: Any, words: _Memory, places: list[Any]) -> None:
    """target = one & ~other, and other = 0"""
    target, one, other = places
    words[target] = builder.and_(words[one], builder.not_(words[other]))
    words[other] = _ZERO


def _splat(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_ZERO, word, ir.IntType(32)(0))
    return builder.shuffle_vector(first, _ZERO, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


@_instruction
def spread(builder: Any, words: _Memory, places: list[Any]) -> None:
    """Both targets |= (source & mask & ~unless) << shift"""
    first, second, source, mask, unless, shift = places
    bits = builder.and_(builder.and_(words[source], words[mask]), builder.not_(words[unless]))
    bits = builder.shl(bits, _splat(builder, shift))
    words[first] = builder.or_(words[first], bits)
    words[second] = builder.or_(words[second], bits)


@_instruction
def take_new(builder: Any, words: _Memory, places: list[Any]) -> Any:
    """target = source & ~seen, and seen = source. Returns whether anything was new."""
    target, source, seen = places
    words[target] = new = builder.and_(words[source], builder.not_(words[seen]))
    words[seen] = words[source]
    lanes = builder.bitcast(builder.icmp_unsigned("!=", new, _ZERO), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", lanes, ir.IntType(LANES)(0))
