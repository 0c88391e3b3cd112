"""SIMD operations on a few words of an array. Indexes count words, and are not checked."""

from collections.abc import Callable
from contextlib import contextmanager
from typing import Any, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 8
_VECTOR = ir.VectorType(ir.IntType(64), LANES)
_ZERO = ir.Constant(_VECTOR, None)

# A step undoes one play of theirs in one vector. It holds the indexes of its play and mask, and -1 if the
# previous step has a play of the same shape. Steps and plays are stored in the same array as the rows.
_PLAY, _MASK, _SAME_SHAPE, STEP = range(4)
OFFSET, SHIFT, RING_ABOVE, RING_BELOW, MY_REPLIES, REFUTES, THEIR_PLAY = range(7)


class _Memory:
    def __init__(self, builder: Any, data: Any) -> None:
        self.builder, self.data = builder, data

    def pointer(self, place: Any) -> Any:
        return self.builder.bitcast(self.builder.gep(self.data, [place]), _VECTOR.as_pointer())

    def word(self, place: Any, field: int) -> Any:
        address = self.builder.gep(self.data, [self.builder.add(place, place.type(field))])
        return self.builder.load(address)

    def __getitem__(self, place: Any) -> Any:
        return self.builder.load(self.pointer(place), align=8, typ=_VECTOR)

    def __setitem__(self, place: Any, value: Any) -> None:
        self.builder.store(value, self.pointer(place), align=8)


def _instruction(emit: Callable[[Any, _Memory, list[Any]], Any]) -> Callable[[Any, tuple[int, ...]], bool]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        places = cgutils.unpack_tuple(builder, arguments[1])
        return emit(builder, _Memory(builder, array.data), places) or cgutils.false_bit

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


@_instruction
def prefetch(builder: Any, words: _Memory, places: list[Any]) -> None:
    """Start to bring these words into the second-level cache."""
    number, address = ir.IntType(32), builder.bitcast(words.pointer(places[0]), ir.IntType(8).as_pointer())
    kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
    function = builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind)
    builder.call(function, [address, number(0), number(2), number(1)])


def _splat(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_ZERO, word, ir.IntType(32)(0))
    return builder.shuffle_vector(first, _ZERO, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


@contextmanager
def _steps(builder: Any, words: _Memory, first: Any, end: Any, word: Any, source: Any) -> Any:
    """A loop over some steps. Yields the step, what its play makes of `source`, and where that refutes."""
    loop = cgutils.for_range_slice(builder, first, end, first.type(STEP))
    with loop as (step, _):
        play = words.word(step, _PLAY)
        back = builder.sub(word, words.word(play, OFFSET))
        unanswered = builder.not_(words[builder.add(words.word(play, MY_REPLIES), back)])
        bits = builder.and_(builder.and_(words[words.word(step, _MASK)], unanswered), source(back))
        bits = builder.shl(bits, _splat(builder, words.word(play, SHIFT)))
        yield step, bits, builder.add(words.word(play, REFUTES), word)


@_instruction
def pull_across(builder: Any, words: _Memory, places: list[Any]) -> None:
    """Make one vector of a row from those before it, by some steps. What they refute is overwritten."""
    row, word, first, end = places
    place = builder.add(row, word)
    total, of_shape = (cgutils.alloca_once_value(builder, start) for start in (words[place], _ZERO))
    with _steps(builder, words, first, end, word, lambda back: words[builder.add(row, back)]) as made:
        step, bits, refuted = made
        so_far = builder.and_(builder.load(of_shape), _splat(builder, words.word(step, _SAME_SHAPE)))
        words[refuted] = so_far = builder.or_(so_far, bits)
        builder.store(so_far, of_shape)
        builder.store(builder.or_(builder.load(total), bits), total)
    words[place] = builder.load(total)


@_instruction
def pull_within(builder: Any, words: _Memory, places: list[Any]) -> Any:
    """Add to one vector of a row from itself, by some steps. Returns whether it grew."""
    row, word, first, end = places
    place = builder.add(row, word)
    before = words[place]
    total = cgutils.alloca_once_value(builder, before)
    with _steps(builder, words, first, end, word, lambda back: builder.load(total)) as (_, bits, refuted):
        words[refuted] = builder.or_(words[refuted], bits)
        builder.store(builder.or_(builder.load(total), bits), total)
    words[place] = after = builder.load(total)
    lanes = builder.bitcast(builder.icmp_unsigned("!=", after, before), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", lanes, ir.IntType(LANES)(0))
